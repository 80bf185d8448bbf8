package inspect

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// PodCluster returns the run.Cluster with which the plugin runs its own pods, on the nodes that are ready in the
// Rollout.
func (c *Client) PodCluster(now *Rollout) run.Cluster {
	return run.Cluster{
		Client:        c.Kube,
		Layout:        c.Layout,
		OperatorImage: now.State.Release.OperatorImage,
		Owner:         run.CommandLine,
		ReadyNodes:    now.Cluster.ReadyNodes,
	}
}

// ControlPlane returns a rehearsal.ControlPlane with which the plugin can rehearse in the same way as the operator.
func (c *Client) ControlPlane(ctx context.Context, now *Rollout) (*rehearsal.ControlPlane, error) {
	nodes := seenNodes{now: now}
	if name := c.Layout.Files.ServingCert.Name; name != "" {
		secret, err := IgnoreNotFound(c.Kube.CoreV1().Secrets(c.Layout.Namespace).Get(ctx, name, metav1.GetOptions{}))
		if err != nil {
			return nil, err
		}
		nodes.hasServingCert = secret != nil
	}
	usesBases := !now.State.Release.HasScheduler()
	return &rehearsal.ControlPlane{Cluster: c.PodCluster(now), Nodes: nodes, UsesBases: usesBases}, nil
}

// seenNodes implements rehearsal.Nodes from a Rollout that was read once, since the plugin has no informers.
type seenNodes struct {
	now            *Rollout
	hasServingCert bool
}

func (n seenNodes) APIServerOf(node string) string { return n.now.Cluster.APIServerOf(node) }
func (n seenNodes) HasServingCert() bool           { return n.hasServingCert }
func (n seenNodes) Bases() observation.Bases       { return n.now.Bases }
