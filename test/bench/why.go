package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	clientrest "k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/why"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/why/fit"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

const (
	pendingPods = 1000
	// pendingReplicas is the size of each workload that waits.
	pendingReplicas = 5
)

// whyAtScale compares `why -A` with only listing what it lists.
func (b *bench) whyAtScale(ctx context.Context, pods int) error {
	if err := b.fillLargeCluster(ctx, pods, someAreStateful); err != nil {
		return err
	}
	if err := b.addPending(ctx); err != nil {
		return err
	}

	for range b.runs {
		listing, err := b.timeListing(ctx)
		if err != nil {
			return err
		}

		command := exec.CommandContext(ctx, plugin, "why", "-A", "-o=json", "--kubeconfig", b.Kubeconfig())
		start := time.Now()
		output, _ := command.Output() // It exits with 1, and the report shows whether it worked.
		took := time.Since(start)

		var report why.Report
		if err := json.Unmarshal(output, &report); err != nil || report.Unplaced != pendingPods {
			return errors.Join(err, fmt.Errorf("why found %d pods unplaced", report.Unplaced))
		}
		causes := map[fit.Cause]int{}
		for _, group := range report.Groups {
			causes[group.Cause] += group.Count
		}
		fmt.Fprintln(os.Stderr, "  causes:", causes)

		peakKiB := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
		b.results.add("Listing the nodes and pods, s", listing.Seconds())
		b.results.add("why -A, s", took.Seconds())
		b.results.add("  as a multiple of the listing", took.Seconds()/listing.Seconds())
		b.results.add("  its peak resident memory, MiB", float64(peakKiB)/1024)
	}
	return nil
}

// someAreStateful gives a third of the pods what is costly to keep and to match: a label each, and an anti-affinity.
func someAreStateful(workload int, pod *corev1.Pod) {
	if workload%3 != 0 {
		return
	}
	pod.Labels[appsv1.StatefulSetPodNameLabel] = pod.Name
	pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey:   corev1.LabelHostname,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": pod.Labels["app"]}},
		}},
	}}
}

// pendingPod is of one of four kinds, and differs from every other workload's.
func pendingPod(index int) *corev1.Pod {
	workload := index / pendingReplicas
	pod := sandbox.WorkerPod(fmt.Sprint("pending-", index), "bench")
	pod.Labels["app"] = fmt.Sprint("pending-", workload)
	own := &metav1.LabelSelector{MatchLabels: pod.Labels}

	milliCPU := int64(7000 + workload)
	switch workload % 4 {
	case 0:
		milliCPU += 2000
	case 1:
		pod.Spec.NodeSelector["disk"] = "ssd"
	case 2:
		pod.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: own,
		}}
	}
	pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{
		corev1.ResourceCPU: *resource.NewMilliQuantity(milliCPU, resource.DecimalSI),
	}
	pod.Spec.PreemptionPolicy = new(corev1.PreemptNever)
	pod.Spec.PriorityClassName = "patient"
	return pod
}

// addPending has a real scheduler answer the pods, and then stops it.
func (b *bench) addPending(ctx context.Context) error {
	err := b.Apply(ctx,
		"{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: patient}, preemptionPolicy: Never}")
	config := settingsv1.Configuration{APIVersion: schedconfig.APIVersion, Kind: schedconfig.Kind}
	if err := errors.Join(err, b.StartScheduler(ctx, config)); err != nil {
		return err
	}

	pods := b.Kube.CoreV1().Pods(metav1.NamespaceDefault)
	err = inParallel(ctx, pendingPods, func(ctx context.Context, i int) error {
		_, err := pods.Create(ctx, pendingPod(i), metav1.CreateOptions{})
		return err
	})
	if err != nil {
		return err
	}

	areAnswered := func(ctx context.Context) (bool, error) {
		pending, err := pods.List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=", ResourceVersion: "0"})
		isUntried := func(pod corev1.Pod) bool { return len(pod.Status.Conditions) == 0 }
		return err == nil && !slices.ContainsFunc(pending.Items, isUntried), err
	}
	err = wait.PollUntilContextTimeout(ctx, 5*time.Second, 20*time.Minute, false, areAnswered)
	return errors.Join(err, b.Stop(sandbox.PlainScheduler))
}

// timeListing reads and decodes the same pages as the plugin, and does nothing with them.
func (b *bench) timeListing(ctx context.Context) (time.Duration, error) {
	config := clientrest.CopyConfig(b.REST)
	config.ContentType = runtime.ContentTypeProtobuf
	core := kubernetes.NewForConfigOrDie(config).CoreV1()

	start := time.Now()
	for _, list := range []pager.ListPageFunc{
		func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			return core.Pods("").List(ctx, o)
		},
		func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			return core.Nodes().List(ctx, o)
		},
	} {
		ignore := func(runtime.Object) error { return nil }
		if err := pager.New(list).EachListItem(ctx, metav1.ListOptions{}, ignore); err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}
