// Package openshift holds the names and paths that OpenShift fixes for the scheduler and its operator.
package openshift

import "fmt"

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
	RevisionLabel   = "revision"
	SchedulerPort   = 10259
)

// Config maps and secrets in the operand's namespace.
const (
	PodConfigMap              = "kube-scheduler-pod"
	ConfigConfigMap           = "config"
	KubeconfigConfigMap       = "scheduler-kubeconfig"
	SyncerKubeconfigConfigMap = "kube-scheduler-cert-syncer-kubeconfig"
	CAConfigMap               = "serviceaccount-ca"
	PolicyMirrorConfigMap     = "policy-configmap"
	RevisionStatusConfigMap   = "revision-status"

	ServingCertSecret   = "serving-cert"
	RecoveryTokenSecret = "localhost-recovery-client-token"
	ClientCertSecret    = "kube-scheduler-client-cert-key"
)

// Objects that others write and the operator reads.
const (
	UserConfigMap = "kube-scheduler-config"
	ServerCA      = "kube-apiserver-server-ca"
)

// Data keys.
const (
	PodKey        = "pod.yaml"
	ConfigKey     = "config.yaml"
	KubeconfigKey = "kubeconfig"
	CAKey         = "ca-bundle.crt"
	PolicyKey     = "policy.cfg"
)

// Paths inside the scheduler's pod.
const (
	ResourceDir = "/etc/kubernetes/static-pod-resources"
	CertDir     = "/etc/kubernetes/static-pod-certs"
	// HostCertDir lies under ResourceDir on the node.
	HostCertDir = "kube-scheduler-certs"

	ConfigDir      = ResourceDir + "/configmaps/" + ConfigConfigMap
	KubeconfigDir  = ResourceDir + "/configmaps/" + KubeconfigConfigMap
	CADir          = ResourceDir + "/configmaps/" + CAConfigMap
	ServingCertDir = ResourceDir + "/secrets/" + ServingCertSecret
	TokenDir       = ResourceDir + "/secrets/" + RecoveryTokenSecret
	ClientCertDir  = CertDir + "/secrets/" + ClientCertSecret
)

// SchedulerCommand starts the scheduler inside its image.
func SchedulerCommand() []string { return []string{"hyperkube", "kube-scheduler"} }

// Revisioned names one revision's copy of a config map or secret.
func Revisioned(name string, revision int32) string { return fmt.Sprintf("%s-%d", name, revision) }

// MirrorPod names the API server's view of a node's scheduler.
func MirrorPod(node string) string { return StaticPod + "-" + node }
