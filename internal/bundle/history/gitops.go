package history

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// tools are known by a field manager, or by a label or an annotation. Helm is last, since the others may drive it.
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

// ManagedBy names the tool that keeps an object as a repository has it, or returns "".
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
