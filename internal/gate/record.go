package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// ForgetOtherFailure clears the State's Failure when another candidate is proposed, so that the failed one is tried
// afresh if it returns. Once for each Bundle, it also clears a failed rehearsal while the API servers are still rolling
// out a feature gate, since that may have been the cause.
func ForgetOtherFailure(state *rollout.State, proposal *Proposal) {
	isCandidate := proposal.Bundle != nil && proposal.Inputs.IsInspected() && !proposal.ObjectWasJustDeleted
	if !isCandidate || state.Failure == nil {
		return
	}

	hash := proposal.Bundle.Hash()
	mayHaveComeTooEarly := state.Failure.Reason == rollout.RehearsalFailed && proposal.gateInTransit(state) != ""
	switch {
	case state.Failure.Key != hash:
		state.Failure = nil
	case mayHaveComeTooEarly && state.RehearsedAgain != hash:
		state.Failure = nil
		state.RehearsedAgain = hash
	}
}

// RecordApproval makes the proposed Bundle the approved one. rehearsed holds what its rehearsal found, or is nil.
func RecordApproval(state *rollout.State, proposal *Proposal, rehearsed *rollout.Approval) {
	var approval rollout.Approval
	if rehearsed != nil {
		approval = *rehearsed
	} else if state.LastGood.Is(proposal.Bundle.Hash()) {
		approval = *state.LastGood
	} else if failure := state.Failure; failure != nil && failure.Key == proposal.Bundle.Hash() {
		approval.Warnings = []string{"this change was let through, although it had been refused. " + failure.Cause}
	}

	if state.Approved != nil && !proposal.IsNewImage(state) {
		approval.Probe = cmp.Or(approval.Probe, state.Approved.Probe)
		approval.StartSeconds = cmp.Or(approval.StartSeconds, state.Approved.StartSeconds)
	}
	approval.Hash = proposal.Bundle.Hash()
	approval.Bundle = proposal.Bundle
	approval.Cause = bundle.DescribeChange(state.ApprovedBundle(), proposal.Bundle)
	approval.Origin = proposal.Origin
	state.Approve(approval)
}

// InspectionFailure returns why the wanted image is refused, or nil if its inspection succeeded.
func InspectionFailure(proposal *Proposal, inspection run.Inspection) *rollout.Failure {
	if inspection.Failure == "" {
		return nil
	}
	return failure(proposal.ImageKey(), rollout.ImageUnusable,
		"The image %s is refused, because it cannot run kube-scheduler: %s",
		proposal.Inputs.Program().Image, inspection.Failure)
}

// RecordInspection stores the result of the wanted image's inspection, or its Failure.
func RecordInspection(state *rollout.State, proposal *Proposal, inspection run.Inspection) {
	if failure := InspectionFailure(proposal, inspection); failure != nil {
		state.Failure = failure
		return
	}
	state.Image = inspection.Image
}

// RehearsalFailure returns why a Verdict refuses the proposed Bundle, or nil if it does not.
func RehearsalFailure(state *rollout.State, proposal *Proposal, verdict rehearsal.Verdict) *rollout.Failure {
	hash := proposal.Bundle.Hash()
	change := "The next revision (" + bundle.DescribeChange(state.ApprovedBundle(), proposal.Bundle) + ")"
	if proposal.Bundle.HasNoSettings() {
		change = "The removal of the settings"
	}

	switch {
	case verdict.Failure != "":
		return failure(hash, rollout.RehearsalFailed,
			"%s failed its rehearsal and reached no node: %s", change, verdict.Failure)
	case verdict.Probe.Outcome == probe.NotCarried:
		return failure(hash, rollout.FixMissing, "The image %s is refused: in a probe %s, so it %s",
			proposal.Inputs.Program().Image, verdict.Probe.Detail, fixes.SchedulerError.Lacking())
	case verdict.Harm != "" && !proposal.acceptsHarm(state):
		return failure(hash, rollout.HarmsWorkloads,
			"%s would harm workloads, and reached no node. %s", change, verdict.Harm)
	}
	return nil
}

