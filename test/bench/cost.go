package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

// usage is what some processes hold now, and have used since their start.
type usage struct{ anonymousMiB, cpuSeconds float64 }

var anonymous = regexp.MustCompile(`RssAnon:\s+(\d+) kB`)

func (b *bench) usage(ctx context.Context, pod *corev1.Pod, containers ...string) (total usage, _ error) {
	for _, container := range containers {
		process, err := b.ProcessOf(ctx, pod, container)
		if err != nil {
			return total, err
		}
		text, err := b.Exec(ctx, pod.Spec.NodeName, "cat", "/proc/"+process+"/stat", "/proc/"+process+"/status")
		if err != nil {
			return total, err
		}

		// proc(5): user and system time are the 14th and 15th fields, in hundredths of a second.
		stat := strings.Fields(text)
		user, userErr := strconv.ParseFloat(stat[13], 64)
		system, systemErr := strconv.ParseFloat(stat[14], 64)
		kibibytes, memoryErr := strconv.ParseFloat(anonymous.FindStringSubmatch(text)[1], 64)
		if err := errors.Join(userErr, systemErr, memoryErr); err != nil {
			return total, err
		}

		total.anonymousMiB += kibibytes / 1024
		total.cpuSeconds += (user + system) / 100
	}
	return total, nil
}

func (b *bench) operatorUsage(ctx context.Context) (usage, error) {
	pod, err := b.OperatorPod(ctx)
	if err != nil {
		return usage{}, err
	}
	return b.usage(ctx, pod, "")
}

func (b *bench) sampleMemory(ctx context.Context, size string) error {
	pods := b.Kube.CoreV1().Pods(openshift.OperandNamespace)
	pod, err := pods.Get(ctx, openshift.MirrorPod(b.Nodes()[0]), metav1.GetOptions{})
	if err != nil {
		return err
	}

	operator, operatorErr := b.operatorUsage(ctx)
	sidecars, sidecarsErr := b.usage(ctx, pod, "kube-scheduler-cert-syncer", "kube-scheduler-recovery-controller")
	if err := errors.Join(operatorErr, sidecarsErr); err != nil {
		return err
	}

	b.results.add("Operator's anonymous memory, "+size+", MiB", operator.anonymousMiB)
	b.results.add("One node's two sidecars, "+size+", MiB", sidecars.anonymousMiB)
	return nil
}

func (b *bench) atRest(ctx context.Context) error {
	// The last rollout ends with its probation.
	if err := rest(ctx, timing.Default().Rollout.Probation+30*time.Second); err != nil {
		return err
	}

	for range b.runs {
		since := time.Now()
		if err := errors.Join(rest(ctx, time.Minute), b.sampleMemory(ctx, "3 nodes")); err != nil {
			return err
		}

		requests, err := observe.Requests(b.Sandbox, since)
		if err != nil {
			return err
		}

		var operator, writes, sidecars float64
		for _, r := range requests {
			if r.User == observe.OperatorUser {
				operator++
			} else {
				sidecars++
			}
			if r.Writes() && r.Resource != "leases" {
				writes++
			}
		}

		b.results.add("Operator's requests in a quiet minute", operator)
		b.results.add("Requests by or for the six sidecars in a quiet minute", sidecars)
		b.results.add("Writes among those, leases aside", writes)
	}
	return nil
}

func (b *bench) forEachWorker(ctx context.Context, do func(ctx context.Context, name string) error) error {
	return inParallel(ctx, b.workers, func(ctx context.Context, i int) error {
		return do(ctx, fmt.Sprint("worker-", i))
	})
}

func (b *bench) atScale(ctx context.Context) error {
	// It would spend the machine on marking workers without kubelets as unreachable.
	if err := errors.Join(b.Stop(sandbox.ControllerManager), b.forEachWorker(ctx, b.addWorker)); err != nil {
		return err
	}

	for run := range b.runs {
		before, beforeErr := b.operatorUsage(ctx)
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"run":"%d"}}}`, run)
		err := b.forEachWorker(ctx, func(ctx context.Context, name string) error {
			_, err := b.Kube.CoreV1().Nodes().Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{})
			return err
		})
		after, afterErr := b.operatorUsage(ctx)
		memoryErr := b.sampleMemory(ctx, fmt.Sprint(b.workers, " more nodes"))
		if err := errors.Join(beforeErr, err, afterErr, memoryErr); err != nil {
			return err
		}
		figure := fmt.Sprintf("Operator's CPU for %d worker updates, s", b.workers)
		b.results.add(figure, after.cpuSeconds-before.cpuSeconds)
	}
	return nil
}

// largeWorker has as many images as a kubelet reports.
func largeWorker(name string) *corev1.Node {
	node := sandbox.Worker(name, "bench")
	for i := range 50 {
		names := []string{
			fmt.Sprintf("example.com/team/app-%d@sha256:%064d", i, i),
			fmt.Sprintf("example.com/team/app-%d:1.0", i),
		}
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{SizeBytes: 1 << 28, Names: names})
	}
	return node
}

// addWorker also adds one each of the other objects that grow with a cluster.
func (b *bench) addWorker(ctx context.Context, name string) error {
	if _, err := b.Kube.CoreV1().Nodes().Create(ctx, largeWorker(name), metav1.CreateOptions{}); err != nil {
		return err
	}

	const objects = `
{apiVersion: v1, kind: Namespace, metadata: {name: NAME}}
---
{apiVersion: v1, kind: Secret, metadata: {name: NAME, namespace: openshift-config-managed}, stringData: {key: NAME}}
---
{apiVersion: v1, kind: Pod, metadata: {name: NAME, namespace: default}, ` +
		`spec: {nodeName: NAME, containers: [{name: a, image: a}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: NAME},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, ` +
		`subjects: [{kind: User, name: NAME}]}`
	return b.Apply(ctx, strings.ReplaceAll(objects, "NAME", name))
}
