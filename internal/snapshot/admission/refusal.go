package admission

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/component-helpers/resource"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Refusal returns a sentence on why a LimitRange, or a missing PriorityClass, keeps a pod from being created.
// The pod must have been through SetDefaults.
func Refusal(cluster *snapshot.Snapshot, pod *corev1.Pod) (reason string, isRefused bool) {
	// Every cluster has the system's classes, so a snapshot with no class at all does not tell.
	knowsClasses := len(snapshot.Rules[*schedulingv1.PriorityClass](cluster, "")) > 0
	if name := pod.Spec.PriorityClassName; knowsClasses && name != "" && pod.Spec.Priority == nil {
		return fmt.Sprintf("The PriorityClass %s does not exist.", name), true
	}
	for _, limitRange := range snapshot.Rules[*corev1.LimitRange](cluster, pod.Namespace) {
		for _, item := range limitRange.Spec.Limits {
			for _, resources := range resourcesBoundedBy(item, pod) {
				if bound, isBroken := brokenBound(item, resources); isBroken {
					name := snapshot.Key(limitRange)
					return fmt.Sprintf("The LimitRange %s allows a %s %s.", name, item.Type, bound), true
				}
			}
		}
	}
	return "", false
}

func resourcesBoundedBy(item corev1.LimitRangeItem, pod *corev1.Pod) (bounded []corev1.ResourceRequirements) {
	switch item.Type {
	case corev1.LimitTypeContainer:
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			bounded = append(bounded, container.Resources)
		}
	case corev1.LimitTypePod:
		options := resource.PodResourcesOptions{ExcludeOverhead: true}
		bounded = append(bounded, corev1.ResourceRequirements{
			Requests: resource.PodRequests(pod, options),
			Limits:   resource.PodLimits(pod, options),
		})
	default:
	}
	return bounded
}

// brokenBound describes the first maximum or minimum that the resources do not keep, as in "at most 4 cpu".
func brokenBound(item corev1.LimitRangeItem, resources corev1.ResourceRequirements) (bound string, isBroken bool) {
	for _, name := range slices.Sorted(maps.Keys(item.Max)) {
		most := item.Max[name]
		if most.Cmp(resources.Requests[name]) < 0 || most.Cmp(resources.Limits[name]) < 0 {
			return fmt.Sprintf("at most %s %s", &most, name), true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(item.Min)) {
		if least := item.Min[name]; least.Cmp(resources.Requests[name]) > 0 {
			return fmt.Sprintf("no less than %s %s", &least, name), true
		}
	}
	return "", false
}
