// Package probe asks a running scheduler, by giving it pods, how it behaves.
package probe

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

const (
	canaryContainer = "canary"
	// canaryImage is a placeholder. Pods.Create replaces it with the operator's image, if that is known.
	canaryImage = "canary.invalid/never-pulled"
)

// IsCanary reports whether Canary made a pod.
func IsCanary(pod *corev1.Pod) bool {
	containers := pod.Spec.Containers
	return pod.Spec.ServiceAccountName == run.ServiceAccount &&
		len(containers) > 0 && containers[0].Name == canaryContainer
}

// Canary returns a pod that any node can take, that preempts nothing and that pulls no image.
func Canary(layout *distribution.Layout, name, schedulerName string, labels map[string]string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name:        name,
			Namespace:   layout.Namespace,
			Labels:      labels,
			Annotations: maps.Clone(layout.PodAnnotations),
		},
		Spec: corev1.PodSpec{
			SchedulerName:                 schedulerName,
			PriorityClassName:             layout.CanaryPriorityClass,
			ServiceAccountName:            run.ServiceAccount,
			AutomountServiceAccountToken:  new(false),
			TerminationGracePeriodSeconds: new(int64(0)),
			RestartPolicy:                 corev1.RestartPolicyNever,
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			// With host networking, the pod uses up no IP address on its node.
			HostNetwork: true,
			Containers: []corev1.Container{{
				Name:                     canaryContainer,
				Image:                    canaryImage,
				ImagePullPolicy:          corev1.PullNever,
				TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
				SecurityContext:          run.Confined(),
			}},
		},
	}
}

// Answer is what a scheduler did with a pod. It is the zero value until the scheduler has tried.
type Answer struct {
	Bound   bool
	Reason  string
	Message string
}

// ShowsHealth reports whether the scheduler did its work, even if it found no room.
func (a Answer) ShowsHealth() bool { return a.Bound || a.Reason == corev1.PodReasonUnschedulable }

// AnswerTo reads the scheduler's answer from a pod.
func AnswerTo(pod *corev1.Pod) Answer {
	if pod.Spec.NodeName != "" {
		return Answer{Bound: true}
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return Answer{Reason: c.Reason, Message: c.Message}
		}
	}
	return Answer{}
}
