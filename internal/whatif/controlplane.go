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

// survivors counts the nodes of one kind: all of them, those that are lost, and those that still run.
type survivors struct{ all, lost, left int }

func (s *simulation) survivorsOf(lost []string, isOfKind func(*corev1.Node) bool) (counted survivors) {
	for _, node := range s.Snapshot.Nodes {
		switch {
		case !isOfKind(node):
			continue
		case slices.Contains(lost, node.Name):
			counted.lost++
		case !snapshot.IsDead(node):
			counted.left++
		}
		counted.all++
	}
	return counted
}

func (s survivors) losesMajority() bool { return s.lost > 0 && 2*s.left <= s.all }

// stopsControlPlane reports whether a loss leaves no API server, or no quorum of etcd. No pod is then replaced.
func (s *simulation) stopsControlPlane(lost []string) bool {
	controlPlane := s.survivorsOf(lost, isControlPlane)
	return controlPlane.lost > 0 && controlPlane.left == 0 || s.survivorsOf(lost, s.runsEtcd).losesMajority()
}

// mayStopEtcd reports whether most of the control plane is lost, on a cluster that does not show where etcd runs.
func (s *simulation) mayStopEtcd(lost []string) bool {
	isEtcdUnseen := s.survivorsOf(lost, s.runsEtcd).all == 0
	return isEtcdUnseen && s.survivorsOf(lost, isControlPlane).losesMajority()
}
