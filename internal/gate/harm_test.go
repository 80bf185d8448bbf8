package gate

import (
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestHarmIsAcceptedForOneChangeOnly(t *testing.T) {
	running := proposal("1.34.3", "")
	harmful := proposal("1.34.3", "parallelism: 2")
	verdict := rehearsal.Verdict{Harm: "It strands web."}
	state := rolledOut(running)
	acceptance := Acceptance(state, harmful.Bundle)

	RecordRehearsal(state, &harmful, verdict)
	step := plan(state, harmful)
	if step.Action != Refuse || step.Reason != rollout.HarmsWorkloads || !state.Approved.Is(running.Bundle.Hash()) {
		t.Fatalf("got %+v", step)
	}
	rollouttest.Mentions(t, step.Message, "It strands web.", AcceptHarmAnnotation(openshift.Layout())+"="+acceptance)

	skipped := harmful
	skipped.SkipRehearsal = true
	if step := plan(state, skipped); step.Action != Approve {
		t.Errorf("with the rehearsal skipped, got %+v", step)
	}
	harmful.AcceptedHarm = acceptance
	if step := plan(state, harmful); step.Action != Rehearse {
		t.Errorf("once accepted, got %+v", step)
	}

	another := proposal("1.34.3", "parallelism: 3")
	another.AcceptedHarm = acceptance
	for name, test := range map[string]struct {
		proposal Proposal
		revision int32
		verdict  rehearsal.Verdict
		want     Action
	}{
		"that change":           {harmful, 0, verdict, Keep},
		"another change":        {another, 0, verdict, Refuse},
		"that change, later":    {harmful, 5, verdict, Refuse},
		"one that cannot start": {harmful, 0, rehearsal.Verdict{Failure: "it exits"}, Refuse},
	} {
		state := rolledOut(running)
		state.LastGood.Revision = test.revision
		RecordRehearsal(state, &test.proposal, test.verdict)
		if step := plan(state, test.proposal); step.Action != test.want {
			t.Errorf("%s: got %+v", name, step)
		}
	}
}
