package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	operatorv1 "github.com/openshift/api/operator/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/remote"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

// olderKubernetes is what the cluster starts on, so that it can be upgraded.
const olderKubernetes = "1.33.4"

func (b *bench) onKubeadm(ctx context.Context) error {
	cluster := sandbox.Cluster{Kubeadm: true, Nodes: 3, Kubernetes: olderKubernetes}
	return b.on(ctx, cluster, b.handEdits, b.installChart, b.kubeadmRollouts, b.kubeadmUpgrade)
}

func (b *bench) installChart(ctx context.Context) error {
	binary, err := filepath.Abs(b.operator)
	if err != nil {
		return err
	}
	return b.InstallChart(ctx, binary)
}

func (b *bench) kubeadmRollouts(ctx context.Context) error {
	presets := []string{"HighNodeUtilization", "NoScoring", "LowNodeUtilization"}
	for run := range b.runs {
		restErr := rest(ctx, 15*time.Second)
		stream, err := observe.StartStream(ctx, b.Sandbox, 200*time.Millisecond)
		if err := errors.Join(restErr, err); err != nil {
			return err
		}

		recorder, err := observe.Record(ctx, b.Sandbox)
		if err != nil {
			return err
		}

		edited := time.Now()
		if err := b.storePreset(ctx, presets[run%len(presets)]); err != nil {
			return err
		}
		if err := b.awaitDelivery(ctx, int32(run+2)); err != nil {
			return err
		}
		b.results.add("kubeadm: edit to three ready nodes, with a twin, s", time.Since(edited).Seconds())

		moments := recorder.Stop()
		if violations := observe.Violations(moments, observe.Allowance{}); violations != nil {
			return fmt.Errorf("the rollout was unsafe: %q", violations)
		}
		b.addPhases(moments, edited, int32(run+2))

		pods, err := stream.Finish(ctx, 5*time.Minute)
		if err != nil {
			return err
		}
		b.results.add("kubeadm: longest wait of a new pod, s", pods.LongestWait.Seconds())
	}
	return nil
}

// addPhases notes how long after the edit a rollout reached each of its stages.
func (b *bench) addPhases(moments []observe.Moment, edited time.Time, revision int32) {
	readyOn := func(m observe.Moment) (count int) {
		for _, scheduler := range m.Schedulers {
			if scheduler.Revision == revision && scheduler.Ready {
				count++
			}
		}
		return count
	}
	isConfirmed := func(node operatorv1.NodeStatus) bool { return node.CurrentRevision == revision }
	add := func(phase string, isReached func(observe.Moment) bool) {
		if i := slices.IndexFunc(moments, isReached); i >= 0 {
			b.results.add("kubeadm: edit to "+phase+", s", moments[i].Time.Sub(edited).Seconds())
		}
	}

	add("a rehearsed revision", func(m observe.Moment) bool { return m.Latest == revision })
	add("the first ready scheduler", func(m observe.Moment) bool { return readyOn(m) > 0 })
	add("the end of the first node's watch", func(m observe.Moment) bool {
		return slices.ContainsFunc(m.Nodes, isConfirmed)
	})
	add("the last ready scheduler", func(m observe.Moment) bool { return readyOn(m) == len(b.Nodes()) })
}

func (b *bench) storePreset(ctx context.Context, preset string) error {
	object := fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {preset: %s}}",
		settingsv1.APIVersion, settingsv1.Kind, settingsv1.Name, preset)
	_, err := b.Dynamic.Resource(settingsv1.Resource).
		Patch(ctx, settingsv1.Name, types.ApplyYAMLPatchType, object, metav1.PatchOptions{FieldManager: "bench"})
	return err
}

func (b *bench) kubeadmUpgrade(ctx context.Context) error {
	recorder, err := observe.Record(ctx, b.Sandbox)
	if err != nil {
		return err
	}
	err = errors.Join(b.UpgradeWithKubeadm(ctx, tools.KubernetesVersion), b.awaitDelivery(ctx, int32(b.runs+1)))
	gaps := observe.WithoutSettings(recorder.Stop())
	for _, node := range b.Nodes() {
		b.results.add("kubeadm: an upgraded node without its settings, s", gaps[node].Seconds())
	}
	return err
}

func (b *bench) awaitDelivery(ctx context.Context, revision int32) error {
	client := inspect.Client{Kube: b.Kube, Layout: b.Layout(), Platform: remote.Objects{Kube: b.Kube}}
	var last inspect.Rollout
	var lastErr error
	isDelivered := func(ctx context.Context) (bool, error) {
		last, lastErr = client.Rollout(ctx)
		return lastErr == nil && last.Cluster.Latest == revision && last.IsComplete(), nil
	}
	if err := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, 5*time.Minute, false, isDelivered); err != nil {
		return fmt.Errorf("revision %d is not rolled out: %w; the status is %+v",
			revision, errors.Join(err, lastErr), last.Health)
	}
	return nil
}
