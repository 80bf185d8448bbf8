package admission

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelpers "k8s.io/component-helpers/resource"
	"k8s.io/component-helpers/storage/volume"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Usage is what a pod and its new claims count for in a quota, under every name that a quota may use.
func Usage(quota *corev1.ResourceQuota, pod *corev1.Pod, claims []*corev1.PersistentVolumeClaim) corev1.ResourceList {
	usage := corev1.ResourceList{}
	if Covers(quota, pod) {
		addPod(usage, pod)
	}
	if len(scopesOf(quota)) == 0 {
		for _, claim := range claims {
			addClaim(usage, claim)
		}
	}
	return usage
}

// Used is a quota's status. For a quota that has none, as in a manifest, it is what the snapshot's pods and claims use.
func Used(quota *corev1.ResourceQuota, cluster *snapshot.Snapshot) corev1.ResourceList {
	if len(quota.Status.Used) > 0 {
		return quota.Status.Used
	}
	used := corev1.ResourceList{}
	for _, pod := range cluster.Pods {
		if pod.Namespace == quota.Namespace && Covers(quota, pod) {
			addPod(used, pod)
		}
	}
	for _, claim := range snapshot.Index[*corev1.PersistentVolumeClaim](cluster) {
		if claim.Namespace == quota.Namespace {
			addClaim(used, claim)
		}
	}
	return used
}

func add(usage corev1.ResourceList, amount resource.Quantity, names ...corev1.ResourceName) {
	for _, name := range names {
		total := usage[name].DeepCopy()
		total.Add(amount)
		usage[name] = total
	}
}

func addPod(usage corev1.ResourceList, pod *corev1.Pod) {
	add(usage, resource.MustParse("1"), corev1.ResourcePods, "count/pods")
	for name, amount := range resourcehelpers.PodRequests(pod, resourcehelpers.PodResourcesOptions{}) {
		add(usage, amount, name, corev1.DefaultResourceRequestsPrefix+name)
	}
	for name, amount := range resourcehelpers.PodLimits(pod, resourcehelpers.PodResourcesOptions{}) {
		add(usage, amount, "limits."+name)
	}
}

func addClaim(usage corev1.ResourceList, claim *corev1.PersistentVolumeClaim) {
	ofClass := corev1.ResourceName(volume.GetPersistentVolumeClaimClass(claim) + ".storageclass.storage.k8s.io/")
	const claims = corev1.ResourcePersistentVolumeClaims
	add(usage, resource.MustParse("1"), claims, "count/"+claims, ofClass+claims)
	add(usage, *claim.Spec.Resources.Requests.Storage(), corev1.ResourceRequestsStorage,
		ofClass+corev1.ResourceRequestsStorage)
}

// LacksValueFor reports whether a quota on CPU or memory refuses a pod, because some container does not set that.
func LacksValueFor(quota *corev1.ResourceQuota, name corev1.ResourceName, pod *corev1.Pod) bool {
	plain, isLimit := strings.CutPrefix(string(name), "limits.")
	wanted := corev1.ResourceName(strings.TrimPrefix(plain, corev1.DefaultResourceRequestsPrefix))
	isDemanded := wanted == corev1.ResourceCPU || wanted == corev1.ResourceMemory
	if !isDemanded || !Covers(quota, pod) || pod.Spec.Resources != nil {
		return false
	}
	containers := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	return slices.ContainsFunc(containers, func(c corev1.Container) bool {
		values := c.Resources.Requests
		if isLimit {
			values = c.Resources.Limits
		}
		_, isSet := values[wanted]
		return !isSet
	})
}

func scopesOf(quota *corev1.ResourceQuota) (scopes []corev1.ScopedResourceSelectorRequirement) {
	for _, name := range quota.Spec.Scopes {
		exists := corev1.ScopedResourceSelectorRequirement{ScopeName: name, Operator: corev1.ScopeSelectorOpExists}
		scopes = append(scopes, exists)
	}
	if selector := quota.Spec.ScopeSelector; selector != nil {
		scopes = append(scopes, selector.MatchExpressions...)
	}
	return scopes
}

// Covers reports whether a pod is in all of a quota's scopes.
func Covers(quota *corev1.ResourceQuota, pod *corev1.Pod) bool {
	return !slices.ContainsFunc(scopesOf(quota), func(scope corev1.ScopedResourceSelectorRequirement) bool {
		return !isInScope(scope, pod)
	})
}

func isInScope(scope corev1.ScopedResourceSelectorRequirement, pod *corev1.Pod) bool {
	switch scope.ScopeName {
	case corev1.ResourceQuotaScopeTerminating:
		return pod.Spec.ActiveDeadlineSeconds != nil
	case corev1.ResourceQuotaScopeNotTerminating:
		return pod.Spec.ActiveDeadlineSeconds == nil
	case corev1.ResourceQuotaScopeBestEffort:
		return isBestEffort(pod)
	case corev1.ResourceQuotaScopeNotBestEffort:
		return !isBestEffort(pod)
	case corev1.ResourceQuotaScopePriorityClass:
		class := pod.Spec.PriorityClassName
		return map[corev1.ScopeSelectorOperator]bool{
			corev1.ScopeSelectorOpIn:           slices.Contains(scope.Values, class),
			corev1.ScopeSelectorOpNotIn:        !slices.Contains(scope.Values, class),
			corev1.ScopeSelectorOpExists:       class != "",
			corev1.ScopeSelectorOpDoesNotExist: class == "",
		}[scope.Operator]
	default:
		return false
	}
}

func isBestEffort(pod *corev1.Pod) bool {
	requests := resourcehelpers.PodRequests(pod, resourcehelpers.PodResourcesOptions{ExcludeOverhead: true})
	return requests.Cpu().IsZero() && requests.Memory().IsZero()
}
