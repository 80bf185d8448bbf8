package gate_test

import (
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// onKubeadm takes nil for no object.
func onKubeadm(object *settingsobject.Stored) gate.Proposal {
	p := gate.Proposal{Inputs: bundle.Inputs{Layout: kubeadm.Layout()}}
	p.SetObject(object)
	p.Bundle, p.Findings = bundle.RenderOrNoSettings(p.Inputs)
	return p
}

func rolledOut(p gate.Proposal) *rollout.State {
	state := &rollout.State{}
	gate.RecordApproval(state, &p, nil)
	state.LastGood = state.Approved
	return state
}

func plan(state *rollout.State, p gate.Proposal) gate.Step {
	gate.ForgetOtherFailure(state, &p)
	return gate.Plan(state, &p, rollouttest.Settled(2, ""))
}

func TestRemovingTheSettingsIsGatedAndHasOneWayToAccept(t *testing.T) {
	for name, verdict := range map[string]rehearsal.Verdict{
		"harm":                  {Harm: "It finds no node for web."},
		"a manifest that fails": {Failure: "the scheduler did not start"},
	} {
		state := rolledOut(onKubeadm(&settingsobject.Stored{}))
		removal := onKubeadm(nil)
		command := "kubectl annotate --overwrite -n kube-scheduler-operator configmap/operator-status " +
			settingsv1.Group + "/accept-harm=" + gate.Acceptance(state, removal.Bundle)

		step := plan(state, removal)
		blocked := gate.WithRetries(step, gate.Retries{Count: 3, Last: "no node is ready"}, rollout.Cluster{})
		if step.Action != gate.Rehearse || !strings.HasSuffix(blocked.TransientError, command) {
			t.Errorf("%s: it begins with %+v", name, blocked)
		}

		gate.RecordRehearsal(state, &removal, verdict)
		step = plan(state, removal)
		gate.RecordDecision(state, &removal, step)
		isRefused := step.Action == gate.Refuse && strings.HasSuffix(step.Message, command)
		if !isRefused || state.Approved.Bundle.HasNoSettings() {
			t.Errorf("%s: it goes on with %+v", name, step)
		}

		removal.SetAnnotations(map[string]string{settingsv1.Group + "/accept-harm": state.Decision.Acceptance})
		if step := plan(state, removal); step.Action != gate.Approve {
			t.Errorf("%s: once accepted, it ends with %+v", name, step)
		}
	}
}

func TestOnlySettingsThatTheNodesHaveNeedARehearsalToGo(t *testing.T) {
	for revision, want := range map[int32]gate.Action{rollout.NoSettingsRevision: gate.Approve, 7: gate.Rehearse} {
		removal := onKubeadm(nil)
		if step := gate.Plan(&rollout.State{}, &removal, rollouttest.Settled(revision, "")); step.Action != want {
			t.Errorf("a new installation on nodes with revision %d gives %+v", revision, step)
		}
	}
}

func TestAnObjectThatIsReplacedChangesNothing(t *testing.T) {
	running := onKubeadm(&settingsobject.Stored{})
	failed := onKubeadm(&settingsobject.Stored{Spec: settingsv1.Spec{LogLevel: "Debug"}})
	state := rolledOut(running)
	state.Failure = &rollout.Failure{Key: failed.Bundle.Hash(), Reason: rollout.RolledBack}

	between := onKubeadm(nil)
	between.ObjectWasJustDeleted = true
	if step := plan(state, between); step.Action != gate.Wait {
		t.Errorf("the gap gives %+v", step)
	}
	if step := plan(state, failed); step.Reason != rollout.RolledBack {
		t.Errorf("settings that have failed are tried again: %+v", step)
	}
	if step := plan(state, running); step.Action != gate.Keep {
		t.Errorf("the running settings give %+v", step)
	}
}
