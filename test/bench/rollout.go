package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
)

func (b *bench) rollouts(ctx context.Context) error {
	profiles := []configv1.SchedulerProfile{
		configv1.HighNodeUtilization,
		configv1.NoScoring,
		configv1.LowNodeUtilization,
	}
	for run := range b.runs {
		if err := b.changeProfile(ctx, profiles[run%len(profiles)]); err != nil {
			return err
		}
		if err := b.changeFlag(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) changeProfile(ctx context.Context, profile configv1.SchedulerProfile) error {
	patch := fmt.Appendf(nil, `{"spec":{"profile":%q}}`, profile)
	return b.rollout(ctx, "with a twin", func() error {
		api := b.Config.Schedulers()
		_, err := api.Patch(ctx, openshift.Singleton, types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	})
}

// changeFlag is rehearsed too, but has no bearing on where pods go.
func (b *bench) changeFlag(ctx context.Context, run int) error {
	const overrides = `{"spec":{"unsupportedConfigOverrides":{"arguments":{"log-flush-frequency":"%ds"}}}}`
	patch := fmt.Appendf(nil, overrides, 6+run)
	return b.rollout(ctx, "with no twin", func() error {
		api := b.Operator.KubeSchedulers()
		_, err := api.Patch(ctx, openshift.Singleton, types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	})
}

func (b *bench) rollout(ctx context.Context, kind string, edit func() error) error {
	if err := rest(ctx, 15*time.Second); err != nil {
		return err
	}
	recorder, recorderErr := observe.Record(ctx, b.Sandbox)
	before, beforeErr := b.Operator.KubeSchedulers().Get(ctx, openshift.Singleton, metav1.GetOptions{})
	stream, streamErr := observe.StartStream(ctx, b.Sandbox, 200*time.Millisecond)
	if err := errors.Join(recorderErr, beforeErr, streamErr); err != nil {
		return err
	}

	revision := before.Status.LatestAvailableRevision + 1
	edited := time.Now()
	if err := edit(); err != nil {
		return err
	}

	isBehind := func(n operatorv1.NodeStatus) bool { return n.CurrentRevision < revision }
	isRolledOut := func(ctx context.Context) (bool, error) {
		now, err := b.Operator.KubeSchedulers().Get(ctx, openshift.Singleton, metav1.GetOptions{})
		return !slices.ContainsFunc(now.Status.NodeStatuses, isBehind), err
	}
	if err := wait.PollUntilContextTimeout(ctx, time.Second, 20*time.Minute, false, isRolledOut); err != nil {
		return fmt.Errorf("revision %d is not rolled out: %w", revision, err)
	}
	pods, err := stream.Finish(ctx, 5*time.Minute)
	if err != nil {
		return err
	}

	phases := phasesOf(recorder.Stop(), revision, edited)
	b.results.add("Edit to three ready nodes, "+kind+", s", phases.total.Seconds())
	b.results.add("  checks, rehearsal and revision, "+kind+", s", phases.preparing.Seconds())
	b.results.add("Installers and old pods ending, s", phases.installing.Seconds())
	b.results.add("New pods getting ready, s", phases.starting.Seconds())
	b.results.add("Watching ready pods, s", phases.watching.Seconds())
	b.results.add("Longest wait of a new pod, s", pods.LongestWait.Seconds())
	return nil
}

// phases are summed over the nodes, and add up to the total.
type phases struct {
	total, preparing, installing, starting, watching time.Duration
}

func phasesOf(moments []observe.Moment, revision int32, edited time.Time) (p phases) {
	current := &p.preparing
	for _, moment := range moments {
		spent := moment.Time.Sub(edited) - p.total
		if spent > 0 {
			*current += spent
			p.total += spent
		}

		done := 0
		for _, node := range moment.Nodes {
			scheduler := moment.Schedulers[node.NodeName]
			switch {
			case node.CurrentRevision == revision && scheduler.Ready:
				done++
			case node.TargetRevision != revision:
			case scheduler.Revision != revision:
				current = &p.installing
			case !scheduler.Ready:
				current = &p.starting
			default:
				current = &p.watching
			}
		}
		if done == len(moment.Nodes) {
			break
		}
	}
	return p
}
