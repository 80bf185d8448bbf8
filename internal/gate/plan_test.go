package gate

import (
	"errors"
	"strings"
	"testing"

	operatorv1 "github.com/openshift/api/operator/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// proposal is one release of a scheduler version with a line of configuration, for an API server at 1.34.
func proposal(scheduler, config string) Proposal {
	image := "hyperkube:" + scheduler
	server := version.MustParseGeneric("1.34.3")
	p := Proposal{APIServers: APIServers{server, server}, Inputs: bundle.Inputs{
		Layout:  openshift.Layout(),
		Release: bundle.Release{Image: image, Version: "release-" + scheduler},
		Image:   bundle.Image{Name: image, Version: scheduler},
	}}
	if config != "" {
		text := "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n" + config
		p.Inputs = p.Inputs.With(bundle.FilePart(openshift.ConfigSource, []byte(text)))
	}
	p.Bundle, p.Findings = bundle.Render(p.Inputs)
	return p
}

// rolledOut is the State once a proposal runs everywhere.
func rolledOut(p Proposal) *rollout.State {
	state := &rollout.State{}
	RecordApproval(state, &p, nil)
	state.LastGood = state.Approved
	return state
}

func plan(state *rollout.State, p Proposal) Step {
	ForgetOtherFailure(state, &p)
	return Plan(state, &p, rollouttest.Settled(1, ""))
}

func TestPlan(t *testing.T) {
	running := proposal("1.34.3", "")
	with := func(p Proposal, change func(*Proposal)) Proposal {
		change(&p)
		return p
	}
	for name, test := range map[string]struct {
		proposal Proposal
		action   Action
		reason   rollout.Reason
		text     string
	}{
		"unchanged": {running, Keep, "", ""},
		"an edit": {
			proposal("1.34.3", "parallelism: 2"), Rehearse, rollout.Rehearsing, "configuration changed",
		},
		"a skipped one": {
			with(proposal("1.34.3", "parallelism: 2"), func(p *Proposal) { p.SkipRehearsal = true }), Approve, "", "",
		},
		"a bad edit": {
			with(proposal("1.34.3", "parallelism: 0"), func(p *Proposal) { p.SkipRehearsal = true }),
			Refuse, rollout.ConfigurationInvalid, "line 3, parallelism",
		},
		"a Policy": {
			with(proposal("1.34.3", "parallelism: 0"), func(p *Proposal) {
				p.Inputs = p.Inputs.With(bundle.Part{Source: openshift.SchedulerSource, Policy: "old"})
			}),
			Refuse, rollout.PolicyRemoved, "oc patch",
		},
		"a missing input": {
			with(running, func(p *Proposal) { p.Unusable = errors.New("x is gone") }),
			Refuse, rollout.InputUnusable, "x is gone",
		},
		"an unseen image": {
			with(running, func(p *Proposal) { p.Inputs.Image = bundle.Image{} }),
			Inspect, rollout.Rehearsing, "hyperkube:1.34.3",
		},
		"a missing fix, before skew and configuration": {
			proposal("1.24.3", "parallelism: 0"), Refuse, rollout.FixMissing, "SchedulerError",
		},
		"one minor behind":  {proposal("1.33.4", ""), Rehearse, rollout.Rehearsing, "scheduler 1.33.4"},
		"two minors behind": {proposal("1.32.3", ""), Refuse, rollout.VersionSkew, "1.33 or 1.34"},
		"a minor ahead":     {proposal("1.35.0", ""), Wait, rollout.WaitingForAPIServer, "reach 1.35"},
		"ahead of one API server": {
			with(proposal("1.35.0", ""), func(p *Proposal) {
				p.APIServers.Newest = version.MustParseGeneric("1.35.0")
			}),
			Wait, rollout.WaitingForAPIServer, "reach 1.35",
		},
	} {
		t.Run(name, func(t *testing.T) {
			step := plan(rolledOut(running), test.proposal)
			if step.Action != test.action || step.Reason != test.reason {
				t.Fatalf("got %+v", step)
			}
			rollouttest.Mentions(t, step.Message, test.text)
			if step.Action == Refuse {
				rollouttest.Mentions(t, step.Message, "Revision 1 is running on 3 of 3 nodes.")
			}
		})
	}
}

func TestAFailedBundleWaitsForAnInputToChange(t *testing.T) {
	good := proposal("1.34.3", "")
	bad := proposal("1.34.3", "parallelism: 2")
	forced := bad
	forced.Inputs = bad.Inputs.With(bundle.ObjectPart(settingsv1.Spec{ForceRedeploymentReason: "again"}))
	forced.Bundle, _ = bundle.Render(forced.Inputs)

	for want, next := range map[Action]Proposal{Refuse: bad, Rehearse: forced, Keep: good} {
		state := rolledOut(good)
		state.Failure = &rollout.Failure{Key: bad.Bundle.Hash(), Reason: rollout.RolledBack}
		step := plan(state, next)
		if step.Action != want {
			t.Errorf("want %s, got %+v", want, step)
		}
	}
}

func TestTheRemedyForANewImageNamesUnchangedSettings(t *testing.T) {
	for want, test := range map[string]struct{ config, overrides string }{
		"Correct the release's image":                       {"", ""},
		"Correct spec.unsupportedConfigOverrides.arguments": {"", `{"arguments":{"removed-flag":"1"}}`},
		"Correct the config map":                            {"parallelism: 2", ""},
	} {
		on := func(scheduler string) Proposal {
			p := proposal(scheduler, test.config)
			var spec operatorv1.StaticPodOperatorSpec
			spec.UnsupportedConfigOverrides.Raw = []byte(test.overrides)
			p.Inputs = p.Inputs.With(openshift.OperatorPart(spec))
			p.Bundle, _ = bundle.Render(p.Inputs)
			return p
		}
		state := rolledOut(on("1.33.4"))
		next := on("1.34.3")
		RecordRehearsal(state, &next, rehearsal.Verdict{Failure: "it exits"})

		message := plan(state, next).Message
		rollouttest.Mentions(t, message, want)
		if strings.Count(want+message, "release's image") == 1 {
			t.Errorf("the image is blamed too: %s", message)
		}
	}
}

func TestAFeatureGateIsRehearsedAgainOnceTheAPIServersHaveIt(t *testing.T) {
	withGate := func(on bool) Proposal {
		p := proposal("1.34.3", "")
		p.Inputs.Gates = map[string]bool{"Devices": on}
		p.Inputs.Image.Gates = []string{"Devices"}
		p.Bundle, _ = bundle.Render(p.Inputs)
		return p
	}
	expect := func(step Step, action Action) {
		t.Helper()
		if step.Action != action {
			t.Fatalf("the step is %+v", step)
		}
	}
	state := rolledOut(withGate(false))
	next := withGate(true)

	expect(plan(state, next), Rehearse)
	RecordRehearsal(state, &next, rehearsal.Verdict{Failure: "it never got ready"})
	expect(plan(state, next), Refuse)

	next.APIServersAreRolling = true
	expect(plan(state, next), Wait)
	next.APIServersAreRolling = false
	expect(plan(state, next), Rehearse)

	// A second failure stands, whatever the API servers do.
	RecordRehearsal(state, &next, rehearsal.Verdict{Failure: "it never got ready"})
	next.APIServersAreRolling = true
	expect(plan(state, next), Refuse)

	// A rollout of the API servers holds up no other change.
	edit := withGate(false)
	edit.Inputs = edit.Inputs.With(bundle.ObjectPart(settingsv1.Spec{LogLevel: "Debug"}))
	edit.APIServersAreRolling = true
	edit.Bundle, _ = bundle.Render(edit.Inputs)
	expect(plan(state, edit), Rehearse)
}

func TestRolledBackIsSaidOnlyOnceItIsSo(t *testing.T) {
	state := rolledOut(proposal("1.34.3", ""))
	bad := proposal("1.34.3", "parallelism: 2")
	state.Failure = &rollout.Failure{
		Key: bad.Bundle.Hash(), Reason: rollout.RolledBack, Cause: "It was rolled back.",
		CauseWhileRollingBack: "It has failed.",
	}
	state.Nodes = []rollout.Progress{{Node: "n0", FailedRevision: 2}}
	cluster := rollouttest.Settled(3, state.Approved.Hash)

	step := Plan(state, &bad, cluster)
	if step.Reason != rollout.RollingBack || strings.Contains(step.Message, "rolled back") {
		t.Errorf("while a ready node has the revision, the step is %+v", step)
	}
	rollouttest.Mentions(t, step.Message, "It has failed.", "yet to reach n0")

	cluster.Nodes[0].Ready = false
	rollouttest.Mentions(t, Plan(state, &bad, cluster).Message, "It was rolled back.", "stays on n0")
}
