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

// checker evaluates files for the check command, against a cluster and a real scheduler if the flags ask for them.
type checker struct {
	// client is nil without a cluster. In that case only Inputs.Layout is set in current.
	client  *inspect.Client
	current inspect.Settings
	// scheduler is nil unless --scheduler-binary, --server-side or --image is given.
	scheduler  realScheduler
	notChecked string
}

// realScheduler is a kube-scheduler that tests settings: a program on this machine, or an image run on the cluster.
type realScheduler interface {
	// identify adds the scheduler's version and feature gates to a Proposal.
	// It returns findings if the scheduler cannot report them.
	identify(ctx context.Context, proposal *gate.Proposal) (finding.List, error)
	// test runs the scheduler with a Proposal that has passed the other gates. notChecked tells the user what this test
	// does not cover.
	test(ctx context.Context, proposal gate.Proposal) (_ finding.List, notChecked string, _ error)
}

func (a *app) newChecker(ctx context.Context, options checkOptions) (*checker, error) {
	c := &checker{notChecked: "the names of flags, feature gates and added plugins, " +
		"extenders' certificates, and whether pods get bound. " +
		"--scheduler-binary and --server-side ask a real scheduler."}
	c.current.Inputs.Layout = a.layout

	var err error
	usesPods := options.serverSide || options.image != ""
	if usesPods || options.fromCluster {
		if c.client, c.current, err = a.readCluster(ctx); err != nil {
			return nil, err
		}
	}

	if usesPods {
		c.scheduler, err = a.newClusterScheduler(ctx, c.client, options.image)
	} else if options.binary != "" {
		local := localScheduler{binary: rehearsal.Binary{Path: options.binary, Layout: a.layout}}
		local.image, err = run.InspectBinary(ctx, options.binary)
		c.scheduler = local
	}
	return c, err
}

// check evaluates the operator's gates on a set of settings, and returns the findings with their places in the files.
func (c *checker) check(ctx context.Context, set settings.Set) (finding.List, error) {
	proposal, err := proposalWith(ctx, c.client, c.current, set)
	if err != nil {
		return nil, err
	}
	if c.scheduler != nil && proposal.Unusable == nil {
		if faults, err := c.scheduler.identify(ctx, &proposal); faults != nil || err != nil {
			return set.MapToFiles(faults), err
		}
	}

	proposal.Bundle, proposal.Findings = bundle.Render(proposal.Inputs)
	findings := settingsFindings(&proposal, set)
	if layout := proposal.Inputs.Layout; proposal.Inputs.Policy() != "" && !set.Has(layout.Sources.Preset) {
		findings = append(findings, existingPolicyFinding(layout, set))
		proposal.Inputs = proposal.Inputs.WithoutPolicy()
	}

	step, err := c.plan(ctx, &proposal)
	switch {
	case err != nil || findings.Refuses():
	case step.Action == gate.Refuse:
		findings = append(findings, refusalFinding(step.Reason, step.Cause, proposal.Inputs.Layout))
	case c.scheduler != nil:
		var faults finding.List
		faults, c.notChecked, err = c.scheduler.test(ctx, proposal)
		findings = append(findings, faults...)
	}
	return set.MapToFiles(findings), err
}

func (c *checker) plan(ctx context.Context, proposal *gate.Proposal) (gate.Step, error) {
	if c.client == nil {
		return gate.PlanSettings(proposal), nil
	}
	return c.client.Plan(ctx, proposal)
}

// existingPolicyFinding reports that the cluster still has spec.policy set.
// With files it is only a warning, since they are taken to be the Policy's replacement.
func existingPolicyFinding(layout *distribution.Layout, set settings.Set) finding.Finding {
	existing := policyFinding(layout)
	if len(set) > 0 {
		existing.Severity = finding.Warning
		existing.Message = "is still set, so these settings need `" + layout.Client + " scheduler apply --clear-policy`"
	}
	return existing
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

func (l localScheduler) test(ctx context.Context, proposal gate.Proposal) (finding.List, string, error) {
	const notChecked = "whether pods get bound, extenders answer, and the TLS flags and secret files work. " +
		"--server-side rehearses that."
	verdict, err := l.binary.Validate(ctx, proposal.Bundle)
	return refusedBy(l.image, verdict), notChecked, err
}
