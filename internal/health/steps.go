package health

import (
	"fmt"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// StepConditions has a condition for each step on the way to a running scheduler.
// Each is true if its step fails on a ready node.
type StepConditions struct {
	InstallerPending, InstallerNetworking, InstallerWaiting Condition
	PodMissing, PodFailing                                  Condition
}

func (r reporter) steps() StepConditions {
	before := r.Previous.Steps
	return StepConditions{
		InstallerPending: r.installerHeldUp(before.InstallerPending, rollout.NotAdmitted,
			"has not been taken up by its kubelet"),
		// A kubelet may report the sandbox only once the pull has ended.
		InstallerNetworking: r.installerHeldUp(before.InstallerNetworking, rollout.NoSandbox,
			"has no sandbox and network, or its kubelet is still busy with a volume or the image"),
		InstallerWaiting: r.installerHeldUp(before.InstallerWaiting, rollout.ContainerWaiting,
			"cannot start its container"),
		PodMissing: r.part(rollout.SchedulerNotReady, r.podMissing),
		PodFailing: r.part(rollout.SchedulerNotReady, r.podFailing),
	}
}

// wasReported reports whether a condition was true for one node in the previous pass.
// After a restart, the operator knows only that it was true for some node.
func (r reporter) wasReported(before Condition, key rollout.TimerKey) bool {
	return r.timers.WasTrue(key) || before.True && r.timers.IsFirstPass()
}

// part builds a condition from what describe returns for each ready node, which is "" for a healthy one.
func (r reporter) part(reason rollout.Reason, describe func(*rollout.Node) string) Condition {
	var faults []string
	for i := range r.Cluster.Nodes {
		node := &r.Cluster.Nodes[i]
		if !node.Ready {
			continue
		}
		if fault := describe(node); fault != "" {
			faults = append(faults, "On node "+node.Name+" "+strings.TrimRight(fault, ".")+".")
		}
	}
	if faults == nil {
		return Condition{Reason: rollout.AsExpected}
	}
	return Condition{true, reason, strings.Join(faults, "\n")}
}

func (r reporter) installerHeldUp(before Condition, step rollout.InstallerStep, what string) Condition {
	return r.part(rollout.InstallerFailing, func(node *rollout.Node) string {
		installer := node.Installer
		heldUp := rollout.TimerKey{What: "installer " + what, Subject: node.Name}
		hasLasted := installer.HeldAt == step && r.timers.Lasted(heldUp, r.GracePeriods.PodStart)

		// A failed attempt is not a recovery, and nor is a new attempt that has yet to pass the same step.
		hasPassed := installer.Phase != rollout.InstallerFailed &&
			(installer.HeldAt == rollout.NotHeld || installer.HeldAt > step)
		reported := rollout.TimerKey{What: "reported: " + heldUp.What, Subject: node.Name}
		goesOn := r.wasReported(before, reported) && !hasPassed
		if !hasLasted && !goesOn {
			return ""
		}
		r.timers.Since(reported)
		return fmt.Sprintf("the installer of revision %d %s%s", installer.Revision, what, because(installer.Waiting))
	})
}

func (r reporter) podMissing(node *rollout.Node) string {
	expected := node.Current
	if node.Installer.Phase == rollout.InstallerSucceeded {
		expected = max(expected, node.Installer.Revision)
	}

	missing := rollout.TimerKey{What: "pod missing", Subject: node.Name, Version: int64(expected)}
	if node.Scheduler.Revision >= expected || !r.timers.Lasted(missing, r.GracePeriods.PodStart) {
		return ""
	}
	return fmt.Sprintf("revision %d is installed, and its pod is not there", expected)
}

func (r reporter) podFailing(node *rollout.Node) string {
	scheduler := &node.Scheduler
	isLooping := scheduler.HasFailedRepeatedly() &&
		(!scheduler.Ready || !r.timers.Reached(scheduler.UpSince.Add(recovery)))
	isFailing := isLooping || scheduler.Waiting != ""
	failing := rollout.TimerKey{What: "pod failing", Subject: node.Name}
	if !isFailing || !r.timers.Lasted(failing, r.GracePeriods.PodStart) {
		return ""
	}

	reported := rollout.TimerKey{What: "reported: pod failing", Subject: node.Name}
	if scheduler.Ready && !r.wasReported(r.Previous.Steps.PodFailing, reported) {
		return "" // The scheduler is ready again, and was never reported as failing.
	}
	r.timers.Since(reported)

	if isLooping {
		return fmt.Sprintf("the container %s of revision %d keeps crashing: %s",
			scheduler.LastExit.Container, scheduler.Revision, scheduler.LastExit.Error)
	}
	return fmt.Sprintf("revision %d does not start: %s", scheduler.Revision, scheduler.Waiting)
}
