package takeover

import (
	"context"
	"fmt"

	operatorv1 "github.com/openshift/api/operator/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/utils/ptr"
)

var definitionName = "kubeschedulers." + operatorv1.GroupName

// CheckRelease returns an error if the cluster is too old for the operator to write to. Several controllers apply their
// own entries of KubeScheduler's status lists. If the CRD makes those lists atomic, each erases the others'.
func CheckRelease(ctx context.Context, client dynamic.Interface) error {
	definitions := client.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
	stored, err := definitions.Get(ctx, definitionName, metav1.GetOptions{})
	if err != nil {
		return fmt.Errorf("cannot tell whether this release of OpenShift is new enough: %w", err)
	}
	var definition apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &definition); err != nil {
		return err
	}

	for _, version := range definition.Spec.Versions {
		if version.Name != operatorv1.GroupVersion.Version {
			continue
		}
		status := version.Schema.OpenAPIV3Schema.Properties["status"]
		for _, list := range []string{"nodeStatuses", "conditions"} {
			if ptr.Deref(status.Properties[list].XListType, "") != "map" {
				return fmt.Errorf("this release of OpenShift is too old: %s does not merge the entries of status.%s; "+
					"go back to the stock operator, and update the cluster first", definitionName, list)
			}
		}
	}
	return nil
}
