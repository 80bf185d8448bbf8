package rollout_test

import (
	"slices"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

// withFailingLeader has long been running B, whose leader now fails on a pod.
func withFailingLeader(t *testing.T) *engine {
	t.Helper()
	e := newEngine(t)
	e.rollOut("B")
	e.run(600)
	e.node(2).Scheduler.FailedPod = &rollout.FailedPod{ID: "p", Profile: "packer", Error: "the pod's error"}
	e.run(1)
	e.expectAsked(rollout.TestLeader{Subject: "p", Profile: "packer"})
	return e
}

func (e *engine) expectAsked(actions ...rollout.Action) {
	e.Helper()
	if !slices.Equal(e.asked, actions) {
		e.Fatalf("it asks for %+v, not %+v", e.asked, actions)
	}
}

func (e *engine) answerTest(failed bool) {
	e.LeaderTest = rollout.LeaderTest{Subject: "p", At: e.now(), Failed: failed, Error: "refused"}
	e.run(1)
}

func TestOnePodsOwnErrorIsNoFault(t *testing.T) {
	e := withFailingLeader(t)
	e.answerTest(false)
	e.run(3600)
	e.expectAsked()
	if e.state.Attempts == nil || e.state.Attempts.StopsEveryPod() {
		t.Errorf("the attempts are %+v", e.state.Attempts)
	}

	// The same pod failing anew is cause for another canary.
	failed := e.node(2).Scheduler.FailedPod
	e.node(2).Scheduler.FailedPod = nil
	e.run(1)
	e.node(2).Scheduler.FailedPod = failed
	e.run(1)
	e.expectAsked(rollout.TestLeader{Subject: "p", Profile: "packer"})
}

func TestFailingAttemptsRollBackOnlyTheirCause(t *testing.T) {
	for working, wantApproved := range map[string]string{"": "B", rollouttest.Approval("A").Hash: "A"} {
		e := withFailingLeader(t)
		e.answerTest(true)
		e.expectAsked()

		// B is proven, so what it needs gets two minutes to come back.
		e.run(119)
		e.answerTest(true)
		e.expectAsked(rollout.Compare{Revision: 2, Node: "n2", Profile: "packer"})
		rollouttest.Mentions(t, e.announced[rollout.EventAttemptsFailing], "n2", "refused")

		e.Comparison = rollout.Comparison{Revision: 2, At: e.now(), WorkingFallback: working}
		e.run(1)
		e.expectApproved(wantApproved)

		// Only a canary ends it, not a report that has gone with its leader.
		e.node(2).Scheduler.FailedPod = nil
		e.run(30)
		if !e.state.Attempts.StopsEveryPod() {
			t.Error("it ends without a canary")
		}
		e.answerTest(false)
		if e.state.Attempts != nil {
			t.Error("it outlasts a canary that is bound")
		}
	}
}

func TestSilenceCountsOnlyFromALeaderThatRenewsItsLease(t *testing.T) {
	e := withFailingLeader(t)
	e.leaseIsStuck = true
	silence := func() {
		e.run(10)
		e.LeaderTest = rollout.LeaderTest{Subject: "p", At: e.now(), Failed: true}
		e.run(1)
	}
	for range 3 {
		silence()
	}
	if e.state.Attempts.StopsEveryPod() {
		t.Fatal("a leader that may be dead is said to fail its attempts")
	}

	e.Lease.Renewed = e.now()
	silence()
	if e.state.Attempts.CanaryError != "the pod's error" {
		t.Errorf("the attempts are %+v", e.state.Attempts)
	}
}
