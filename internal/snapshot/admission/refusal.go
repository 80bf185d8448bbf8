package admission

import (
	"fmt"
	"maps"
	"slices"
	"strings"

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
					subject := strings.ToLower(string(item.Type))
					return fmt.Sprintf("The LimitRange %s allows %s for each %s.", name, bound, subject), true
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

// brokenBound describes the first bound that the resources do not keep, as in "at most 4 cpu".
func brokenBound(item corev1.LimitRangeItem, resources corev1.ResourceRequirements) (bound string, isBroken bool) {
	for _, name := range slices.Sorted(maps.Keys(item.Max)) {
		most := item.Max[name]
		limit, hasLimit := resources.Limits[name]
		if !hasLimit {
			return fmt.Sprintf("no unlimited %s", name), true
		}
		if most.Cmp(resources.Requests[name]) < 0 || most.Cmp(limit) < 0 {
			return fmt.Sprintf("at most %s %s", &most, name), true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(item.Min)) {
		if least := item.Min[name]; least.Cmp(resources.Requests[name]) > 0 {
			return fmt.Sprintf("no less than %s %s", &least, name), true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(item.Default)) {
		if limit := resources.Limits[name]; limit.Cmp(resources.Requests[name]) < 0 {
			return fmt.Sprintf("no request above its default limit of %s %s", &limit, name), true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(item.MaxLimitRequestRatio)) {
		ratio := item.MaxLimitRequestRatio[name]
		limit := resources.Limits[name]
		request := resources.Requests[name]
		isAbove := float64(limit.MilliValue()) > ratio.AsApproximateFloat64()*float64(request.MilliValue())
		if limit.IsZero() || isAbove {
			return fmt.Sprintf("only a %s limit of at most %s times the request", name, &ratio), true
		}
	}
	return "", false
}
