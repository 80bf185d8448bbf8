package plugin

import (
	"context"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// judge is what a check compares files with.
type judge struct {
	// client is nil without a cluster. Of current, only the Layout is then set.
	client  *inspect.Client
	current inspect.Settings
	// scheduler is nil if no real one is asked.
	scheduler  realScheduler
	notChecked string
}

// realScheduler is a program on this machine, or an image on the cluster.
type realScheduler interface {
	// identify adds to a Proposal what the scheduler says of itself, or says why it cannot.
	identify(ctx context.Context, proposal *gate.Proposal) (finding.List, error)
	// ask has it judge a Proposal that has passed the other gates. It also says what that does not show.
	ask(ctx context.Context, proposal gate.Proposal) (_ finding.List, notChecked string, _ error)
}

func (a *app) newJudge(ctx context.Context, options checkOptions) (*judge, error) {
	j := &judge{notChecked: "the names of flags, feature gates and added plugins, " +
		"extenders' certificates, and whether pods get bound. " +
		"--scheduler-binary and --server-side ask a real scheduler."}
	j.current.Inputs.Layout = a.layout

	var err error
	usesPods := options.serverSide || options.image != ""
	if usesPods || options.fromCluster {
		if j.client, j.current, err = a.readCluster(ctx); err != nil {
			return nil, err
		}
	}

	if usesPods {
		j.scheduler, err = a.newClusterScheduler(ctx, j.client, options.image)
	} else if options.binary != "" {
		local := localScheduler{binary: rehearsal.Binary{Path: options.binary, Layout: a.layout}}
		local.image, err = run.InspectBinary(ctx, options.binary)
		j.scheduler = local
	}
	return j, err
}

// check takes a set through the operator's gates.
func (j *judge) check(ctx context.Context, set settings.Set) (finding.List, error) {
	proposal, err := layOver(ctx, j.client, j.current, set)
	if err != nil {
		return nil, err
	}
	if j.scheduler != nil && proposal.Unusable == nil {
		if faults, err := j.scheduler.identify(ctx, &proposal); faults != nil || err != nil {
			return set.MapToFiles(faults), err
		}
	}

	proposal.Bundle, proposal.Findings = bundle.Render(proposal.Inputs)
	findings := settingsFindings(&proposal, set)
	if layout := proposal.Inputs.Layout; proposal.Inputs.Policy() != "" && !set.Has(layout.Sources.Preset) {
		findings = append(findings, standingPolicyFinding(layout, set))
		proposal.Inputs = proposal.Inputs.WithoutPolicy()
	}

	step, err := j.plan(ctx, &proposal)
	switch {
	case err != nil || findings.Refuses():
	case step.Action == gate.Refuse:
		findings = append(findings, refusalFinding(step.Reason, step.Cause, proposal.Inputs.Layout))
	case j.scheduler != nil:
		var faults finding.List
		faults, j.notChecked, err = j.scheduler.ask(ctx, proposal)
		findings = append(findings, faults...)
	}
	return set.MapToFiles(findings), err
}

func (j *judge) plan(ctx context.Context, proposal *gate.Proposal) (gate.Step, error) {
	if j.client == nil {
		return gate.PlanSettings(proposal), nil
	}
	return j.client.Plan(ctx, proposal)
}

// standingPolicyFinding is about the cluster's own Policy. Files are checked as what is to replace it.
func standingPolicyFinding(layout *distribution.Layout, set settings.Set) finding.Finding {
	standing := policyFinding(layout)
	if len(set) > 0 {
		standing.Severity = finding.Warning
		standing.Message = "is still set, so these settings need `" + layout.Client + " scheduler apply --clear-policy`"
	}
	return standing
}

func refusalFinding(reason rollout.Reason, cause string, layout *distribution.Layout) finding.Finding {
	refusal := finding.Errorf("", "it would be refused with %s. %s", reason, cause)
	if reason == rollout.HarmsWorkloads {
		refusal.Message += " If that is meant, use `" + layout.Client + " scheduler apply --accept-harm`."
	}
	return refusal
}

func refusedBy(image bundle.Image, verdict rehearsal.Verdict) finding.List {
	if verdict.Failure == "" {
		return nil
	}
	return finding.List{finding.Errorf("", "kube-scheduler %s refuses it: %s", image.Version, verdict.Failure)}
}

type localScheduler struct {
	binary rehearsal.Binary
	image  bundle.Image
}

func (l localScheduler) identify(_ context.Context, proposal *gate.Proposal) (finding.List, error) {
	proposal.Inputs.Image = l.image
	proposal.Inputs.SchedulerIsChosen = true
	return nil, nil
}

func (l localScheduler) ask(ctx context.Context, proposal gate.Proposal) (finding.List, string, error) {
	const notChecked = "whether pods get bound, extenders answer, and the TLS flags and secret files work. " +
		"--server-side rehearses that."
	verdict, err := l.binary.Validate(ctx, proposal.Bundle)
	return refusedBy(l.image, verdict), notChecked, err
}
