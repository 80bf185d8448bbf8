package pipeline

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// PodRehearser is the Rehearser whose schedulers are pods on control-plane nodes.
type PodRehearser struct {
	*rehearsal.ControlPlane
	// Pods and ConfigMaps are the caches of the Layout's namespace.
	Pods       corelisters.PodLister
	ConfigMaps corelisters.ConfigMapNamespaceLister
}

// ControlPlaneOf returns a ControlPlane that rehearses on the nodes that a Target observes.
func ControlPlaneOf(
	client kubernetes.Interface, layout *distribution.Layout, release bundle.Release,
	target Target, credentials Credentials,
) *rehearsal.ControlPlane {
	nodes := targetNodes{target, credentials}
	cluster := run.Cluster{
		Client:        client,
		Layout:        layout,
		OperatorImage: release.OperatorImage,
		Owner:         run.Operator,
		ReadyNodes:    func() []string { return nodes.cluster().ReadyNodes() },
	}
	return &rehearsal.ControlPlane{Cluster: cluster, Nodes: nodes, UsesBases: !release.HasScheduler()}
}

// CleanUp deletes the leftovers that the caches show.
func (r PodRehearser) CleanUp(ctx context.Context) error {
	// A lister's List cannot fail.
	configMaps, _ := r.ConfigMaps.List(labels.Everything())
	pods, _ := r.Pods.List(labels.Everything())

	var objects []metav1.Object
	for _, configMap := range configMaps {
		objects = append(objects, configMap)
	}
	for _, pod := range pods {
		objects = append(objects, pod)
	}
	return r.DeleteLeftovers(ctx, objects)
}

// targetNodes implements rehearsal.Nodes, and observes the Target afresh on each call.
type targetNodes struct {
	target Target
	Credentials
}

func (n targetNodes) APIServerOf(node string) string { return n.cluster().APIServerOf(node) }
func (n targetNodes) Bases() observation.Bases       { return basesOf(n.target) }

func (n targetNodes) cluster() rollout.Cluster {
	cluster, _ := n.target.Observe() // On an error there are no nodes.
	return cluster
}
