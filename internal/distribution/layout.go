// Package distribution describes where a distribution of Kubernetes keeps its scheduler.
// The distributions themselves are in internal/platform, which only wiring imports.
package distribution

import (
	"strings"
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
	// Overlays says that the scheduler's manifest is another tool's, which a Bundle only adds to,
	// and that SchedulerSettings is the only place for settings.
	Overlays bool

	// ControlPlaneLabel marks the nodes that run schedulers.
	ControlPlaneLabel string

	// Namespace holds the rehearsals and what the operator stores.
	Namespace string
	// SchedulerNamespace holds the schedulers' pods, which SchedulerSelector finds.
	SchedulerNamespace, SchedulerSelector string
	// StaticPod names the scheduler's pod, and Pod is its template.
	StaticPod, Pod string
	Command        []string
	LeaderElection settingsv1.LeaderElection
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
	// UserConfig is the config map in which administrators keep their configuration.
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

// Advise makes a message of the operator's own, which is written for oc, name the platform's client.
func (l *Layout) Advise(message string) string {
	return strings.ReplaceAll(message, "`oc ", "`"+l.Client+" ")
}

// ControlPlaneSelector finds the nodes that run schedulers. OpenShift's own controllers take no label with a value.
func (l *Layout) ControlPlaneSelector() string {
	if l.Overlays {
		return l.ControlPlaneLabel
	}
	return l.ControlPlaneLabel + "="
}
