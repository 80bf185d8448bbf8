package inspect

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// Rollout is where the nodes stand.
type Rollout struct {
	State   rollout.State
	Cluster rollout.Cluster
	Health  health.Status
	// Bases are the nodes' own manifests, where the Layout Overlays.
	Bases map[string]*corev1.Pod
}

// Rollout reads the nodes, their schedulers and the operator's status.
func (c *Client) Rollout(ctx context.Context) (Rollout, error) {
	state, err := c.State(ctx)
	if err != nil {
		return Rollout{}, err
	}

	core := c.Kube.CoreV1()
	get := metav1.GetOptions{}
	leaseName := c.Layout.Lease()
	progress, progressErr := c.Platform.Progress(ctx, &state)
	lease, leaseErr := Optional(c.Kube.CoordinationV1().Leases(leaseName.Namespace).Get(ctx, leaseName.Name, get))
	reports, reportsErr := Optional(core.ConfigMaps(c.Layout.Namespace).Get(ctx, report.ConfigMap, get))
	nodes, nodesErr := core.Nodes().List(ctx, metav1.ListOptions{LabelSelector: c.Layout.ControlPlaneSelector()})
	schedulers := metav1.ListOptions{LabelSelector: c.Layout.SchedulerSelector}
	pods, podsErr := core.Pods(c.Layout.SchedulerNamespace).List(ctx, schedulers)
	if apierrors.IsForbidden(reportsErr) {
		reports = nil
		reportsErr = nil // A role that names each object it may read need not know this one.
	}
	if err := errors.Join(progressErr, leaseErr, reportsErr, nodesErr, podsErr); err != nil {
		return Rollout{}, err
	}

	if c.Layout.Overlays {
		// Whoever may not see the agents has only their last reports to go by.
		selection := metav1.ListOptions{LabelSelector: observation.AgentSelector}
		agents, err := core.Pods(c.Layout.Namespace).List(ctx, selection)
		if err == nil {
			pods.Items = append(pods.Items, agents.Items...)
		}
	}

	objects := observation.Objects{
		Layout:  c.Layout,
		State:   &state,
		Latest:  progress.Latest,
		Current: progress.Current,
		HashOf:  state.HashOf,
		Nodes:   pointers(nodes.Items),
		Pods:    pointers(pods.Items),
		Reports: reports,
		Lease:   lease,
	}
	now := Rollout{State: state, Cluster: state.Join(objects.Cluster(time.Now())), Health: progress.Health}
	if c.Layout.Overlays {
		now.Cluster = state.Join(objects.ClusterOverBases())
		now.Bases = objects.Bases()
	}
	return now, nil
}

// Delivered reports whether every node runs the approved Bundle.
func (r *Rollout) Delivered() bool {
	return r.Cluster.Settled() && r.State.Approved.Is(r.Cluster.LatestHash)
}

// SomeBase returns the manifest of the first node that has one, or nil.
func (r *Rollout) SomeBase() *corev1.Pod {
	if len(r.Bases) == 0 {
		return nil
	}
	return r.Bases[slices.Min(slices.Collect(maps.Keys(r.Bases)))]
}

func pointers[T any](items []T) []*T {
	var all []*T
	for i := range items {
		all = append(all, &items[i])
	}
	return all
}
