package inspect

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// Rollout is the operator's state, the control-plane nodes and the conditions, as read at one time.
type Rollout struct {
	State rollout.State
	Nodes
	Health health.Status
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
	lease, leaseErr := IgnoreNotFound(c.Kube.CoordinationV1().Leases(leaseName.Namespace).Get(ctx, leaseName.Name, get))
	reports, reportsErr := IgnoreNotFound(core.ConfigMaps(c.Layout.Namespace).Get(ctx, report.ConfigMap, get))
	nodes, nodesErr := core.Nodes().List(ctx, metav1.ListOptions{LabelSelector: c.Layout.ControlPlaneSelector})
	schedulers := metav1.ListOptions{LabelSelector: c.Layout.SchedulerSelector}
	pods, podsErr := core.Pods(c.Layout.SchedulerNamespace).List(ctx, schedulers)
	if err := errors.Join(progressErr, leaseErr, reportsErr, nodesErr, podsErr); err != nil {
		return Rollout{}, err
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
	now := Rollout{State: state, Nodes: c.Platform.Observe(ctx, objects), Health: progress.Health}
	now.Cluster = state.Join(now.Cluster)
	return now, nil
}

// Plan evaluates the operator's gates on a Proposal.
// If the caller is forbidden to read the Rollout, it evaluates only the gates that need no cluster.
func (c *Client) Plan(ctx context.Context, proposal *gate.Proposal) (gate.Step, error) {
	now, err := c.Rollout(ctx)
	if apierrors.IsForbidden(err) {
		return gate.PlanSettings(proposal), nil
	}
	if err != nil {
		return gate.Step{}, err
	}

	proposal.Bases = now.Bases
	if fault := now.State.Decision.CredentialsFault; fault != "" {
		proposal.Unusable = errors.New(fault)
	}
	if proposal.APIServers.Oldest == nil && proposal.IsNewImage(&now.State) {
		if proposal.APIServers, err = c.APIServers(); err != nil {
			return gate.Step{}, err
		}
	}
	return gate.Plan(&now.State, proposal, now.Cluster), nil
}

// APIServers returns the version of whichever API server answers, as both the oldest and the newest version.
func (c *Client) APIServers() (gate.APIServers, error) {
	info, err := c.Kube.Discovery().ServerVersion()
	if err != nil {
		return gate.APIServers{}, err
	}
	server, err := version.ParseGeneric(info.GitVersion)
	return gate.APIServers{Oldest: server, Newest: server}, err
}

// IsComplete reports whether every node runs the approved Bundle.
func (r *Rollout) IsComplete() bool {
	return r.Cluster.Settled() && r.State.Approved.Is(r.Cluster.LatestHash)
}

// SomeBase returns the base manifest of the first node, by name, that has one. It returns nil if no node has one.
func (r *Rollout) SomeBase() *corev1.Pod {
	if len(r.Bases.ByNode) == 0 {
		return nil
	}
	return r.Bases.ByNode[slices.Min(slices.Collect(maps.Keys(r.Bases.ByNode)))]
}

func pointers[T any](items []T) []*T {
	var all []*T
	for i := range items {
		all = append(all, &items[i])
	}
	return all
}
