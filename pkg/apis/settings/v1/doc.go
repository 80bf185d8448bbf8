// Package v1 is the API of SchedulerSettings. `make generate` writes its CRD from these types,
// and their comments are what `oc explain` prints.
//
// +groupName=kubescheduler.kubescheduleroperator.github.io
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package v1
