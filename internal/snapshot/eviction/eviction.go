// Package eviction decides whether a pod is safe to move: whether evicting it loses nothing, and is allowed.
// All advice to move a pod is checked here. The package does no I/O.
package eviction

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Risk is a reason not to evict a pod, whatever its disruption budgets allow.
type Risk uint8

// A pod with several risks has the first of them.
const (
	NoRisk Risk = iota
	BelongsToNode
	SystemCritical
	NoController
	Pinned
	MarkedNotSafeToEvict
	MarkedDoNotDisrupt
	LosesProgress
	LosesLocalData
)

// String completes a sentence that begins with the pod's name.
func (r Risk) String() string {
	return map[Risk]string{
		NoRisk:               "is safe to evict",
		BelongsToNode:        "is a static or DaemonSet pod",
		SystemCritical:       "is system-critical",
		NoController:         "has no controller to create it again",
		Pinned:               "gets its nodeName from its controller, and would come back to the same node",
		MarkedNotSafeToEvict: "has " + snapshot.SafeToEvict + ": false",
		MarkedDoNotDisrupt:   "has " + snapshot.DoNotDisrupt,
		LosesProgress:        "runs to completion, as a Job's pod does, and would lose its progress",
		LosesLocalData:       "would lose the data in an emptyDir, hostPath or ephemeral volume",
	}[r]
}

// RiskOf returns the Risk of evicting a pod.
// With safe-to-evict: true, the pod's owner has accepted the loss of progress and of local data.
func RiskOf(pod *corev1.Pod) Risk {
	controller := metav1.GetControllerOfNoCopy(pod)
	disruption, isMarked := pod.Annotations[snapshot.DoNotDisrupt]
	switch {
	case snapshot.BelongsToNode(pod):
		return BelongsToNode
	case snapshot.IsSystemCritical(pod):
		return SystemCritical
	case snapshot.IsBare(pod):
		return NoController
	case snapshot.IsPinnedByController(pod):
		return Pinned
	case pod.Annotations[snapshot.SafeToEvict] == "false":
		return MarkedNotSafeToEvict
	case isMarked && disruption != "false":
		return MarkedDoNotDisrupt
	case pod.Annotations[snapshot.SafeToEvict] == "true":
		return NoRisk
	case controller.Kind == "Job" || runsToCompletion(pod):
		return LosesProgress
	case HasLocalData(pod):
		return LosesLocalData
	}
	return NoRisk
}

// runsToCompletion recognizes batch pods by their restart policy, such as those of Spark, Argo Workflows and Tekton.
func runsToCompletion(pod *corev1.Pod) bool {
	policy := pod.Spec.RestartPolicy
	return policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure
}

// HasLocalData reports whether evicting a pod would lose the data in one of its volumes.
// An emptyDir in memory does not count, since a reboot would lose it too.
func HasLocalData(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		isOnDisk := volume.EmptyDir != nil && volume.EmptyDir.Medium != corev1.StorageMediumMemory
		isLocal := isOnDisk || volume.HostPath != nil || volume.Ephemeral != nil
		disposable := strings.Split(pod.Annotations[snapshot.SafeToEvictLocalVolumes], ",")
		return isLocal && !slices.Contains(disposable, volume.Name)
	})
}
