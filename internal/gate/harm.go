package gate

import (
	"fmt"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// AcceptHarmAnnotation returns the key of the annotation that lets one harmful change through, if its value is that
// change's Acceptance.
func AcceptHarmAnnotation(layout *distribution.Layout) string { return layout.Domain + "/accept-harm" }

// Acceptance returns a token for the change from what is running to a candidate.
// It includes the running revision, so that a leftover annotation cannot accept the same change again later.
func Acceptance(state *rollout.State, candidate bundle.Bundle) string {
	var running int32
	if state.LastGood != nil {
		running = state.LastGood.Revision
	}
	return fmt.Sprintf("%.12s-after-%d", candidate.Hash(), running)
}

func (p *Proposal) acceptsHarm(state *rollout.State) bool {
	return p.AcceptedHarm == Acceptance(state, p.Bundle)
}

func (r review) harmRemedy() string {
	return fmt.Sprintf("Correct %s. %s To accept the harm of this one change:\n%s",
		r.suspectedInputs(), r.howToRetry(), r.acceptCommand(r.Inputs.Layout.Sources.Operator))
}

func (r review) acceptCommand(object string) string {
	layout := r.Inputs.Layout
	return fmt.Sprintf("%s annotate --overwrite %s %s=%s",
		layout.Client, object, AcceptHarmAnnotation(layout), Acceptance(r.state, r.Bundle))
}
