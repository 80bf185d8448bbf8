package v1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These types mirror KubeSchedulerConfiguration v1, with every field optional. The upstream types
// write empty fields, and a scheduler exits on an empty field that is newer than itself.

// Configuration is a KubeSchedulerConfiguration.
type Configuration struct {
	// The format's version, which SchedulerSettings may leave out.
	// +kubebuilder:validation:Enum="kubescheduler.config.k8s.io/v1"
	APIVersion string `json:"apiVersion,omitempty"`
	// The format's name, which SchedulerSettings may leave out.
	// +kubebuilder:validation:Enum=KubeSchedulerConfiguration
	Kind string `json:"kind,omitempty"`

	// How many nodes are examined at once for one pod. The default is 16.
	// +kubebuilder:validation:Minimum=1
	Parallelism *int32 `json:"parallelism,omitempty"`
	// The share of nodes that must fit a pod before the search stops. At 0 it shrinks as the cluster grows.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	PercentageOfNodesToScore *int32 `json:"percentageOfNodesToScore,omitempty"`
	// How long a pod waits after its first failure. The default is 1.
	// +kubebuilder:validation:Minimum=1
	PodInitialBackoffSeconds *int64 `json:"podInitialBackoffSeconds,omitempty"`
	// How long a pod waits at most between attempts. The default is 10.
	// +kubebuilder:validation:Minimum=1
	PodMaxBackoffSeconds *int64 `json:"podMaxBackoffSeconds,omitempty"`
	// How the scheduler talks to the API server.
	ClientConnection ClientConnection `json:"clientConnection,omitzero"`

	// Each profile serves the pods that name it. The operator adds default-scheduler if it is missing.
	// +kubebuilder:validation:MaxItems=64
	Profiles []Profile `json:"profiles,omitempty"`
	// Web services that take part in scheduling, for every profile.
	Extenders []Extender `json:"extenders,omitempty"`

	// The operator owns this, and overrides it with a warning.
	LeaderElection LeaderElection `json:"leaderElection,omitzero"`
	// The operator keeps this off.
	EnableProfiling *bool `json:"enableProfiling,omitempty"`
	// The operator keeps this off.
	EnableContentionProfiling *bool `json:"enableContentionProfiling,omitempty"`
	// The operator keeps this off, because a standby with empty caches never gets ready.
	DelayCacheUntilActive bool `json:"delayCacheUntilActive,omitempty"`
}

// LeaderElection decides which of the schedulers binds pods.
type LeaderElection struct {
	// Whether there is an election.
	LeaderElect *bool `json:"leaderElect,omitempty"`
	// How long standbys wait for a silent leader.
	LeaseDuration metav1.Duration `json:"leaseDuration,omitzero"`
	// How long a leader tries to renew its lease.
	RenewDeadline metav1.Duration `json:"renewDeadline,omitzero"`
	// The time between attempts to take or renew the lease.
	RetryPeriod metav1.Duration `json:"retryPeriod,omitzero"`
	// The kind of object that is the lock.
	ResourceLock string `json:"resourceLock,omitempty"`
	// The lease's name.
	ResourceName string `json:"resourceName,omitempty"`
	// The lease's namespace.
	ResourceNamespace string `json:"resourceNamespace,omitempty"`
}

// ClientConnection is how the scheduler talks to the API server.
type ClientConnection struct {
	// The operator owns this, and overrides it with a warning.
	Kubeconfig string `json:"kubeconfig,omitempty"`
	// The Accept header of the scheduler's requests.
	AcceptContentTypes string `json:"acceptContentTypes,omitempty"`
	// The encoding of what the scheduler sends.
	ContentType string `json:"contentType,omitempty"`
	// Requests a second, of which each binding takes one. The default is 50.
	QPS float32 `json:"qps,omitempty"`
	// Requests that may be made at once, beyond qps. The default is 100.
	// +kubebuilder:validation:Minimum=0
	Burst int32 `json:"burst,omitempty"`
}

// Profile serves the pods that name it in spec.schedulerName.
type Profile struct {
	// What pods put in spec.schedulerName. A lone profile without one is default-scheduler.
	SchedulerName string `json:"schedulerName,omitempty"`
	// Replaces the configuration's own percentageOfNodesToScore for this profile.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	PercentageOfNodesToScore *int32 `json:"percentageOfNodesToScore,omitempty"`
	// Changes to the default plugins, by extension point: multiPoint for all that a plugin has, or preEnqueue,
	// queueSort, preFilter, filter, postFilter, preScore, score, reserve, permit, preBind, bind or postBind.
	Plugins Plugins `json:"plugins,omitempty"`
	// The plugins' arguments.
	PluginConfig []PluginConfig `json:"pluginConfig,omitempty"`
}

