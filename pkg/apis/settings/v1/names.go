package v1

import "k8s.io/apimachinery/pkg/runtime/schema"

// The object's names.
const (
	Group      = "kubescheduler.kubescheduleroperator.github.io"
	APIVersion = Group + "/v1"
	Kind       = "SchedulerSettings"
	Name       = "cluster"
	// CRD is the name of the CustomResourceDefinition.
	CRD = "schedulersettings." + Group
	// Source names the object in messages, in a form that `oc get` takes.
	Source = "schedulersettings/" + Name
)

// Resource is the group, version and resource of SchedulerSettings.
var Resource = schema.GroupVersionResource{Group: Group, Version: "v1", Resource: "schedulersettings"}

// The types of the conditions.
const (
	Ready        = "Ready"
	Reconciling  = "Reconciling"
	Stalled      = "Stalled"
	Available    = "Available"
	Degraded     = "Degraded"
	FixesCarried = "FailureHandlingFixesCarried"
)

// TextAnnotation holds the file that `apply` was given, since the API server keeps no comments.
const TextAnnotation = Group + "/as-written"
