// Package openshift holds the names and paths that OpenShift defines, and reads its objects.
// The folders below hold what the operator does only on OpenShift.
package openshift

import (
	operatorv1 "github.com/openshift/api/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// Namespaces.
const (
	OperandNamespace  = "openshift-kube-scheduler"
	OperatorNamespace = "openshift-kube-scheduler-operator"
	UserNamespace     = "openshift-config"
	ManagedNamespace  = "openshift-config-managed"
)

// Programs and cluster-scoped objects.
const (
	// Singleton is the name of every cluster-scoped configuration object.
	Singleton = "cluster"
	// Operand names the ClusterOperator, the scheduler's container, its lease and library-go's field managers.
	Operand         = "kube-scheduler"
	OperatorProgram = "cluster-kube-scheduler-operator"
	APIServer       = "kube-apiserver"
	StaticPod       = "openshift-kube-scheduler"
	ControlPlane    = "node-role.kubernetes.io/master"
	// OperatorLease is shared with the stock operator, so the two never work at once.
	OperatorLease             = "openshift-cluster-kube-scheduler-operator-lock"
	CanaryPriorityClass       = "openshift-kube-scheduler-canary"
	UrgentCanaryPriorityClass = CanaryPriorityClass + "-urgent"
	SchedulerPort             = 10259
)

// Config maps and secrets in the operand's namespace.
const (
	CAConfigMap             = "serviceaccount-ca"
	PolicyMirrorConfigMap   = "policy-configmap"
	RevisionStatusConfigMap = "revision-status"

	ServingCertSecret   = "serving-cert"
	RecoveryTokenSecret = "localhost-recovery-client-token"
	ClientCertSecret    = "kube-scheduler-client-cert-key"
)

// Objects that others write and the operator reads.
const (
	UserConfigMap = "kube-scheduler-config"
	ServerCA      = "kube-apiserver-server-ca"
)

// Paths inside the scheduler's pod.
const (
	ResourceDir = "/etc/kubernetes/static-pod-resources"
	// ManifestDir is on the node.
	ManifestDir = "/etc/kubernetes/manifests"
	CertDir     = "/etc/kubernetes/static-pod-certs"
	// HostCertDir lies under ResourceDir on the node.
	HostCertDir = "kube-scheduler-certs"

	ConfigDir      = ResourceDir + "/configmaps/" + bundle.ConfigConfigMap
	KubeconfigDir  = ResourceDir + "/configmaps/" + bundle.KubeconfigConfigMap
	CADir          = ResourceDir + "/configmaps/" + CAConfigMap
	ServingCertDir = ResourceDir + "/secrets/" + ServingCertSecret
	TokenDir       = ResourceDir + "/secrets/" + RecoveryTokenSecret
	ClientCertDir  = CertDir + "/secrets/" + ClientCertSecret
)

// MirrorPod returns the name of the mirror pod of a node's scheduler.
func MirrorPod(node string) string { return StaticPod + "-" + node }

// CurrentRevisions returns each node's current revision, from status.nodeStatuses.
func CurrentRevisions(status *operatorv1.StaticPodOperatorStatus) map[string]int32 {
	current := map[string]int32{}
	for _, node := range status.NodeStatuses {
		current[node.NodeName] = node.CurrentRevision
	}
	return current
}
