// Package observation turns Kubernetes objects and the nodes' reports into what the engine reads. It does no I/O.
package observation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Objects are the inputs from which a rollout.Cluster is built.
type Objects struct {
	Layout *distribution.Layout
	// State is needed only where Bundles are overlays on the nodes' own manifests.
	State *rollout.State
	// Latest is the newest revision. Current is each node's revision, as the platform has recorded it.
	Latest  int32
	Current map[string]int32
	// HashOf returns the hash of a revision's Bundle, or "".
	HashOf func(revision int32) string
	// FilesOf returns the secret files of a revision, to keep them out of messages. It may be nil.
	FilesOf func(revision int32) map[string][]byte

	Nodes []*corev1.Node
	// Pods are the schedulers, the installers and the agents.
	Pods []*corev1.Pod
	// Reports and Lease may be nil.
	Reports *corev1.ConfigMap
	Lease   *coordinationv1.Lease
}

// Cluster builds the engine's view of a control plane on which the operator writes the schedulers' whole manifests.
func (o Objects) Cluster(now time.Time) rollout.Cluster {
	var nodes []rollout.Node
	for _, object := range o.Nodes {
		reported := report.Of(o.Reports, object.Name)
		node := o.nodeWithoutScheduler(object, reported)
		node.Scheduler = schedulerOf(o.mirrorOn(node.Name), reported, now)
		node.Scheduler.Hash = o.HashOf(node.Scheduler.Revision)
		nodes = append(nodes, node)
	}
	return o.clusterOf(nodes)
}

// ClusterOverBases builds the engine's view of a control plane on which another tool, such as kubeadm, writes the
// schedulers' manifests. It leaves out nodes with no base.
func (o Objects) ClusterOverBases() rollout.Cluster {
	var nodes []rollout.Node
	for _, object := range o.Nodes {
		reported := report.Of(o.Reports, object.Name)
		view := o.viewOf(object.Name, reported)
		if o.isManaged(view) {
			node := o.nodeWithoutScheduler(object, reported)
			o.addOverlay(&node, view)
			nodes = append(nodes, node)
		}
	}
	return o.clusterOf(nodes)
}

func (o Objects) nodeWithoutScheduler(object *corev1.Node, reported report.Report) rollout.Node {
	return rollout.Node{
		Name:      object.Name,
		ID:        string(object.UID),
		Ready:     NodeReady(object),
		Leads:     Lease(o.Lease).IsHeldOn(cmp.Or(reported.Host.Name, object.Name)),
		Current:   o.Current[object.Name],
		Installer: newestInstaller(o.Pods, object.Name),
		Agent:     rollout.Agent{CounterError: reported.CounterError, APIServer: reported.APIServer},
	}
}

// clusterOf sorts the nodes by name, checks their binders' status, and redacts secret files from their errors.
func (o Objects) clusterOf(nodes []rollout.Node) rollout.Cluster {
	for i := range nodes {
		scheduler := &nodes[i].Scheduler
		scheduler.Binder = o.binderOn(nodes[i].Name, scheduler.Binder)
		if scheduler.LastExit != nil && o.FilesOf != nil {
			scheduler.LastExit.Error = finding.Conceal(scheduler.LastExit.Error, o.FilesOf(scheduler.Revision))
		}
	}
	slices.SortFunc(nodes, func(a, b rollout.Node) int { return strings.Compare(a.Name, b.Name) })
	return rollout.Cluster{Latest: o.Latest, LatestHash: o.HashOf(o.Latest), Nodes: nodes}
}

func (o Objects) mirrorOn(node string) *corev1.Pod {
	name := o.Layout.MirrorPod(node)
	for _, pod := range o.Pods {
		if pod.Name == name {
			return pod
		}
	}
	return nil
}

// ReservedSinceAnnotation holds a lease's ReservedSince. The chart's admission policy reads it.
const ReservedSinceAnnotation = settingsv1.Group + "/reserved-since"

// Lease reads the schedulers' lease, which may be nil.
func Lease(object *coordinationv1.Lease) rollout.Lease {
	if object == nil {
		return rollout.Lease{}
	}
	reservedSince, _ := time.Parse(time.RFC3339, object.Annotations[ReservedSinceAnnotation]) // Zero if absent.
	return rollout.Lease{
		ReservedSince: reservedSince,
		Holder:        ptr.Deref(object.Spec.HolderIdentity, ""),
		Renewed:       ptr.Deref(object.Spec.RenewTime, metav1.MicroTime{}).Time,
		Duration:      time.Duration(ptr.Deref(object.Spec.LeaseDurationSeconds, 0)) * time.Second,
	}
}

// NodeReady reads a node's Ready condition.
func NodeReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// PodReady reads a pod's Ready condition.
func PodReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
