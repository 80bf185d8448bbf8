package inpod

import (
	"context"
	"errors"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// AwaitReport waits for the twin in a pod that has the Parts from ForGate.
func AwaitReport(ctx context.Context, pod *run.Pod) (harm.Report, error) {
	statuses, err := pod.Await(ctx, twinHasEnded)
	if err != nil {
		return harm.Report{}, err
	}
	return run.Report[harm.Report](statuses, TwinContainer)
}

// twinHasEnded returns an error if the twin has failed, or its candidate has stopped first.
func twinHasEnded(statuses run.Statuses) (bool, error) {
	if statuses.HasSucceeded(TwinContainer) {
		return true, nil
	}

	hasFailed := statuses[TwinContainer].State.Terminated != nil
	lacksRunningScheduler := statuses[RunningContainer].State.Running == nil
	if hasFailed && lacksRunningScheduler {
		// The running configuration's scheduler matters only to a twin that has waited for it in vain.
		return false, errors.Join(statuses.FirstError(TwinContainer), statuses.FirstError(RunningContainer))
	}
	return false, statuses.FirstError(TwinContainer, CandidateContainer)
}