// RecordRehearsal approves the proposed Bundle, or stores why it failed.
func RecordRehearsal(state *rollout.State, proposal *Proposal, verdict rehearsal.Verdict) {
	if failure := RehearsalFailure(state, proposal, verdict); failure != nil {
		state.Failure = failure
		return
	}

	approval := &rollout.Approval{StartSeconds: int(verdict.Start.Seconds()), Warnings: verdict.Warnings}
	switch verdict.Probe.Outcome {
	case probe.Carried:
		approval.Probe = "passed"
	case probe.Inconclusive:
		approval.Probe = "inconclusive (" + verdict.Probe.Detail + ")"
	default:
	}
	if verdict.Harm != "" {
		approval.Warnings = append(approval.Warnings, "this change's harm was accepted. "+verdict.Harm)
	}
	RecordApproval(state, proposal, approval)
	for _, compatibility := range verdict.Compatibilities {
		state.SetCompatibility(compatibility)
	}
}

func failure(key string, reason rollout.Reason, format string, args ...any) *rollout.Failure {
	cause := strings.TrimRight(fmt.Sprintf(format, args...), ".") + "."
	return &rollout.Failure{Key: key, Reason: reason, Cause: cause}
}

// RecordDecision stores a step as the State's Decision, for the command line, and updates the State's warnings.
func RecordDecision(state *rollout.State, proposal *Proposal, step Step) {
	state.Decision = rollout.Decision{
		SettingsDigest: proposal.Digest(),
		Files:          proposal.Inputs.FilesCopy(),
		Reason:         step.Reason,
		IsAtRest:       step.IsAtRest,
		IsRetrying:     step.TransientError != "",
	}
	if proposal.CredentialsFault != nil {
		state.Decision.CredentialsFault = proposal.CredentialsFault.Error()
	}
	if proposal.Object != nil {
		state.Decision.Object = string(proposal.Object.UID)
		state.Decision.Generation = proposal.Object.Generation
	}
	isStopped := step.Reason == rollout.RehearsalFailed || step.TransientError != ""
	isStoppedRemoval := proposal.Bundle.HasNoSettings() && isStopped
	if step.Reason == rollout.HarmsWorkloads || isStoppedRemoval {
		state.Decision.Acceptance = Acceptance(state, proposal.Bundle)
	}

	state.Warnings = nil
	switch step.Action {
	case Refuse:
		state.Decision.Refusal = step.Message
	case Keep:
		state.Warnings = warnings(state, proposal)
		state.ReplaceRecord(proposal.Origin.Record)
		state.SeenWrites = nil
		for _, write := range history.Writes(proposal.SettingsObjects) {
			state.SeenWrites = append(state.SeenWrites, write.ID())
		}
	default:
	}
}

// warnings lists what the administrator should know about the approved Proposal.
func warnings(state *rollout.State, proposal *Proposal) []string {
	all := slices.Concat(proposal.Findings.Only(finding.Warning).Lines(10), state.Approved.Warnings)

	labelled, _ := version.ParseGeneric(proposal.Inputs.Release.OperandVersion)
	actual := proposal.Inputs.Image.ParsedVersion()
	bothAreKnown := labelled != nil && actual != nil
	if bothAreKnown && !proposal.Inputs.Program().IsCustom() && !actual.EqualTo(labelled) {
		all = append(all, fmt.Sprintf("the release labels its scheduler %s, but the image's program says %s",
			labelled, actual))
	}
	if state.IsSuspended {
		all = append(all, health.SuspensionMessage(proposal.Inputs.Layout.Client))
	}
	if proposal.SkipRehearsal {
		all = append(all, fmt.Sprintf("rehearsals are skipped; remove the annotation %s from %s",
			SkipRehearsalAnnotation(proposal.Inputs.Layout), proposal.Inputs.Layout.Sources.Operator))
	}
	return all
}
