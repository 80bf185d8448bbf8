package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// ControlPlane rehearses in pods on a cluster's control-plane nodes, for the operator and the command line alike.
type ControlPlane struct {
	run.Cluster
	Nodes Nodes
	// UsesBases says that a Bundle is an overlay, and so is rehearsed on the nodes' own manifests.
	UsesBases bool
	// SecretOverrides is passed on to PodRunner.SecretOverrides.
	SecretOverrides map[string]string

	// inspected caches each base's bundle.Image, by the base's digest.
	inspected sync.Map
}

// Nodes provides the current state of the control-plane nodes.
type Nodes interface {
	// APIServerOf returns the URL of the API server that a node's scheduler uses, or "" if that is not known.
	APIServerOf(node string) string
	HasServingCert() bool
	Bases() observation.Bases
}

func (c *ControlPlane) runnerOn(node string) PodRunner {
	return PodRunner{
		Cluster:         c.Cluster,
		Node:            node,
		APIServerURL:    c.Nodes.APIServerOf(node),
		ServingCert:     c.Nodes.HasServingCert(),
		SecretOverrides: c.SecretOverrides,
	}
}

func (c *ControlPlane) on(node string) Rehearsal { return Rehearsal{c.Cluster, c.runnerOn(node)} }

// Rehearse judges a candidate on a node. An overlay is also judged on each other base that a ready node has.
func (c *ControlPlane) Rehearse(ctx context.Context, node string, candidate Candidate) (Verdict, error) {
	if !c.UsesBases {
		return c.on(node).Run(ctx, candidate)
	}
	if program := candidate.Bundle.Program(); program.IsCustom() && candidate.NewImage {
		if pulled, err := c.InspectEverywhere(ctx, program); pulled.Failure != "" || err != nil {
			return Verdict{Failure: pulled.Failure}, err
		}
	}
	return c.rehearseOnEachBase(ctx, node, candidate)
}

// rehearseOnEachBase rehearses on one ready node for each base, and stops at the first failure.
// If the nodes' own --config files matter, it rehearses on every node, since two files at the same path can differ.
func (c *ControlPlane) rehearseOnEachBase(ctx context.Context, first string, candidate Candidate) (Verdict, error) {
	var all Verdict
	bases := c.Nodes.Bases().ByNode
	nodes := append([]string{first}, c.ReadyNodes()...)
	done := sets.New[string]()
	for _, node := range nodes {
		if bases[node] == nil {
			continue
		}
		key := overlay.BaseDigest(bases[node])
		if candidate.UsesNodeConfiguration() && overlay.Flag(bases[node], "config") != "" {
			key = node
		}
		if done.Has(key) {
			continue
		}
		done.Insert(key)

		verdict, err := c.rehearseOnBaseOf(ctx, node, candidate)
		if err != nil {
			return Verdict{}, err
		}
		if verdict.Failure != "" {
			where := fmt.Sprintf(" (on node %s, whose image is %s)", node, overlay.ProgramOf(bases[node]).Image)
			return Verdict{Failure: verdict.Failure + where}, nil
		}
		all = all.Merge(verdict)
	}
	if all.Compatibilities == nil {
		return all, errors.New("no ready node has a scheduler pod to go by")
	}
	return all, nil
}

func (c *ControlPlane) rehearseOnBaseOf(ctx context.Context, node string, candidate Candidate) (Verdict, error) {
	base, err := c.baseOf(ctx, node)
	if err == nil && candidate.UsesNodeConfiguration() {
		base.NodeConfig, err = c.ReadConfiguration(ctx, node, base.Pod)
	}

	// An earlier installation may have left its settings on the node.
	if mirror := c.Nodes.Bases().Mirrors[node]; err == nil && candidate.RunningIsUnknown && mirror != nil {
		candidate.Control, err = c.ReadConfiguration(ctx, node, mirror)
	}
	if err != nil {
		return Verdict{}, err
	}
	return c.on(node).runOn(ctx, candidate, base)
}

func (c *ControlPlane) baseOf(ctx context.Context, node string) (base, error) {
	bases := c.Nodes.Bases()
	pod := bases.ByNode[node]
	if pod == nil {
		return base{}, fmt.Errorf("the node %s has no scheduler pod to go by", node)
	}
	if unconfirmed := overlay.UnconfirmedPaths(c.Layout, pod, bases.Mirrors[node]); unconfirmed != nil {
		return base{}, fmt.Errorf("the scheduler's pod on node %s does not show the host path %s yet",
			node, unconfirmed[0])
	}
	if known, isKnown := c.inspected.Load(overlay.BaseDigest(pod)); isKnown {
		return base{Pod: pod, Inspection: run.Inspection{Image: known.(bundle.Image)}}, nil
	}

	inspection, err := c.Inspect(ctx, node, overlay.ProgramOf(pod))
	if err == nil && inspection.Failure == "" {
		c.inspected.Store(overlay.BaseDigest(pod), inspection.Image)
	}
	return base{Pod: pod, Inspection: inspection}, err
}

// DescribeOnBase finds out which scheduler a Bundle gives on a node's base, without rehearsing it.
func (c *ControlPlane) DescribeOnBase(
	ctx context.Context, node string, files bundle.Bundle,
) (rollout.Compatibility, error) {
	base, err := c.baseOf(ctx, node)
	if err != nil {
		return rollout.Compatibility{}, err
	}
	return base.describe(c.Layout, files), nil
}

// RehearseOnBase rehearses an approved Bundle on a node's base that has appeared since the approval.
func (c *ControlPlane) RehearseOnBase(
	ctx context.Context, node string, candidate Candidate,
) (rollout.Compatibility, error) {
	verdict, err := c.rehearseOnBaseOf(ctx, node, candidate)
	if err != nil {
		return rollout.Compatibility{}, err
	}
	return verdict.Compatibilities[0], nil
}

// ChangeIsCause runs Rehearsal.ChangeIsCause on a node.
func (c *ControlPlane) ChangeIsCause(
	ctx context.Context, node string, before, after bundle.Bundle, profile string,
) (bool, error) {
	if c.UsesBases {
		base, err := c.baseOf(ctx, node)
		if err != nil {
			return false, err
		}
		before = base.effective(c.Layout, before)
		after = base.effective(c.Layout, after)
	}
	return c.on(node).ChangeIsCause(ctx, before, after, profile)
}

// Validate runs PodRunner.Validate on a node.
func (c *ControlPlane) Validate(ctx context.Context, node string, files bundle.Bundle) (Verdict, error) {
	if pod := c.Nodes.Bases().ByNode[node]; pod != nil {
		files = base{Pod: pod}.effective(c.Layout, files)
	}
	return c.runnerOn(node).Validate(ctx, files)
}
