package pipeline

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
)

// PodRehearser is the Rehearser whose schedulers are pods on control-plane nodes.
type PodRehearser struct {
	Client        kubernetes.Interface
	Layout        *distribution.Layout
	Nodes         Nodes
	Credentials   Credentials
	OperatorImage string
	// Pods and ConfigMaps are the caches of the Layout's namespace.
	Pods       corelisters.PodLister
	ConfigMaps corelisters.ConfigMapNamespaceLister
}

func (s PodRehearser) runnerOn(node string) rehearsal.PodRunner {
	readyNodes := func() []string {
		cluster, _ := s.Nodes.Observe() // On an error there are no nodes.
		return cluster.ReadyNodes()
	}
	cluster, _ := s.Nodes.Observe() // On an error there are no nodes.
	return rehearsal.PodRunner{
		APIServerURL:  cluster.APIServerOf(node),
		Client:        s.Client,
		Layout:        s.Layout,
		Node:          node,
		ReadyNodes:    readyNodes,
		OperatorImage: s.OperatorImage,
		ServingCert:   s.Credentials.HasServingCert(),
	}
}

func (s PodRehearser) with(runner rehearsal.Runner) rehearsal.Rehearsal {
	return rehearsal.Rehearsal{
		Client: s.Client, Layout: s.Layout, Runner: runner, Owner: rehearsal.Operator, OperatorImage: s.OperatorImage,
	}
}

// Inspect asks an image what it is.
func (s PodRehearser) Inspect(ctx context.Context, node string, program bundle.Program) (rehearsal.Inspection, error) {
	return s.runnerOn(node).Inspect(ctx, rehearsal.Operator, program)
}

// Rehearse judges a candidate.
func (s PodRehearser) Rehearse(
	ctx context.Context, node string, candidate rehearsal.Candidate,
) (rehearsal.Verdict, error) {
	return s.with(s.runnerOn(node)).Run(ctx, candidate)
}

// TestLeader gives the real scheduler a canary.
func (s PodRehearser) TestLeader(ctx context.Context, running bundle.Bundle, profile string) (probe.Answer, error) {
	return s.with(nil).TestLeader(ctx, running, profile)
}

// ChangeIsCause rehearses two Bundles.
func (s PodRehearser) ChangeIsCause(
	ctx context.Context, node string, before, after bundle.Bundle, profile string,
) (bool, error) {
	return s.with(s.runnerOn(node)).ChangeIsCause(ctx, before, after, profile)
}

// CleanUp deletes the leftovers that the caches show.
func (s PodRehearser) CleanUp(ctx context.Context) error {
	runs := sets.New[string]()
	note := func(object metav1.Object) {
		run, deletable := rehearsal.Leftover(s.Layout, object)
		if run != "" && time.Now().After(deletable) {
			runs.Insert(run)
		}
	}

	// A lister's List cannot fail.
	configMaps, _ := s.ConfigMaps.List(labels.Everything())
	pods, _ := s.Pods.List(labels.Everything())
	for _, configMap := range configMaps {
		note(configMap)
	}
	for _, pod := range pods {
		note(pod)
	}

	var errs []error
	for run := range runs {
		errs = append(errs, rehearsal.Delete(ctx, s.Client, s.Layout, run))
	}
	return errors.Join(errs...)
}
