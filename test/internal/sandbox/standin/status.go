package standin

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// report writes a pod's status. It deletes a pod that is terminating and has stopped, and a mirror pod of nothing.
func (k *kubelet) report(ctx context.Context, pod *corev1.Pod) error {
	pods := k.client.CoreV1().Pods(pod.Namespace)
	w := k.workers.of(pod)
	isTerminating := pod.DeletionTimestamp != nil
	hasStopped := w == nil || w.hasStopped()
	if isTerminating && hasStopped || isMirror(pod) && (isTerminating || w == nil) {
		now := metav1.NewPreconditionDeleteOptions(string(pod.UID))
		now.GracePeriodSeconds = new(int64(0))
		return pods.Delete(ctx, pod.Name, *now)
	}
	if w == nil || hasEnded(pod.Status) {
		return nil
	}

	updated := pod.DeepCopy()
	w.describe(&updated.Status)
	if equality.Semantic.DeepEqual(updated.Status, pod.Status) {
		return nil
	}
	_, err := pods.UpdateStatus(ctx, updated, metav1.UpdateOptions{})
	return err
}

// describe sets the parts of a status that are the kubelet's.
func (w *worker) describe(status *corev1.PodStatus) {
	status.InitContainerStatuses = statusesOf(w.initContainers)
	status.ContainerStatuses = statusesOf(w.containers)
	status.Phase = w.phase(status)
	status.HostIP = w.ip
	status.PodIP = w.ip
	status.StartTime = &w.started

	ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: now()}
	if slices.ContainsFunc(status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return !c.Ready }) {
		ready.Status = corev1.ConditionFalse
	}
	i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == ready.Type })
	if i < 0 {
		status.Conditions = append(status.Conditions, ready)
	} else if status.Conditions[i].Status != ready.Status {
		status.Conditions[i] = ready
	}
}

func (w *worker) phase(status *corev1.PodStatus) corev1.PodPhase {
	hasNotStarted := func(c corev1.ContainerStatus) bool {
		return c.State.Waiting != nil && c.LastTerminationState.Terminated == nil
	}
	mayStillRun := func(c corev1.ContainerStatus) bool { return c.State.Terminated == nil }
	hasFailed := func(c corev1.ContainerStatus) bool {
		return c.State.Terminated != nil && c.State.Terminated.ExitCode != 0
	}

	switch containers := status.ContainerStatuses; {
	case slices.ContainsFunc(containers, hasNotStarted):
		return corev1.PodPending
	case slices.ContainsFunc(containers, mayStillRun) || w.pod.Spec.RestartPolicy == corev1.RestartPolicyAlways:
		return corev1.PodRunning
	case slices.ContainsFunc(containers, hasFailed):
		return corev1.PodFailed
	}
	return corev1.PodSucceeded
}

func statusesOf(containers []*container) (statuses []corev1.ContainerStatus) {
	for _, c := range containers {
		statuses = append(statuses, c.currentStatus())
	}
	return statuses
}

// now is as precise as a stored time, so that a status equals what the API server has kept of it.
func now() metav1.Time { return metav1.Now().Rfc3339Copy() }
