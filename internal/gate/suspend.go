package gate

import (
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// RecordSuspension copies spec.suspend into the State, for the engine.
// It keeps the stored value while the object cannot be read, or may be about to be created again.
func RecordSuspension(state *rollout.State, proposal *Proposal) {
	isUnknown := proposal.ObjectWasJustDeleted || proposal.ObjectIsUnknown
	if !isUnknown {
		state.IsSuspended = proposal.Inputs.Spec().IsSuspended()
	}
}

// isSuspended holds back a change while spec.suspend is true. It is the last gate, so that faults are still reported.
func (r review) isSuspended() *Step {
	if !r.Inputs.Spec().IsSuspended() || r.state.Approved.Is(r.Bundle.Hash()) {
		return nil
	}
	message := r.running + " " + health.SuspensionMessage(r.Inputs.Layout.Client)
	return &Step{Action: Wait, Reason: rollout.Suspended, Message: message}
}
