// Package admission does to a new pod what the API server's own admission plugins would, by a snapshot's rules.
// It knows no webhook and no policy.
package admission

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// SetDefaults applies the LimitRanges, the RuntimeClass and the PriorityClass to a trimmed pod that is not shared.
func SetDefaults(cluster *snapshot.Snapshot, pod *corev1.Pod) {
	for _, limitRange := range snapshot.Rules[*corev1.LimitRange](cluster, pod.Namespace) {
		for _, item := range limitRange.Spec.Limits {
			if item.Type == corev1.LimitTypeContainer {
				setResources(pod.Spec.InitContainers, item)
				setResources(pod.Spec.Containers, item)
			}
		}
	}
	for _, class := range snapshot.Rules[*nodev1.RuntimeClass](cluster, "") {
		if name := pod.Spec.RuntimeClassName; name != nil && *name == class.Name {
			setRuntimeClass(&pod.Spec, class)
		}
	}
	for _, class := range snapshot.Rules[*schedulingv1.PriorityClass](cluster, "") {
		isDefault := pod.Spec.PriorityClassName == "" && class.GlobalDefault
		if pod.Spec.Priority == nil && (isDefault || pod.Spec.PriorityClassName == class.Name) {
			pod.Spec.PriorityClassName = class.Name
			pod.Spec.Priority = &class.Value
			pod.Spec.PreemptionPolicy = class.PreemptionPolicy
		}
	}
}

// setResources also derives the defaults that an API server would have added to a LimitRange from a manifest.
func setResources(containers []corev1.Container, item corev1.LimitRangeItem) {
	limits := merged(item.Max, item.Default)
	requests := merged(item.Min, limits, item.DefaultRequest)
	for i := range containers {
		resources := &containers[i].Resources
		resources.Limits = merged(limits, resources.Limits)
		resources.Requests = merged(requests, resources.Requests)
	}
}

// merged lets a later list's amounts take the place of an earlier one's.
func merged(lists ...corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	for _, list := range lists {
		maps.Copy(all, list)
	}
	return all
}

func setRuntimeClass(spec *corev1.PodSpec, class *nodev1.RuntimeClass) {
	if class.Overhead != nil {
		spec.Overhead = class.Overhead.PodFixed
	}
	if class.Scheduling != nil {
		spec.NodeSelector = labels.Merge(spec.NodeSelector, class.Scheduling.NodeSelector)
		spec.Tolerations = slices.Concat(spec.Tolerations, class.Scheduling.Tolerations)
	}
}
