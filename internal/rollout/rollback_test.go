package rollout_test

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

const never = -1

func TestWhatFailsARevisionOnItsFirstNode(t *testing.T) {
	unready := func(e *engine) { e.node(0).Scheduler.Ready = false }
	crashed := func(e *engine) { rollouttest.Crash(&e.node(0).Scheduler, 2, e.now()) }
	exitedOnce := func(cause rollout.ExitCause) func(*engine) {
		return func(e *engine) {
			scheduler := &e.node(0).Scheduler
			rollouttest.Crash(scheduler, 1, e.now())
			scheduler.Ready = true
			scheduler.LastExit.Cause = cause
		}
	}
	for name, test := range map[string]struct {
		fault   func(*engine)
		seconds int
		why     string
	}{
		"a crash loop": {crashed, 0, "on node n0 the container kube-scheduler keeps crashing: boom"},
		"one panic":    {exitedOnce(rollout.ExitPanic), 0, "on node n0 the container kube-scheduler crashed: boom"},
		"never ready":  {unready, 60, "on node n0 it was not ready within 1m0s"},
		"a large cluster's slow start": {func(e *engine) {
			unready(e)
			e.state.Approved.StartSeconds = 60
		}, 180, "not ready within 3m0s"},
		"a crash during an outage": {func(e *engine) {
			crashed(e)
			e.Access.LastOutage = e.now()
		}, 360, "keeps crashing"},
		"a pod that never appears": {func(e *engine) {
			e.node(0).Scheduler = rollout.Scheduler{}
		}, 60, "did not appear"},

		"one exit":     {exitedOnce(rollout.ExitUnexplained), never, ""},
		"a lost lease": {exitedOnce(rollout.ExitOutside), never, ""},
		"an image that is absent": {func(e *engine) {
			e.node(0).Scheduler = rollout.Scheduler{Revision: 2}
		}, never, ""},
		"a node that is down": {func(e *engine) { crashed(e); e.node(0).Ready = false }, never, ""},
		"a lasting outage":    {func(e *engine) { crashed(e); e.hasOutage = true }, never, ""},
		"files changed by hand": {func(e *engine) {
			crashed(e)
			e.node(0).Scheduler.Changed = []string{"a"}
		}, never, ""},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEngine(t)
			e.edit("B")
			e.land(0)
			test.fault(e)
			if test.seconds == never {
				e.run(3600)
				e.expectApproved("B")
				return
			}

			e.run(test.seconds)
			e.expectApproved("B")
			e.run(1)
			e.expectApproved("A")
			e.expectInstalls("n0")
			rollouttest.Mentions(t, e.state.Failure.Cause, "Revision 2 (B) was rolled back", test.why)
		})
	}
}

func TestOnlyALastingFailureExcusesANode(t *testing.T) {
	for seconds, wantApproved := range map[int]string{1: "A", 61: "B"} {
		e := newEngine(t)
		e.node(1).Scheduler.Ready = false
		e.run(seconds)

		e.edit("B")
		for _, i := range []int{0, 1} {
			if e.node(i).Installer.Revision == 2 {
				e.land(i)
			}
			e.node(1).Scheduler.Ready = false
			e.run(6)
		}
		if e.node(1).Scheduler.Revision != 2 {
			t.Fatalf("after %d s of failing, n1 does not get the revision", seconds)
		}
		rollouttest.Crash(&e.node(1).Scheduler, 2, e.now())
		e.run(1)
		e.expectApproved(wantApproved)
	}
}

func TestProbationGoesByTheFirstCrash(t *testing.T) {
	for firstCrash, wantApproved := range map[int]string{100: "A", 121: "B"} {
		e := newEngine(t)
		e.rollOut("B")
		e.run(firstCrash)

		scheduler := &e.node(0).Scheduler
		rollouttest.Crash(scheduler, 1, e.now())
		scheduler.Ready = true
		e.run(100)
		rollouttest.Crash(scheduler, 2, e.now())
		e.run(1)
		e.expectApproved(wantApproved)
	}
}

