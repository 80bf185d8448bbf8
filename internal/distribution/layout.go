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
	// Name is what --platform takes.
	Name string
	// Client is the command that administrators use, such as oc.
	Client string
	// Domain begins the names of the operator's labels and annotations.
	Domain string

	// ControlPlaneLabel marks the nodes that run schedulers, and ControlPlaneSelector finds them.
	ControlPlaneLabel, ControlPlaneSelector string

	// Namespace holds the rehearsals and what the operator stores.
	Namespace string
	// SchedulerNamespace holds the schedulers' pods, which SchedulerSelector finds.
	SchedulerNamespace, SchedulerSelector string
	// StaticPod names the scheduler's pod, and Pod is its template.
	StaticPod, Pod string
	Command        []string
	LeaderElection settingsv1.LeaderElection
	// LeaseAdvice says how else to change the lease's timings, where there is a way.
	LeaseAdvice string
	// RunsFilesOnNodes says that administrators also put configurations on nodes by hand.
	// Such a file must be valid even in the fields that the operator overrides.
	RunsFilesOnNodes bool
	// DefaultLogLevel applies when the settings have none. If it is empty, the node's own flag stays.
	DefaultLogLevel string
	// LongestFailover is set where the platform's own lease makes a failover take longer than usual.
	LongestFailover time.Duration
	// Neither of these lets a canary displace another pod. The urgent one goes ahead of the leader's queue.
	CanaryPriorityClass, UrgentCanaryPriorityClass string
	// PodAnnotations go on every pod that the operator creates.
	PodAnnotations map[string]string
	// PodsHaveLimits says that those pods set requests and limits, as a site's policies may demand.
	PodsHaveLimits bool
	// PullCheckAccount is a service account with no pull Secrets, which pulls as a static pod does.
	// It is "" where the rehearsals' own has none either.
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
	// Namespace is also the name of its Deployment.
	Namespace string
	// Selector is a label selector for its pods.
	Selector string
	Lease    string
	// Program is the command in its image.
	Program string
}

// Sources name, in messages, the objects that settings come from.
type Sources struct {
	Preset, Config, Operator, TLS string
	// Removal is the object on which the harm of deleting the Operator object is accepted, as `annotate` takes it.
	Removal string
	// ClearPolicy is the command that ends the Policy refusal.
	ClearPolicy string
}

// Files are paths inside the scheduler's pod.
type Files struct {
	Config, Kubeconfig          string
	CA, ClientCert, ServingCert Credential
}

// Credential is a config map or secret in the Layout's namespace, and the folder in which the scheduler finds it.
type Credential struct{ Name, Dir string }

// CAKey is the file in Files.CA.
const CAKey = "ca-bundle.crt"

// Recovery is the sidecars' way to the API server on their own node.
type Recovery struct{ Server, ServerName, TokenDir string }

// MirrorPod names the API server's view of a node's scheduler.
func (l *Layout) MirrorPod(node string) string { return l.StaticPod + "-" + node }

// Lease is the one that the schedulers compete for.
func (l *Layout) Lease() types.NamespacedName {
	return types.NamespacedName{Namespace: l.LeaderElection.ResourceNamespace, Name: l.LeaderElection.ResourceName}
}

// SuppliesCredentials reports whether the operator gives the scheduler its certificate and kubeconfig.
func (l *Layout) SuppliesCredentials() bool { return l.Files.ClientCert.Name != "" }

// HasUserConfig reports whether a configuration can be kept outside SchedulerSettings.
func (l *Layout) HasUserConfig() bool { return l.UserConfig.Name != "" }

// Any is for judging files with no platform in mind. It finds only what is a fault on every platform.
func Any(client string) *Layout {
	return &Layout{
		Client: client,
		Pod:    "{apiVersion: v1, kind: Pod, spec: {containers: [{name: kube-scheduler}]}}",
		// These two are Kubernetes' usual values, which some platform takes without a warning.
		LeaderElection: settingsv1.LeaderElection{LeaderElect: new(true)},
		Files:          Files{Config: "config.yaml", Kubeconfig: "/etc/kubernetes/scheduler.conf"},
		Sources:        Sources{Config: "configuration", Operator: settingsv1.Source},
	}
}
