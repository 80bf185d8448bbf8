// Package gate takes what the administrator asks for through ordered gates, up to an approved Bundle. It does no I/O.
// Its subpackages run the rehearsals and probes that it calls for.
package gate

import (
	"fmt"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// review is one Proposal on its way through the gates.
type review struct {
	*Proposal
	state   *rollout.State
	cluster rollout.Cluster
	// running is a sentence about what schedules pods meanwhile.
	running   string
	installed bool
}

// chain is a list of gates, in order. Each returns nil for a Proposal that passes it.
type chain []func(review) *Step

// allGates is the chain that the operator evaluates, and that the plugin does when it can see the nodes.
var allGates = chain{
	review.policyIsSet,
	review.inputIsUnusable,
	review.objectIsUnreadable,
	review.objectMayBeRecreated,
	review.manifestsConflict,
	review.imageIsUninspected,
	review.fixIsMissing,
	review.versionIsSkewed,
	review.checksRefuse,
	review.alreadyFailed,
	review.gatesAreInTransit,
	review.baseIsIncompatible,
	review.isSuspended,
}

// settingsGates are those of allGates that need no cluster.
var settingsGates = chain{
	review.policyIsSet,
	review.inputIsUnusable,
	review.objectIsUnreadable,
	review.fixIsMissing,
	review.checksRefuse,
}

func (c chain) firstStep(r review) (_ Step, isStopped bool) {
	for _, gate := range c {
		if step := gate(r); step != nil {
			return *step, true
		}
	}
	return Step{}, false
}

// PlanSettings is Plan for a caller who cannot see a cluster's nodes. What it refuses, Plan refuses too.
func PlanSettings(proposal *Proposal) Step {
	if step, isStopped := settingsGates.firstStep(review{Proposal: proposal, state: &rollout.State{}}); isStopped {
		return step
	}
	return Step{Action: Rehearse, Reason: rollout.Rehearsing}
}

// Plan returns the next Step for a Proposal. It stops at the first gate that the Proposal does not pass.
func Plan(state *rollout.State, proposal *Proposal, cluster rollout.Cluster) Step {
	r := review{proposal, state, cluster, cluster.DescribeRunning(), cluster.Latest > 0}
	if step, isStopped := allGates.firstStep(r); isStopped {
		return step
	}

	hash := proposal.Bundle.Hash()
	switch {
	case state.Approved.Is(hash):
		return Step{Action: Keep}
	case proposal.SkipRehearsal || state.LastGood.Is(hash):
		return Step{Action: Approve}
	case r.removesSettings() && !r.isAcceptedRemoval():
		const message = "Rehearsing the removal of the settings."
		return Step{Action: Rehearse, Reason: rollout.Rehearsing, Message: message, Alternative: r.removalRemedy()}
	case proposal.Bundle.HasNoSettings():
		return Step{Action: Approve}
	}
	change := bundle.DescribeChange(state.ApprovedBundle(), proposal.Bundle)
	return Step{Action: Rehearse, Reason: rollout.Rehearsing, Message: "Rehearsing the next revision (" + change + ")."}
}

func (r review) refusal(reason rollout.Reason, cause, remedy string) *Step {
	return &Step{Action: Refuse, Reason: reason, Cause: cause, Message: cause + " " + r.running + " " + remedy}
}

func (r review) policyIsSet() *Step {
	policy := r.Inputs.Policy()
	if policy == "" {
		return nil
	}
	meanwhile := r.running
	if r.installed {
		meanwhile += " It does not use the Policy, and no change is rolled out meanwhile."
	}
	message := PolicyMessage(r.Inputs.Layout, policy, meanwhile)
	return &Step{Action: Refuse, Reason: rollout.PolicyRemoved, Cause: message, Message: message}
}

// PolicyMessage returns the refusal of spec.policy. meanwhile is a sentence about what is running.
func PolicyMessage(layout *distribution.Layout, name, meanwhile string) string {
	return fmt.Sprintf(
		"The field spec.policy of %s names the Policy %q, but Kubernetes 1.23 removed scheduler Policies. "+
			"%s `%s scheduler migrate --from-cluster` converts the Policy to a configuration. To clear the field:\n%s",
		layout.Sources.Preset, finding.Clip(name, 253), meanwhile, layout.Client, layout.Sources.ClearPolicy)
}

func (r review) inputIsUnusable() *Step {
	if r.Unusable == nil {
		return nil
	}
	cause := fmt.Sprintf("An input is missing or corrupt: %v.", r.Unusable)
	return r.refusal(rollout.InputUnusable, cause, "Restore it, or check the operator that provides it.")
}

func (r review) objectIsUnreadable() *Step {
	if r.objectFaults() == nil {
		return nil
	}
	return r.invalid(r.objectFaults())
}

func (r review) checksRefuse() *Step {
	if r.Bundle != nil {
		return nil
	}
	return r.invalid(r.Findings)
}

func (r review) invalid(findings finding.List) *Step {
	faults := strings.Join(findings.Only(finding.Error).Lines(5), "\n")
	message := fmt.Sprintf("The scheduler's settings are refused:\n%s\n%s Correct the settings; "+
		"`%s scheduler check` finds such faults before you apply them.", faults, r.running, r.Inputs.Layout.Client)
	return &Step{Action: Refuse, Reason: rollout.ConfigurationInvalid, Cause: faults, Message: message}
}

func (r review) alreadyFailed() *Step {
	failure := r.state.Failure
	switch {
	case failure == nil || failure.Key != r.Bundle.Hash():
		return nil
	case failure.Reason == rollout.RolledBack:
		return r.rolledBack(failure)
	case r.Bundle.HasNoSettings():
		if r.isAcceptedRemoval() {
			return nil
		}
		return r.refusal(failure.Reason, failure.Cause, r.removalRemedy())
	case failure.Reason == rollout.RehearsalFailed && r.SkipRehearsal:
		return nil
	case failure.Reason == rollout.HarmsWorkloads && (r.SkipRehearsal || r.acceptsHarm(r.state)):
		return nil
	case failure.Reason == rollout.HarmsWorkloads:
		return r.refusal(failure.Reason, failure.Cause, r.harmRemedy())
	case failure.Reason == rollout.FixMissing:
		return r.refusal(failure.Reason, failure.Cause, r.imageRemedy(withTheFix))
	}
	return r.refusal(failure.Reason, failure.Cause, "Correct "+r.suspectedInputs()+". "+r.howToRetry())
}

// rolledBack refuses a Bundle that has failed on a node.
// The reason is RollingBack until the failed revision has left every ready node, and RolledBack after.
func (r review) rolledBack(failure *rollout.Failure) *Step {
	remedy := "Correct that node's own manifest. " +
		"To try again, create a SchedulerSettings object, wait for it, and delete it."
	if !r.Bundle.HasNoSettings() {
		remedy = "Correct " + r.suspectedInputs() + ". " + r.howToRetry()
	}

	ready, notReady := r.state.AwaitingRollback(r.cluster)
	if len(ready) > 0 {
		cause := fmt.Sprintf("%s The settings before it have yet to reach %s.",
			failure.CauseWhileRollingBack, strings.Join(ready, ", "))
		return r.refusal(rollout.RollingBack, cause, remedy)
	}

	cause := failure.Cause
	if len(notReady) > 0 {
		cause += fmt.Sprintf(" It stays on %s until that is ready again.", strings.Join(notReady, ", "))
	}
	step := r.refusal(rollout.RolledBack, cause, remedy)
	step.IsAtRest = r.state.IsAtRest(r.cluster)
	return step
}

func (r review) howToRetry() string {
	return "To try again unchanged, change spec.forceRedeploymentReason of " + r.Inputs.Layout.Sources.Operator + "."
}
