package inpod

import (
	"context"
	"errors"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// AwaitReport waits for the twin to finish, and returns its report. The pod must have the Parts from ForGate.
func AwaitReport(ctx context.Context, pod *run.Pod) (harm.Report, error) {
	statuses, err := pod.Await(ctx, twinHasEnded)
	if err != nil {
		return harm.Report{}, err
	}
	return run.Report[harm.Report](statuses, TwinContainer)
}

// twinHasEnded reports whether the twin's container has succeeded.
// It returns an error if that container has failed, or the candidate scheduler has stopped first.
func twinHasEnded(statuses run.Statuses) (bool, error) {
	if statuses.HasSucceeded(TwinContainer) {
		return true, nil
	}

	hasFailed := statuses[TwinContainer].State.Terminated != nil
	lacksRunningScheduler := statuses[RunningContainer].State.Running == nil
	if hasFailed && lacksRunningScheduler {
		// The twin may have failed while waiting for the running configuration's scheduler, so report both.
		return false, errors.Join(statuses.FirstError(TwinContainer), statuses.FirstError(RunningContainer))
	}
	return false, statuses.FirstError(TwinContainer, CandidateContainer)
}
