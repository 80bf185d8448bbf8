package health

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// phase says which one of the kstatus conditions Ready, Reconciling and Stalled is true, and why.
type phase struct {
	condition string
	reason    rollout.Reason
	message   string
}

// ObjectStatus returns the status for the SchedulerSettings object in a Snapshot, without the conditions' times.
func ObjectStatus(s *Snapshot, status Status) settingsv1.Status {
	generation := s.Object.Generation
	current := s.phase(status)
	condition := func(name string, value Condition) metav1.Condition {
		truth := map[bool]metav1.ConditionStatus{true: metav1.ConditionTrue, false: metav1.ConditionFalse}
		return metav1.Condition{
			Type:               name,
			Status:             truth[value.True],
			ObservedGeneration: generation,
			Reason:             string(value.Reason),
			Message:            value.Message,
		}
	}
	abnormal := func(name string) metav1.Condition {
		if current.condition != name {
			return condition(name, Condition{Reason: rollout.AsExpected})
		}
		return condition(name, Condition{true, current.reason, current.message})
	}

	fixes := condition(settingsv1.FixesCarried, s.Fixes)
	if s.Fixes.Reason == rollout.VersionUnknown {
		fixes.Status = metav1.ConditionUnknown
	}

	isReady := current.condition == settingsv1.Ready
	result := settingsv1.Status{
		ObservedGeneration: generation,
		Conditions: []metav1.Condition{
			condition(settingsv1.Ready, Condition{isReady, current.reason, current.message}),
			abnormal(settingsv1.Reconciling),
			abnormal(settingsv1.Stalled),
			condition(settingsv1.Available, status.Available),
			condition(settingsv1.Degraded, status.Degraded),
			fixes,
		},
		Nodes:    Nodes(s.Cluster),
		Warnings: Warnings(s.State),
	}

	good := s.State.LastGood
	if good != nil {
		result.Revision = good.Revision
		result.SchedulerVersion = SchedulerVersion(s.State, s.Cluster)
		result.Profiles = good.Bundle.Config().ProfileNames()
	}
	if good.Is(s.Cluster.LatestHash) && s.Cluster.AllCurrent() {
		result.Revision = s.Cluster.Latest // A rollback or new certificates give the same Bundle a new revision.
	}
	return result
}

// phase derives the object's phase from the State's Decision, which names the generation that was judged.
// The other conditions may be about an earlier generation.
func (s *Snapshot) phase(status Status) phase {
	decision := s.State.Decision
	isJudged := decision.Object == string(s.Object.UID) && decision.Generation == s.Object.Generation
	isApproved := isJudged && decision.Reason == ""
	// With either reason, the operator cannot verify that the settings are in effect.
	isUnverifiable := status.Degraded.Reason == rollout.SecondManifest ||
		status.Degraded.Reason == rollout.ProtectionOff

	switch {
	case isApproved && isUnverifiable:
		return phase{settingsv1.Stalled, status.Degraded.Reason, status.Degraded.Message}
	case isApproved && s.runsEverywhere() && !s.State.Attempts.StopsEveryPod():
		return phase{settingsv1.Ready, rollout.AsExpected, s.Cluster.DescribeRunning()}
	case s.ObjectMissing:
		message := s.Layout.Sources.Operator + " does not exist."
		return reconcilingUntilDegraded(status, rollout.InputUnusable, message, rollout.InputUnusable)
	case !s.Managed:
		return phase{settingsv1.Stalled, rollout.Unmanaged, status.Progressing.Message}
	case !isJudged:
		message := fmt.Sprintf("Checking generation %d.", s.Object.Generation)
		return reconcilingUntilDegraded(status, rollout.Checking, message, rollout.ControllerFailing)
	case decision.Reason == rollout.InputUnusable:
		// A Secret may well arrive a moment after the object that names it.
		return reconcilingUntilDegraded(status, decision.Reason, decision.Refusal, rollout.InputUnusable)
	case decision.Refusal != "":
		return phase{settingsv1.Stalled, decision.Reason, decision.Refusal}
	case s.State.IsSuspended:
		return phase{settingsv1.Stalled, rollout.Suspended, status.Progressing.Message}
	case decision.IsRetrying:
		return reconcilingUntilDegraded(status, decision.Reason, s.Gates.Preparing.Message, rollout.RehearsalBlocked)
	case !isApproved:
		return phase{settingsv1.Reconciling, decision.Reason, s.Gates.Preparing.Message}
	}
	return s.deliveryPhase(status)
}

func (s *Snapshot) deliveryPhase(status Status) phase {
	obstacles := []rollout.Reason{
		rollout.NodeNotReady, rollout.NodeDrifted, rollout.InstallerFailing, rollout.ControllerFailing,
	}
	if !s.State.LastGood.Is(s.State.ApprovedBundle().Hash()) || status.Progressing.True {
		// Schedulers that are failing do not stall a change, since it may be what repairs them.
		return reconcilingUntilDegraded(status, rollout.RollingOut, status.Progressing.Message, obstacles...)
	}

	obstacles = append(obstacles, rollout.AttemptsFailing, rollout.SchedulerCrashing, rollout.SchedulerNotReady)
	return reconcilingUntilDegraded(status, rollout.SchedulerNotReady, s.Cluster.DescribeRunning(), obstacles...)
}

// reconcilingUntilDegraded returns Stalled if the operator is Degraded for one of the obstacles, and else Reconciling.
func reconcilingUntilDegraded(status Status, reason rollout.Reason, message string, obstacles ...rollout.Reason) phase {
	degraded := status.Degraded
	if degraded.True && slices.Contains(obstacles, degraded.Reason) {
		return phase{settingsv1.Stalled, degraded.Reason, degraded.Message}
	}
	return phase{settingsv1.Reconciling, reason, message}
}

// runsEverywhere reports whether every node has been confirmed on the approved Bundle, and serves with it now.
func (s *Snapshot) runsEverywhere() bool {
	hash := s.State.ApprovedBundle().Hash()
	isElsewhere := func(n *rollout.Node) bool { return n.Scheduler.Hash != hash || !n.RunsWell(n.Scheduler.Revision) }

	isNextInLine := s.Cluster.LatestHash == hash
	return s.State.LastGood.Is(hash) && isNextInLine && len(s.Cluster.Nodes) > 0 && !s.Cluster.Has(isElsewhere)
}
