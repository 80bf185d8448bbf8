package gate

import (
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// RecordSuspension tells the engine whether it may change schedulers.
// A suspension outlasts an object that cannot be read, or that is being replaced.
func RecordSuspension(state *rollout.State, proposal *Proposal) {
	isUnknown := proposal.ObjectWasJustDeleted || proposal.Object == nil && proposal.Unusable != nil
	if !isUnknown {
		state.IsSuspended = proposal.Inputs.Spec().IsSuspended()
	}
}

// isSuspended is the last gate, so that faults in the settings are still reported.
func (r review) isSuspended() *Step {
	if !r.Inputs.Spec().IsSuspended() || r.state.Approved.Is(r.Bundle.Hash()) {
		return nil
	}
	message := r.running + " " + health.SuspensionMessage(r.Inputs.Layout.Client)
	return &Step{Action: Wait, Reason: rollout.Suspended, Message: message}
}
