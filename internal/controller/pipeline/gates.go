package pipeline

import (
	"context"
	"errors"
	"slices"

	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// result is how far a Proposal has come through the gates.
type result struct {
	step     gate.Step
	proposal *gate.Proposal
	// recordErr is a failure to store the history's Record, which does not block the change.
	recordErr error
}

// runGates plans and takes steps until one has to wait, or nothing is left to do.
func (c *Controller) runGates(ctx context.Context, state *rollout.State, cluster rollout.Cluster) (result, error) {
	for {
		proposal, err := c.Source.Read(ctx, state)
		if err != nil {
			return result{}, err
		}

		proposal.Bases = basesOf(c.Target)
		gate.ForgetOtherFailure(state, &proposal)
		result := result{step: gate.Plan(state, &proposal, cluster), proposal: &proposal}
		if result.step.HasPassedChecks() {
			result.recordErr = c.Archive.KeepRecord(ctx, state, &proposal)

			// Without its files, no node could install the Bundle.
			proposal.Unusable = c.Archive.KeepFiles(ctx, &proposal)
			if proposal.Unusable != nil {
				result.step = gate.Plan(state, &proposal, cluster)
			}
		}

		isDone, retries := c.takeStep(ctx, result.step, state, &proposal)
		if !isDone {
			result.step = gate.WithRetries(result.step, retries, cluster)
			gate.RecordDecision(state, &proposal, result.step)
			return result, nil
		}
	}
}

// takeStep reports whether the step is done and recorded, so that the next can be planned.
func (c *Controller) takeStep(
	ctx context.Context, step gate.Step, state *rollout.State, proposal *gate.Proposal,
) (bool, gate.Retries) {
	switch step.Action {
	case gate.Approve:
		gate.RecordApproval(state, proposal, nil)
		return true, gate.Retries{}

	case gate.Inspect:
		c.rehearsal.stop()
		inspection, retries := c.inspection.result(ctx, proposal.ImageKey(), c.Wake, c.inspect(proposal))
		if inspection != nil {
			gate.RecordInspection(state, proposal, *inspection)
		}
		return inspection != nil, retries

	case gate.Rehearse:
		c.inspection.stop()
		attempt := c.rehearse(proposal, state.LastGoodBundle())
		verdict, retries := c.rehearsal.result(ctx, proposal.Bundle.Hash(), c.Wake, attempt)
		if verdict != nil {
			gate.RecordRehearsal(state, proposal, *verdict)
		}
		return verdict != nil, retries

	case gate.Wait:
		c.Wake(apiServerPoll)
	case gate.Keep, gate.Refuse:
	}
	c.stopJobs()
	return false, gate.Retries{}
}

func (c *Controller) inspect(proposal *gate.Proposal) attempt[run.Inspection] {
	return func(ctx context.Context, number int) (run.Inspection, error) {
		node, err := c.nodeFor(number)
		if err != nil {
			return run.Inspection{}, err
		}
		return c.Rehearser.Inspect(ctx, node, proposal.Inputs.Program())
	}
}

func (c *Controller) rehearse(proposal *gate.Proposal, lastGood bundle.Bundle) attempt[rehearsal.Verdict] {
	return func(ctx context.Context, number int) (rehearsal.Verdict, error) {
		node, err := c.nodeFor(number)
		if err != nil {
			return rehearsal.Verdict{}, err
		}
		// With bad credentials any candidate would fail, and only after a timeout of minutes.
		if err := c.Credentials.CheckAccess(ctx); err != nil {
			return rehearsal.Verdict{}, err
		}

		candidate := rehearsal.NewCandidate(proposal.Bundle, lastGood, proposal.Inputs)
		candidate.Secret = proposal.Secret
		return c.Rehearser.Rehearse(ctx, node, candidate)
	}
}

// nodeFor returns the node for an attempt, taking the ready nodes in turn.
func (c *Controller) nodeFor(attempt int) (string, error) {
	cluster, _ := c.Target.Observe() // On an error there are no nodes.
	nodes := cluster.ReadyNodes()
	if len(nodes) == 0 {
		return "", errors.New("no control-plane node is ready")
	}
	return nodes[attempt%len(nodes)], nil
}

// announceStep logs what has changed since the last sync, and records its events and metrics.
func (c *Controller) announceStep(before, after *rollout.State, step gate.Step) {
	if step != c.lastStep {
		klog.InfoS("The gates decided", "action", step.Action, "reason", step.Reason, "message", step.Message)
		c.lastStep = step
	}
	if after.Approved != nil && !before.Approved.Is(after.Approved.Hash) {
		klog.InfoS("Approved a Bundle", "hash", after.Approved.Hash, "cause", after.Approved.Cause)
	}
	for _, warning := range after.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			c.Recorder.Warning("ConfigurationWarning", "Rolled out with a warning: "+warning)
		}
	}

	// A rollback has an event of its own, and inputs come and go during an upgrade.
	isRollback := step.Reason == rollout.RollingBack || step.Reason == rollout.RolledBack
	isWorthAnEvent := !isRollback && step.Reason != rollout.InputUnusable
	hasOtherSettings := before.Decision.SettingsDigest != after.Decision.SettingsDigest
	hasChanged := before.Decision.Reason != step.Reason || hasOtherSettings
	if step.Action == gate.Refuse && isWorthAnEvent && hasChanged {
		metrics.CountRefusal(step.Reason)
		c.Recorder.Warning(string(step.Reason), step.Message)
	}
}

// conditionsAt returns the Blocked and Preparing conditions for a step.
func conditionsAt(step gate.Step) health.Gates {
	asExpected := health.Condition{Reason: rollout.AsExpected}
	gates := health.Gates{Blocked: asExpected, Preparing: asExpected}
	switch step.Action {
	case gate.Refuse:
		gates.Blocked = health.Condition{True: true, Reason: step.Reason, Message: step.Message}
	case gate.Wait, gate.Inspect, gate.Rehearse:
		gates.Preparing = health.Condition{True: true, Reason: step.Reason, Message: step.Message}
	case gate.Keep, gate.Approve:
	}
	if step.TransientError != "" {
		gates.Blocked = health.Condition{True: true, Reason: rollout.RehearsalBlocked, Message: step.TransientError}
	}
	return gates
}
