package pipeline

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// OverlayRehearser is the Rehearser for Bundles that go over each node's own manifest.
type OverlayRehearser struct {
	PodRehearser
	// Bases returns those manifests, by node.
	Bases func() map[string]*corev1.Pod
	// Mirror returns the pod that a node runs, or nil.
	Mirror func(node string) *corev1.Pod

	// inspected holds the bundle.Image of each base's key.
	inspected sync.Map
}

func (s *OverlayRehearser) baseOn(ctx context.Context, node string) (rehearsal.Base, error) {
	pod := s.Bases()[node]
	if pod == nil {
		return rehearsal.Base{}, fmt.Errorf("the node %s has no scheduler pod to go by", node)
	}
	if unconfirmed := overlay.UnconfirmedPaths(s.Layout, pod, s.Mirror(node)); unconfirmed != nil {
		return rehearsal.Base{}, fmt.Errorf("the scheduler's pod on node %s does not show the host path %s yet",
			node, unconfirmed[0])
	}
	if known, isKnown := s.inspected.Load(overlay.Key(pod)); isKnown {
		return rehearsal.Base{Pod: pod, Inspection: rehearsal.Inspection{Image: known.(bundle.Image)}}, nil
	}

	inspection, err := s.Inspect(ctx, node, overlay.ProgramOf(pod))
	if err == nil && inspection.Failure == "" {
		s.inspected.Store(overlay.Key(pod), inspection.Image)
	}
	return rehearsal.Base{Pod: pod, Inspection: inspection}, err
}

// Rehearse judges a candidate on each base that a ready node has, beginning with this node's.
func (s *OverlayRehearser) Rehearse(
	ctx context.Context, first string, candidate rehearsal.Candidate,
) (rehearsal.Verdict, error) {
	onNode := func(node string) (rehearsal.Verdict, error) { return s.rehearseOn(ctx, node, candidate) }
	return candidate.OnEachBase(ctx, s.runnerOn(first), rehearsal.Operator, s.Bases(), onNode)
}

func (s *OverlayRehearser) rehearseOn(
	ctx context.Context, node string, candidate rehearsal.Candidate,
) (rehearsal.Verdict, error) {
	base, err := s.baseOn(ctx, node)
	if err != nil {
		return rehearsal.Verdict{}, err
	}
	runner := s.runnerOn(node)
	if base, err = base.WithNodeConfig(ctx, runner, rehearsal.Operator, candidate); err != nil {
		return rehearsal.Verdict{}, err
	}

	// An earlier installation may have left its settings on the node.
	if mirror := s.Mirror(node); candidate.RunningIsUnknown && mirror != nil {
		if candidate.Control, err = runner.ReadConfiguration(ctx, rehearsal.Operator, mirror); err != nil {
			return rehearsal.Verdict{}, err
		}
	}
	return s.with(runner).RunOn(ctx, candidate, base)
}

// DescribeOnBase finds out which scheduler a Bundle gives on a node's base.
func (s *OverlayRehearser) DescribeOnBase(
	ctx context.Context, node string, files bundle.Bundle,
) (rollout.Compatibility, error) {
	base, err := s.baseOn(ctx, node)
	if err != nil {
		return rollout.Compatibility{}, err
	}
	return s.with(nil).Describe(files, base), nil
}

// RehearseOnBase judges a Bundle that has passed the gates on a base that has come since.
func (s *OverlayRehearser) RehearseOnBase(
	ctx context.Context, node string, candidate rehearsal.Candidate,
) (rollout.Compatibility, error) {
	verdict, err := s.rehearseOn(ctx, node, candidate)
	if err != nil {
		return rollout.Compatibility{}, err
	}
	return verdict.Compatibilities[0], nil
}

// ChangeIsCause rehearses two Bundles on a node's base.
func (s *OverlayRehearser) ChangeIsCause(
	ctx context.Context, node string, before, after bundle.Bundle, profile string,
) (bool, error) {
	base, err := s.baseOn(ctx, node)
	if err != nil {
		return false, err
	}

	rehearser := s.with(s.runnerOn(node))
	return rehearser.ChangeIsCause(ctx, rehearser.Realize(before, base), rehearser.Realize(after, base), profile)
}
