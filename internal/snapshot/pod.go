package snapshot

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/storage/ephemeral"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// pinnedAnnotation marks a pod that was created with a nodeName. Only managedFields show that, and Trim drops them.
const pinnedAnnotation = settingsv1.Group + "/pinned"

// pinnedByController is its value where the controller would give a replacement the same nodeName.
const pinnedByController = "controller"

// Workload names what a pod belongs to, such as "Deployment default/web".
func Workload(pod *corev1.Pod) string {
	owner := metav1.GetControllerOfNoCopy(pod)
	if IsBare(pod) || IsStatic(pod) {
		return "Pod " + Key(pod)
	}

	hash := pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	deployment, endsInHash := strings.CutSuffix(owner.Name, "-"+hash)
	if owner.Kind == "ReplicaSet" && endsInHash {
		return "Deployment " + KeyOf(pod.Namespace, deployment)
	}
	return owner.Kind + " " + KeyOf(pod.Namespace, owner.Name)
}

// ByWorkload groups pods by their Workload.
func ByWorkload(pods []*corev1.Pod) map[string][]*corev1.Pod {
	grouped := map[string][]*corev1.Pod{}
	for _, pod := range pods {
		name := Workload(pod)
		grouped[name] = append(grouped[name], pod)
	}
	return grouped
}

// IsStatic reports whether a pod comes from a file on its node.
func IsStatic(pod *corev1.Pod) bool {
	return metav1.HasAnnotation(pod.ObjectMeta, corev1.MirrorPodAnnotationKey) || isOwnedBy(pod, "Node")
}

// IsBare reports whether no controller would create a pod again.
// That includes the operator's own short-lived pods, whose controller reference names a ConfigMap.
func IsBare(pod *corev1.Pod) bool {
	return metav1.GetControllerOfNoCopy(pod) == nil || isOwnedBy(pod, "ConfigMap")
}

// IsDaemon reports whether a pod belongs to a DaemonSet.
func IsDaemon(pod *corev1.Pod) bool { return isOwnedBy(pod, "DaemonSet") }

// BelongsToNode reports whether a pod is static or a DaemonSet's, and so has no other node to go to.
func BelongsToNode(pod *corev1.Pod) bool { return IsStatic(pod) || IsDaemon(pod) }

// systemPriority is the value of system-cluster-critical, the lower of the two system priority classes.
const systemPriority = 2_000_000_000

// IsSystemCritical reports whether the cluster itself depends on a pod.
func IsSystemCritical(pod *corev1.Pod) bool {
	return corev1helpers.PodPriority(pod) >= systemPriority || strings.HasPrefix(pod.Spec.PriorityClassName, "system-")
}

// IsPinned reports whether a trimmed pod was created with a nodeName, so that no scheduler placed it.
func IsPinned(pod *corev1.Pod) bool { return metav1.HasAnnotation(pod.ObjectMeta, pinnedAnnotation) }

// IsPinnedByController reports whether a pod's controller set its nodeName, and so would set it on a replacement too.
func IsPinnedByController(pod *corev1.Pod) bool {
	if pod.Annotations[pinnedAnnotation] == pinnedByController {
		return true
	}
	controller := metav1.GetControllerOfNoCopy(pod)
	isCustom := controller != nil && strings.Contains(controller.APIVersion, ".")
	return slices.ContainsFunc(pod.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		// The field manager name of a custom controller is unknown, so any manager counts.
		return (isCustom || entry.Manager == "kube-controller-manager") && namesTheNode(entry)
	})
}

// RequiredAntiAffinity returns the terms that keep other pods away from this one.
func RequiredAntiAffinity(pod *corev1.Pod) []corev1.PodAffinityTerm {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

func isOwnedBy(pod *corev1.Pod, kind string) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && owner.Kind == kind
}

func hasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// IsReady reports whether a trimmed pod counts as healthy for a disruption budget.
func IsReady(pod *corev1.Pod) bool {
	isNotReady := func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status != corev1.ConditionTrue
	}
	hasStarted := pod.Spec.NodeName != "" && pod.Status.Phase != corev1.PodPending
	return hasStarted && !slices.ContainsFunc(pod.Status.Conditions, isNotReady)
}

// IsExtended reports whether a resource is an extended one, such as nvidia.com/gpu.
func IsExtended(name corev1.ResourceName) bool { return strings.Contains(string(name), "/") }

// ClaimName returns the name of a volume's PersistentVolumeClaim, or "" if it has none.
func ClaimName(pod *corev1.Pod, volume *corev1.Volume) string {
	switch {
	case volume.PersistentVolumeClaim != nil:
		return volume.PersistentVolumeClaim.ClaimName
	case volume.Ephemeral != nil:
		return ephemeral.VolumeClaimName(pod, volume)
	}
	return ""
}

// DeviceClaimName returns the name of the ResourceClaim for an entry of spec.resourceClaims, or "" if it has none yet.
func DeviceClaimName(pod *corev1.Pod, entry corev1.PodResourceClaim) string {
	if entry.ResourceClaimName != nil {
		return *entry.ResourceClaimName
	}
	for _, status := range pod.Status.ResourceClaimStatuses {
		if status.Name == entry.Name && status.ResourceClaimName != nil {
			return *status.ResourceClaimName
		}
	}
	return ""
}

// ExtendedClaimName returns the name of the ResourceClaim that a scheduler made for a pod's extended resources, or "".
func ExtendedClaimName(pod *corev1.Pod) string {
	if pod.Status.ExtendedResourceClaimStatus == nil {
		return ""
	}
	return pod.Status.ExtendedResourceClaimStatus.ResourceClaimName
}

// HasDeviceClaim reports whether a pod has devices, or asks for them, through DRA.
func HasDeviceClaim(pod *corev1.Pod) bool {
	return len(pod.Spec.ResourceClaims) > 0 || ExtendedClaimName(pod) != ""
}

// OnNode returns a shallow copy of a pod with its nodeName set to node, which may be "".
func OnNode(pod *corev1.Pod, node string) *corev1.Pod {
	moved := *pod
	moved.Spec.NodeName = node
	return &moved
}
