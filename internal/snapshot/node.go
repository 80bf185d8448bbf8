package snapshot

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/version"
)

func isDeadTaint(taint corev1.Taint) bool {
	return taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnreachable
}

// taintsOf adds the taint that the node controller gives a node that is not ready, which a file may lack.
func taintsOf(node *corev1.Node) []corev1.Taint {
	isNotReady := func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	}
	if IsDead(node) || !slices.ContainsFunc(node.Status.Conditions, isNotReady) {
		return node.Spec.Taints
	}
	notReady := corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}
	return append(slices.Clip(node.Spec.Taints), notReady)
}

// IsDead reports whether a trimmed node is not ready, or cannot be reached.
func IsDead(node *corev1.Node) bool { return slices.ContainsFunc(node.Spec.Taints, isDeadTaint) }

// IsUsable reports whether a trimmed node counts as a place for pods: it is neither dead nor cordoned.
func IsUsable(node *corev1.Node) bool { return !IsDead(node) && !node.Spec.Unschedulable }

// ClosedToPods returns a copy of a node that takes no further pod, not even one that tolerates every taint.
func ClosedToPods(node *corev1.Node) *corev1.Node {
	full := *node
	full.Status.Allocatable = corev1.ResourceList{}
	maps.Copy(full.Status.Allocatable, node.Status.Allocatable)
	full.Status.Allocatable[corev1.ResourcePods] = resource.MustParse("0")
	return &full
}

// WithUnusableNodesClosed returns a shallow copy of the snapshot in which dead and cordoned nodes take no pod.
func (s *Snapshot) WithUnusableNodesClosed() *Snapshot {
	other := *s
	other.Nodes = slices.Clone(s.Nodes)
	for i, node := range other.Nodes {
		if !IsUsable(node) {
			other.Nodes[i] = ClosedToPods(node)
		}
	}
	return &other
}

// NewestKubelet returns the highest version among the nodes' kubelets, if any node tells its own.
func (s *Snapshot) NewestKubelet() (newest *version.Version, isKnown bool) {
	for _, node := range s.Nodes {
		own, err := version.ParseGeneric(node.Status.NodeInfo.KubeletVersion)
		if err == nil && (newest == nil || newest.LessThan(own)) {
			newest = own
		}
	}
	return newest, newest != nil
}

// poolLabels are those by which clouds and tools name a node's pool, the most specific first.
var poolLabels = []string{
	"karpenter.sh/nodepool",
	"eks.amazonaws.com/nodegroup",
	"cloud.google.com/gke-nodepool",
	"kubernetes.azure.com/agentpool",
	"kops.k8s.io/instancegroup",
	"hypershift.openshift.io/nodePool",
	"pool",
	"nodepool",
	"node-pool",
	corev1.LabelInstanceTypeStable,
}

// PoolOf names a node's pool: by one of the usual labels, else by its roles, and else "default".
func PoolOf(node *corev1.Node) string {
	for _, label := range poolLabels {
		if pool := node.Labels[label]; pool != "" {
			return pool
		}
	}

	var roles []string
	for _, label := range slices.Sorted(maps.Keys(node.Labels)) {
		if role, isRole := strings.CutPrefix(label, "node-role.kubernetes.io/"); isRole {
			roles = append(roles, role)
		}
	}
	return cmp.Or(strings.Join(roles, ","), "default")
}
