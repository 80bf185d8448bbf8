// Package distribution describes where a distribution of Kubernetes keeps its scheduler.
// The distributions themselves are in internal/platform, which only wiring imports.
package distribution

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Layout is the names and paths that a platform fixes.
type Layout struct {
	// Name is the value of --platform that selects this Layout.
	Name string
	// Client is the command that administrators use, such as oc.
	Client string
	// Domain is the prefix of the operator's label and annotation keys.
	Domain string

	// ControlPlaneLabel marks the nodes that run schedulers, and ControlPlaneSelector finds them.
	ControlPlaneLabel, ControlPlaneSelector string

	// Namespace holds the rehearsals' pods and the objects that the operator stores.
	Namespace string
	// SchedulerNamespace holds the schedulers' pods, which SchedulerSelector finds.
	SchedulerNamespace, SchedulerSelector string
	// StaticPod is the name of the scheduler's static pod, and Pod is the template of its manifest.
	StaticPod, Pod string
	Command        []string
	LeaderElection settingsv1.LeaderElection
	// LeaseAdvice tells users where to change the lease's timings instead of in the configuration. It may be "".
	LeaseAdvice string
	// RunsFilesOnNodes says that administrators also put configurations on nodes by hand.
	// Such a file must be valid even in the fields that the operator overrides.
	RunsFilesOnNodes bool
	// DefaultLogLevel applies when the settings have no log level. If it is empty, the node's own flag is kept.
	DefaultLogLevel string
	// LongestFailover is set where the platform's own lease makes a failover take longer than usual.
	LongestFailover time.Duration
	// These priority classes never preempt. The urgent one puts a canary at the front of the leader's queue.
	CanaryPriorityClass, UrgentCanaryPriorityClass string
	// PodAnnotations go on every pod that the operator creates.
	PodAnnotations map[string]string
	// PodsHaveLimits says that the operator's short-lived pods set requests and limits, which policies may require.
	PodsHaveLimits bool
	// PullCheckAccount is a service account without pull Secrets, so its pods pull images as a static pod does.
	// It is "" where the rehearsals' service account has none either.
	PullCheckAccount string

	Operator Operator
	// UserConfig is the config map in which administrators may keep their configuration, where there is one.
	UserConfig types.NamespacedName
	Sources    Sources
	Files      Files
	Recovery   Recovery
}

// Operator says where the operator itself runs.
type Operator struct {
	// Namespace is the operator's namespace, and also the name of its Deployment.
	Namespace string
	// Selector is a label selector for the operator's pods.
	Selector string
	Lease    string
	// Program is the command that runs the operator in its image.
	Program string
}

// Sources name, in messages, the objects that settings come from.
type Sources struct {
	Preset, Config, Operator, TLS string
	// Removal is the object to annotate, as arguments of `annotate`, to accept the harm of deleting the settings.
	Removal string
	// ClearPolicy is the command that clears spec.policy, which the operator refuses.
	ClearPolicy string
}

// Files are paths inside the scheduler's pod.
type Files struct {
	Config, Kubeconfig          string
	CA, ClientCert, ServingCert Credential
}

// Credential is a config map or secret in the Layout's namespace, and the folder in which the scheduler finds it.
type Credential struct{ Name, Dir string }

// CAKey is the key of the CA bundle in Files.CA.
const CAKey = "ca-bundle.crt"

// Recovery says how the scheduler's sidecars reach the API server on their own node.
type Recovery struct{ Server, ServerName, TokenDir string }

// MirrorPod returns the name of the scheduler's mirror pod on a node.
func (l *Layout) MirrorPod(node string) string { return l.StaticPod + "-" + node }

// Lease returns the name of the schedulers' leader election lease.
func (l *Layout) Lease() types.NamespacedName {
	return types.NamespacedName{Namespace: l.LeaderElection.ResourceNamespace, Name: l.LeaderElection.ResourceName}
}

// SuppliesCredentials reports whether the operator gives the scheduler its certificate and kubeconfig.
func (l *Layout) SuppliesCredentials() bool { return l.Files.ClientCert.Name != "" }

// HasUserConfig reports whether a configuration can be kept outside SchedulerSettings.
func (l *Layout) HasUserConfig() bool { return l.UserConfig.Name != "" }

// Any returns a Layout for checking files without a platform. With it, only faults on every platform are reported.
func Any(client string) *Layout {
	return &Layout{
		Client: client,
		Pod:    "{apiVersion: v1, kind: Pod, spec: {containers: [{name: kube-scheduler}]}}",
		// These are Kubernetes' usual values, so that a file which sets them gets no warning.
		LeaderElection: settingsv1.LeaderElection{LeaderElect: new(true)},
		Files:          Files{Config: "config.yaml", Kubeconfig: "/etc/kubernetes/scheduler.conf"},
		Sources:        Sources{Config: "configuration", Operator: settingsv1.Source},
	}
}