// Plugins maps an extension point to its plugins.
type Plugins map[string]PluginSet

// PluginSet changes the plugins of one extension point.
type PluginSet struct {
	// Plugins that run after the default ones, in this order.
	Enabled PluginList `json:"enabled,omitempty"`
	// Default plugins that do not run. The name "*" stands for all.
	Disabled PluginList `json:"disabled,omitempty"`
}

// PluginList has plugins in the order in which they run.
type PluginList []Plugin

// Plugin is an entry of a PluginSet.
type Plugin struct {
	// The plugin's name, such as NodeResourcesFit.
	// +required
	Name string `json:"name"`
	// What the plugin's score is multiplied by. It counts under score and multiPoint.
	// +kubebuilder:validation:Minimum=0
	Weight *int32 `json:"weight,omitempty"`
}

// PluginConfig holds one plugin's arguments.
type PluginConfig struct {
	// The plugin's name.
	// +required
	Name string `json:"name"`
	// The fields depend on the plugin. Those of built-in plugins are checked at admission.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Args json.RawMessage `json:"args,omitempty"`
}

// Extender is a web service that takes part in scheduling.
type Extender struct {
	// The address that the verbs are appended to. The scheduler uses its node's network and DNS.
	// It must have no user, password or query.
	// +required
	// +kubebuilder:validation:Pattern=`^(?i)https?://`
	URLPrefix string `json:"urlPrefix"`
	// The path of the call that rules nodes out.
	FilterVerb string `json:"filterVerb,omitempty"`
	// The path of the call that has a say in preemption.
	PreemptVerb string `json:"preemptVerb,omitempty"`
	// The path of the call that scores nodes.
	PrioritizeVerb string `json:"prioritizeVerb,omitempty"`
	// What its scores are multiplied by. It must be above 0 with a prioritizeVerb.
	// +kubebuilder:validation:Minimum=0
	Weight int64 `json:"weight,omitempty"`
	// The path of the call that binds pods in the scheduler's place. Only one extender may have it.
	BindVerb string `json:"bindVerb,omitempty"`

	// With no CA in tlsConfig this would verify no certificate, so it then needs tlsConfig.insecure.
	EnableHTTPS bool `json:"enableHTTPS,omitempty"`
	// Certificates for an https address.
	TLSConfig *ExtenderTLS `json:"tlsConfig,omitempty"`
	// How long a call may take, such as 30s. The default is 5s.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))+)$`
	HTTPTimeout metav1.Duration `json:"httpTimeout,omitzero"`
	// Sends the names of nodes, not whole nodes.
	NodeCacheCapable bool `json:"nodeCacheCapable,omitempty"`
	// Limits the calls to pods that ask for one of these resources. Without it, every pod depends on the extender.
	ManagedResources []ManagedResource `json:"managedResources,omitempty"`
	// Lets scheduling go on when the extender fails.
	Ignorable bool `json:"ignorable,omitempty"`
}

// ManagedResource is an extended resource that an Extender looks after.
type ManagedResource struct {
	// The resource's name, such as example.com/licence.
	// +required
	Name string `json:"name"`
	// Leaves it to the extender to decide whether a node has enough.
	IgnoredByScheduler bool `json:"ignoredByScheduler,omitempty"`
}

// ExtenderTLS secures the calls to an Extender.
type ExtenderTLS struct {
	// Accepts any certificate from the extender.
	Insecure bool `json:"insecure,omitempty"`
	// The name to expect in the extender's certificate, in place of the address's.
	ServerName string `json:"serverName,omitempty"`

	// The path of the scheduler's client certificate, as filesSecret provides it.
	CertFile string `json:"certFile,omitempty"`
	// The path of that certificate's key, as filesSecret provides it.
	KeyFile string `json:"keyFile,omitempty"`
	// The path of the authorities to trust, as filesSecret provides it.
	CAFile string `json:"caFile,omitempty"`

	// The client certificate, as PEM in base64.
	CertData []byte `json:"certData,omitempty"`
	// Refused, since a key here would be copied into config maps. Use keyFile.
	KeyData []byte `json:"keyData,omitempty"`
	// The authorities to trust, as PEM in base64.
	CAData []byte `json:"caData,omitempty"`
}
