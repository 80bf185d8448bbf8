package gate

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// APIServerRollout is the longest that a change waits for the API servers' rollout. A longer rollout counts as stuck.
const APIServerRollout = 30 * time.Minute

// gateInTransit returns a feature gate that the cluster has changed and that some API server may still lack, or "".
// A scheduler with that gate could wait for a resource that is not served yet.
func (p *Proposal) gateInTransit(state *rollout.State) string {
	if !p.APIServersAreRolling || p.Bundle == nil || state.Approved == nil {
		return ""
	}

	wanted := p.Bundle.FeatureGates()
	approved := state.Approved.Bundle.FeatureGates()
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		isOn, isOfCluster := p.Inputs.Gates[name]
		wasOn, wasSet := approved[name]
		if isOfCluster && isOn == wanted[name] && wasSet && wasOn != isOn {
			return name
		}
	}
	return ""
}

func (r review) gatesAreInTransit() *Step {
	name := r.gateInTransit(r.state)
	if name == "" || r.SkipRehearsal {
		return nil
	}
	return &Step{Action: Wait, Reason: rollout.WaitingForAPIServer,
		Message: fmt.Sprintf("Waiting up to %.0f minutes for the API servers' rollout to end, "+
			"since the feature gate %s has changed.", APIServerRollout.Minutes(), name)}
}
