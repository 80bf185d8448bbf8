package v1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// SchedulerSettings configures the cluster's kube-scheduler. There is one, named cluster.
// A change is checked and rehearsed, reaches one node first, and is rolled back if it fails.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=schedulersettings,singular=schedulersettings,scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'cluster'",message="the name must be cluster"
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Revision,type=integer,JSONPath=`.status.revision`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.schedulerVersion`
// +kubebuilder:printcolumn:name=Profiles,type=string,JSONPath=`.status.profiles`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Image,type=string,priority=1,JSONPath=`.spec.image`
// +kubebuilder:printcolumn:name=Detail,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type SchedulerSettings struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// The settings. On OpenShift, one that is also made in OpenShift's own objects is refused.
	Spec Spec `json:"spec"`
	// What the operator has made of the settings. Until it has seen them, observedGeneration is -1.
	// +kubebuilder:default={"observedGeneration":-1}
	Status Status `json:"status,omitzero"`
}

// Spec is what the administrator asks for.
type Spec struct {
	// The starting point for default-scheduler. LowNodeUtilization, the default, spreads pods,
	// HighNodeUtilization packs them, and NoScoring takes any node that fits.
	Preset PresetName `json:"preset,omitempty"`

	// A KubeSchedulerConfiguration, which is laid over the preset.
	Configuration *Configuration `json:"configuration,omitempty"`

	// The scheduler's flags, by their names without dashes. A value is a string or a list of strings.
	// Flags for the configuration file, kubeconfigs, the port, leader election and profiling are refused.
	// On OpenShift, setting any makes Upgradeable False.
	Arguments map[string]apiextensionsv1.JSON `json:"arguments,omitempty"`

	// How much the scheduler logs: -v=2, 4, 6 or 10. The default is Normal.
	// +kubebuilder:validation:Enum=Normal;Debug;Trace;TraceAll
	LogLevel string `json:"logLevel,omitempty"`

	// Another scheduler's image, such as that of scheduler-plugins, in place of the cluster's own.
	// It runs as root on every control-plane node. On OpenShift, it makes Upgradeable False.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	Image string `json:"image,omitempty"`

	// The program in that image, and any subcommand. Flags go under arguments.
	// The default is kube-scheduler, on the image's PATH.
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:MaxLength=256
	// +kubebuilder:validation:items:MinLength=1
	Command []string `json:"command,omitempty"`

	// A Secret whose keys the scheduler finds as files in /etc/kubernetes/static-pod-resources/secrets/files.
	// A change to its content is rehearsed and rolled out like any other.
	FilesSecret SecretReference `json:"filesSecret,omitzero"`

	// Lets a pod keep its room, and its nominated node, for 30 s of errors while it is being bound.
	// It needs kube-scheduler 1.30 or later, and no other extender or plugin that binds.
	KeepRoomAfterBindingError bool `json:"keepRoomAfterBindingError,omitempty"`

	// Any new text leads to a rollout, and gives settings that have failed another try.
	// +kubebuilder:validation:MaxLength=1024
	ForceRedeploymentReason string `json:"forceRedeploymentReason,omitempty"`

	// On kubeadm, lets these settings take the place of a --config that the nodes' manifests already have.
	ReplaceNodeConfiguration bool `json:"replaceNodeConfiguration,omitempty"`

	// While this is true, the operator changes no scheduler's settings: it rolls nothing out or back, and repairs
	// nothing. It goes on checking the settings, reporting, and renewing certificates.
	Suspend *bool `json:"suspend,omitempty"`
}

// IsSuspended reports whether Suspend is true.
func (s Spec) IsSuspended() bool { return s.Suspend != nil && *s.Suspend }

// SecretReference names a Secret in the namespace of the operator's revisions.
type SecretReference struct {
	// The Secret's name. On kubeadm, it is in the namespace kube-scheduler-operator.
	// On OpenShift, it is in the namespace openshift-kube-scheduler.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
}

// Status follows kstatus.
type Status struct {
	// The generation that this status is about.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Ready: this generation runs on every node. Reconciling: it is on its way there.
	// Stalled: it was refused or rolled back, or something must be repaired first.
	// Available and Degraded are about the schedulers, whatever they run, as is FailureHandlingFixesCarried.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// The last revision that every node has run.
	Revision int32 `json:"revision,omitempty"`
	// The Kubernetes version of that revision's scheduler.
	SchedulerVersion string `json:"schedulerVersion,omitempty"`
	// The names that pods can put in spec.schedulerName.
	Profiles []string `json:"profiles,omitempty"`

	// Each control-plane node's scheduler.
	// +listType=map
	// +listMapKey=name
	Nodes []Node `json:"nodes,omitempty"`
	// What was let through, but deserves a look.
	Warnings []string `json:"warnings,omitempty"`
}

// Node is one node's scheduler.
type Node struct {
	// The node's name.
	// +required
	Name string `json:"name"`
	// The revision that its scheduler has, or 0 if it has none.
	Revision int32 `json:"revision"`
	// Ready, Waiting, Installing, Starting, Proving, Plain, Drifted, Repairing, Crashing, NotReady, Missing
	// or NodeNotReady.
	State string `json:"state"`
	// Whether it is the one that binds pods.
	Leader bool `json:"leader"`
	// Why it does not get the latest revision, or a repair, just now.
	WaitingFor string `json:"waitingFor,omitempty"`
}
