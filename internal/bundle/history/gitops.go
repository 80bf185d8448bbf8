package history

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// tools lists the deployment tools, each with the field managers, labels and annotations that identify it.
// Helm is last, since Argo CD and Flux may run it.
var tools = []struct {
	name            string
	managers, marks []string
}{
	{
		"Argo CD",
		[]string{"argocd-controller", "argocd-application-controller"},
		[]string{"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance"},
	},
	{
		"Flux",
		[]string{"kustomize-controller", "helm-controller"},
		[]string{"kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name"},
	},
	{"Helm", nil, []string{"meta.helm.sh/release-name"}},
}

// ManagedBy returns the name of the tool, such as Argo CD or Helm, that manages an object, or "".
func ManagedBy(object metav1.Object) string {
	for _, tool := range tools {
		isManager := func(entry metav1.ManagedFieldsEntry) bool { return slices.Contains(tool.managers, entry.Manager) }
		isSet := func(mark string) bool { return cmp.Or(object.GetLabels()[mark], object.GetAnnotations()[mark]) != "" }

		if slices.ContainsFunc(object.GetManagedFields(), isManager) || slices.ContainsFunc(tool.marks, isSet) {
			return tool.name
		}
	}
	return object.GetLabels()["app.kubernetes.io/managed-by"]
}