func TestALeadersCrashIsUndonePastANodeThatIsDown(t *testing.T) {
	e := newEngine(t)
	e.rollOut("B")
	e.node(1).Ready = false
	e.leaseIsStuck = true
	for _, leader := range []int{2, 0} {
		e.expectApproved("B")
		rollouttest.Crash(&e.node(leader).Scheduler, 1, e.now())
		e.node(leader).Scheduler.Ready = true
		e.run(190)
	}
	e.expectApproved("A")

	e.publish()
	e.expectInstalls("n0")
	e.land(0)
	e.run(1)
	e.expectInstalls("n0", "n2")
}

func TestQuickEditsKeepTheProvenBundleAndRollbacksEndThere(t *testing.T) {
	e := newEngine(t)
	for _, name := range []string{"B", "C", "D"} {
		e.rollOut(name)
	}
	wanted := e.state.Approved.Hash

	// Each Bundle that comes back crashes in the same way, with every node settled on it first.
	for _, restored := range []string{"C", "A", "A"} {
		e.crashTwice(0)
		e.expectApproved(restored)
		if e.state.Failure.Key != wanted {
			t.Fatal("the Bundle that is still wanted would be tried again")
		}
		e.publish()
		e.finish()
	}

	var outcomes []rollout.Outcome
	for _, entry := range e.state.History[3:] {
		outcomes = append(outcomes, entry.Outcome)
	}
	if !slices.Equal(outcomes, []rollout.Outcome{rollout.Failed, rollout.Failed, rollout.Complete, rollout.Complete}) {
		t.Errorf("from D on, the outcomes are %v", outcomes)
	}
}

func TestTheStateNeverHoldsMoreThanThreeBundles(t *testing.T) {
	e := newEngine(t)
	for _, name := range []string{"B", "C", "D", "E"} {
		e.edit(name)
		hashes := sets.New[string]()
		for _, kept := range e.state.Kept() {
			hashes.Insert(kept.Hash)
		}
		if hashes.Len() > 3 || !hashes.Has(rollouttest.Approval("A").Hash) {
			t.Fatalf("with %s on trial it holds %v", name, hashes)
		}
		e.finish()
	}
}

func TestABundleIsGoodOnlyOnceEveryNodeRunsIt(t *testing.T) {
	e := newEngine(t)
	e.edit("B")
	e.land(0)
	e.run(6)
	e.land(1)
	e.run(1)
	e.land(2)
	e.node(2).Scheduler.Ready = false
	e.run(30)
	if !e.state.IsRollingOutChange() {
		t.Error("it is good with a node unready")
	}

	e.node(2).Scheduler.Ready = true
	e.run(1)
	if e.state.IsRollingOutChange() || !e.state.MayRollBack() {
		t.Error("it is not on probation with every node ready")
	}
}

func TestAProbationThatAnEarlierReleaseBeganGoesOn(t *testing.T) {
	e := newEngine(t)
	e.rollOut("B")
	e.state.LastGood.OnProbation = false
	e.run(1)
	e.crashTwice(0)
	e.expectApproved("A")
}

func TestCrashesThatDoNotBelongTogetherRollNothingBack(t *testing.T) {
	e := newEngine(t)
	e.rollOut("B")
	e.leaseIsStuck = true // The probation stays open.
	for _, i := range []int{0, 1, 0} {
		// The kubelet has counted the node's reboots too.
		rollouttest.Crash(&e.node(i).Scheduler, 5, e.now())
		e.node(i).Scheduler.Ready = true
		e.run(3600)
	}
	e.expectApproved("B")
	if !e.state.MayRollBack() {
		t.Error("nothing could have been rolled back")
	}
}

func TestBadCertificatesStayOnOneNode(t *testing.T) {
	e := newEngine(t)
	e.publish()
	e.land(0)
	e.node(0).Scheduler.Ready = false
	e.run(3600)
	e.expectInstalls("n0")
}

func TestAnExcusedNodeDoesNotGoFirstForOneThatIsDown(t *testing.T) {
	e := newEngine(t)
	e.node(0).Scheduler.Ready = false
	e.node(1).Ready = false
	e.run(61)
	e.edit("B")
	e.expectInstalls()
	e.node(1).Ready = true
	e.run(1)
	e.expectInstalls("n1")
}
