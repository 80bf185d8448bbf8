package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// SchedulerSettingsList is what a client gets when it lists the objects.
//
// +kubebuilder:object:root=true
type SchedulerSettingsList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []SchedulerSettings `json:"items"`
}

// AddToScheme lets a client, such as controller-runtime's, read and write the objects.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(Resource.GroupVersion(), &SchedulerSettings{}, &SchedulerSettingsList{})
	metav1.AddToGroupVersion(scheme, Resource.GroupVersion())
	return nil
}
