package whatif

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

func hasRole(node *corev1.Node, role string) bool {
	_, hasLabel := node.Labels["node-role.kubernetes.io/"+role]
	return hasLabel
}

func isControlPlane(node *corev1.Node) bool {
	return hasRole(node, "control-plane") || hasRole(node, "master")
}

// runsEtcd knows a member by its node's role, or by the static pod that kubeadm and OpenShift give it.
func (s *simulation) runsEtcd(node *corev1.Node) bool {
	hasPodIn := func(namespace string) bool { return s.pods[snapshot.KeyOf(namespace, "etcd-"+node.Name)] != nil }
	return hasRole(node, "etcd") || hasPodIn("kube-system") || hasPodIn("openshift-etcd")
}

// nodeCounts counts the nodes of one kind: all of them, those that are lost, and those that still run.
type nodeCounts struct{ total, lost, running int }

func (s *simulation) countNodes(lost []string, isOfKind func(*corev1.Node) bool) (counted nodeCounts) {
	for _, node := range s.Snapshot.Nodes {
		switch {
		case !isOfKind(node):
			continue
		case slices.Contains(lost, node.Name):
			counted.lost++
		case !snapshot.IsDead(node):
			counted.running++
		}
		counted.total++
	}
	return counted
}

func (n nodeCounts) losesMajority() bool { return n.lost > 0 && 2*n.running <= n.total }

// stopsControlPlane reports whether a loss leaves no API server, or no quorum of etcd. No pod is then replaced.
func (s *simulation) stopsControlPlane(lost []string) bool {
	controlPlane := s.countNodes(lost, isControlPlane)
	return controlPlane.lost > 0 && controlPlane.running == 0 || s.countNodes(lost, s.runsEtcd).losesMajority()
}

// mayStopEtcd reports whether most of the control plane is lost, on a cluster that does not show where etcd runs.
func (s *simulation) mayStopEtcd(lost []string) bool {
	isEtcdUnseen := s.countNodes(lost, s.runsEtcd).total == 0
	return isEtcdUnseen && s.countNodes(lost, isControlPlane).losesMajority()
}
