package observation

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

const goPanicStatus = 2

// schedulerOf combines the mirror pod with the agent's report. The mirror pod may be nil, and the report empty.
func schedulerOf(mirror *corev1.Pod, reported report.Report, now time.Time) rollout.Scheduler {
	var scheduler rollout.Scheduler
	if mirror != nil {
		scheduler = fromMirror(mirror, reported.APIServer)
		scheduler.Revision, scheduler.Attempt = bundle.InstallOf(mirror)
	}

	isSamePod := reported.Revision == scheduler.Revision && reported.Attempt == scheduler.Attempt
	if !isSamePod {
		outlivesMirror := mirror == nil || reported.Started.After(mirror.CreationTimestamp.Time)
		if !reported.HasRecentProbe(now) || !outlivesMirror {
			return scheduler
		}
		scheduler = fromAgentProbe(reported)
	}

	scheduler.Changed = reported.Changed
	scheduler.FailedPod = reported.FailedPod
	scheduler.Binder = reported.Binder
	return scheduler
}

func fromAgentProbe(reported report.Report) rollout.Scheduler {
	probe := reported.AgentProbe
	scheduler := rollout.Scheduler{
		Revision:          reported.Revision,
		Attempt:           reported.Attempt,
		Started:           true, // The kubelet starts the agent's container after the scheduler's.
		Ready:             probe.Ready,
		LastReportedReady: probe.Ready,
		Restarts:          probe.Exits,
		UpSince:           cmp.Or(probe.LastExit, reported.Started),
	}
	if probe.Exits > 0 {
		scheduler.LastExit = &rollout.Exit{
			Container: bundle.SchedulerContainer,
			Error:     "it stopped listening, and there is no mirror pod to say why",
			At:        probe.LastExit,
			Count:     probe.Exits,
		}
	}
	return scheduler
}

// fromMirror reads a scheduler from its container statuses, because the phase of a crash-looping pod stays Running.
func fromMirror(pod *corev1.Pod, apiServer string) rollout.Scheduler {
	scheduler := rollout.Scheduler{Ready: PodReady(pod)}

	statuses := pod.Status.ContainerStatuses
	someIsUnready := slices.ContainsFunc(statuses, func(c corev1.ContainerStatus) bool { return !c.Ready })
	scheduler.LastReportedReady = len(statuses) > 0 && !someIsUnready

	isPulling := false
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, statuses) {
		scheduler.Restarts += container.RestartCount
		running := container.State.Running
		if running != nil && running.StartedAt.After(scheduler.UpSince) {
			scheduler.UpSince = running.StartedAt.Time
		}
		if container.Name == bundle.SchedulerContainer && (running != nil || lastEnding(container) != nil) {
			scheduler.Started = true
		}

		reason := ptr.Deref(container.State.Waiting, corev1.ContainerStateWaiting{}).Reason
		switch {
		case slices.Contains([]string{"", "ContainerCreating", "PodInitializing", "CrashLoopBackOff"}, reason):
		case IsPullFailure(reason):
			isPulling = true
			scheduler.Waiting = "the image " + container.Image + " cannot be pulled"
		default:
			scheduler.Started = true
			scheduler.Waiting = reason
		}

		exit := exitOf(container, apiServer)
		if exit != nil && (scheduler.LastExit == nil || isMoreSignificant(exit, scheduler.LastExit)) {
			scheduler.LastExit = exit
		}
	}

	scheduler.Started = (scheduler.Started || scheduler.HasFailedRepeatedly()) && !isPulling
	return scheduler
}

func lastEnding(container corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(container.State.Terminated, container.LastTerminationState.Terminated)
}

// exitOf returns a container's last failure, or nil.
func exitOf(container corev1.ContainerStatus, apiServer string) *rollout.Exit {
	ended := lastEnding(container)
	if ended == nil || ended.ExitCode == 0 {
		return nil
	}
	// The kubelet backs off only a container that keeps exiting by itself, so such an exit is no interruption.
	isHeldBack := ptr.Deref(container.State.Waiting, corev1.ContainerStateWaiting{}).Reason == "CrashLoopBackOff"
	if Interrupted(ended) && (ended.Reason != "Error" || !isHeldBack) {
		return nil
	}

	exit := &rollout.Exit{
		Container: container.Name,
		Error:     ErrorLine(ended.Message, ended.ExitCode),
		At:        ended.FinishedAt.Time,
		Count:     container.RestartCount,
	}
	if container.State.Running == nil {
		exit.Count++
	}
	switch {
	case ended.ExitCode == goPanicStatus:
		exit.Cause = rollout.ExitPanic
	case IsAPIServerError(exit.Error, apiServer) || lostLease.MatchString(ended.Message):
		exit.Cause = rollout.ExitOutside
	}
	return exit
}

// isMoreSignificant ranks two exits: a panic first, then the container that has exited more often, then the later exit.
func isMoreSignificant(exit, other *rollout.Exit) bool {
	isPanic := exit.Cause == rollout.ExitPanic
	otherIsPanic := other.Cause == rollout.ExitPanic
	if isPanic != otherIsPanic {
		return isPanic
	}
	return cmp.Or(cmp.Compare(exit.Count, other.Count), exit.At.Compare(other.At)) > 0
}
