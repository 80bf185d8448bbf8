package rollout

import (
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

func TestPlan(t *testing.T) {
	running := proposal("1.34.3", "")
	with := func(p Proposal, change func(*Proposal)) Proposal {
		change(&p)
		return p
	}
	for name, test := range map[string]struct {
		proposal Proposal
		action   Action
		reason   Reason
		text     string
	}{
		"unchanged":       {running, Keep, "", ""},
		"an edit":         {proposal("1.34.3", "parallelism: 2"), Rehearse, Rehearsing, "configuration changed"},
		"a skipped one":   {with(proposal("1.34.3", "parallelism: 2"), func(p *Proposal) { p.SkipRehearsal = true }), Approve, "", ""},
		"a bad edit":      {with(proposal("1.34.3", "parallelism: 0"), func(p *Proposal) { p.SkipRehearsal = true }), Refuse, ConfigurationInvalid, "line 3, parallelism"},
		"a Policy":        {with(proposal("1.34.3", "parallelism: 0"), func(p *Proposal) { p.Policy = "old" }), Refuse, PolicyRemoved, "oc patch"},
		"a missing input": {with(running, func(p *Proposal) { p.Unusable = errors.New("x is gone") }), Refuse, InputUnusable, "x is gone"},
		"an unseen image": {with(running, func(p *Proposal) { p.Inputs.Image = bundle.Image{} }), Inspect, Rehearsing, "hyperkube:1.34.3"},
		"a missing fix, before skew and configuration": {proposal("1.24.3", "parallelism: 0"), Refuse, FixMissing, "SchedulerError"},
		"one minor behind":  {proposal("1.33.4", ""), Rehearse, Rehearsing, "scheduler 1.33.4"},
		"two minors behind": {proposal("1.32.3", ""), Refuse, VersionSkew, "1.33 or 1.34"},
		"a minor ahead":     {proposal("1.35.0", ""), Wait, WaitingForAPIServer, "reach 1.35"},
		"ahead of one API server": {with(proposal("1.35.0", ""), func(p *Proposal) { p.APIServers.Newest = version.MustParseGeneric("1.35.0") }),
			Wait, WaitingForAPIServer, "reach 1.35"},
	} {
		t.Run(name, func(t *testing.T) {
			step := Plan(rolledOut(State{}, running, 1), test.proposal, settled(1))
			if step.Action != test.action || step.Reason != test.reason {
				t.Fatalf("got %+v", step)
			}
			if expectText(t, step.Message, test.text); step.Action == Refuse {
				expectText(t, step.Message, "Revision 1 is running on 3 of 3 nodes.")
			}
		})
	}
}

func TestAFailedBundleWaitsForAnInputToChange(t *testing.T) {
	good, bad := proposal("1.34.3", ""), proposal("1.34.3", "parallelism: 2")
	state := RollBack(Approved(rolledOut(State{}, good, 1), bad, nil), 2, "it crashed")
	if step := Plan(Forgive(state, bad), bad, settled(3)); step.Reason != RolledBack {
		t.Errorf("it is tried again: %+v", step)
	}
	forced := bad
	forced.Inputs.ForceRedeploymentReason = "again"
	forced.Bundle, _ = bundle.Render(forced.Inputs)
	if step := Plan(Forgive(state, forced), forced, settled(3)); step.Action != Rehearse {
		t.Errorf("forceRedeploymentReason does not retry it: %+v", step)
	}
	if step := Plan(Forgive(state, good), good, settled(3)); step.Action != Keep {
		t.Errorf("undoing the edit gives %+v", step)
	}
}
