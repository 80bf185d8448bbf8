package rollout_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestOneNodeGoesFirstAndTheLeaderLast(t *testing.T) {
	e := newEngine(t)
	e.node(0).Leads = true
	e.node(2).Leads = false
	e.edit("B")
	e.land(1)
	e.run(4)
	e.expectInstalls("n1")

	e.run(1)
	e.expectInstalls("n1", "n2")
	e.run(30)
	e.expectInstalls("n1", "n2")

	e.land(2)
	e.node(2).Scheduler.Ready = false
	e.run(1)
	e.expectInstalls("n1", "n2", "n0")
}

func TestTheLeaderFollowsAnInstallerThatIsAtWork(t *testing.T) {
	e := newEngine(t)
	e.node(0).Leads = true
	e.node(2).Leads = false
	e.edit("B")
	e.land(1)
	e.run(5)
	e.node(2).Installer = rollout.Installer{Revision: 2}
	e.run(1)
	e.expectInstalls("n1", "n2")

	e.node(2).Installer.IsRunning = true
	e.run(1)
	e.expectInstalls("n1", "n2", "n0")
}

func TestARestartedSchedulerIsWatchedLonger(t *testing.T) {
	e := newEngine(t)
	e.edit("B")
	e.land(0)
	e.node(0).Scheduler.Restarts = 1
	e.run(15)
	e.expectInstalls("n0")
	e.run(1)
	e.expectInstalls("n0", "n1")
}

func TestARolloutWaits(t *testing.T) {
	for name, fault := range map[string]func(*engine){
		"while its first node has fallen over": func(e *engine) { e.node(0).Scheduler.Ready = false },
		"while its first node is out of sight": func(e *engine) { e.node(0).Scheduler = rollout.Scheduler{} },
		"while a node is down":                 func(e *engine) { e.node(1).Ready = false },
	} {
		t.Run(name, func(t *testing.T) {
			e := newEngine(t)
			e.edit("B")
			e.land(0)
			e.run(6)
			e.land(1)
			e.node(1).Scheduler.Ready = false
			fault(e)
			e.run(20)
			e.expectInstalls("n0", "n1")
		})
	}
}

func TestADamagedNodeIsRepairedWithANewPod(t *testing.T) {
	for phrase, test := range map[string]struct {
		fault   func(*rollout.Scheduler)
		seconds int
	}{
		"n1 has changed or missing files: config.yaml": {
			func(s *rollout.Scheduler) { s.Changed = []string{"config.yaml"} }, 5,
		},
		"n1 runs revision 7 in place of 1": {func(s *rollout.Scheduler) { s.Revision = 7 }, 5},
		"n1 has no scheduler pod":          {func(s *rollout.Scheduler) { *s = rollout.Scheduler{} }, 30},
		"n1 keeps crashing on a proven revision": {
			func(s *rollout.Scheduler) { rollouttest.Crash(s, 3, rollouttest.Start) }, 60,
		},
	} {
		t.Run(phrase, func(t *testing.T) {
			e := newEngine(t)
			test.fault(&e.node(1).Scheduler)
			e.run(test.seconds)
			e.expectInstalls()
			if e.Cluster.Settled() {
				t.Error("the cluster reads as settled")
			}

			e.run(1)
			if !slices.Equal(e.installs, []rollout.Install{{Node: "n1", Revision: 1, Attempt: 1}}) {
				t.Fatalf("the installs are %v", e.installs)
			}
			rollouttest.Mentions(t, e.announced[rollout.EventReinstalling], phrase)
		})
	}
}

func TestWhenAllNodesAreDamagedOneStaysUp(t *testing.T) {
	e := newEngine(t)
	for i := range 3 {
		e.node(i).Scheduler.Changed = []string{"manifest"}
	}
	e.run(120)
	e.expectInstalls("n0", "n1")
	e.land(0)
	e.run(1)
	e.expectInstalls("n0", "n1", "n2")
}

func TestAFailedInstallerIsRetriedWithBackOff(t *testing.T) {
	e := newEngine(t)
	e.edit("B")
	for attempt, wait := range []int{5, 10, 20} {
		e.node(0).Installer.Phase = rollout.InstallerFailed
		e.node(0).Installer.Error = "disk full"
		e.run(wait - 1)
		if len(e.installs) != attempt+1 {
			t.Fatalf("attempt %d is followed too soon", attempt)
		}
		e.run(1)
	}
	e.expectInstalls("n0", "n0", "n0", "n0")
	progress := e.state.ProgressOf("n0")
	if progress.Error != "disk full" || progress.Attempt != 3 {
		t.Errorf("the progress is %+v", progress)
	}
	e.expectApproved("B")
}

func TestAfterALostStateTheFirstNodeStaysTheOnlyOne(t *testing.T) {
	e := newEngine(t)
	e.edit("B")
	e.state.Nodes = nil
	e.node(0).Leads = true
	e.node(2).Leads = false
	e.run(30)
	e.expectInstalls("n0")
}

func TestALeaseThatHasRunOutIsFreed(t *testing.T) {
	for name, test := range map[string]struct {
		age     time.Duration
		seconds int
	}{
		"seen from its last renewal": {0, 137},
		"long gone when first seen":  {time.Hour, 30},
		"with a timestamp far ahead": {-time.Hour, 137},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEngine(t)
			e.leaseIsStuck = true
			e.Lease.Renewed = rollouttest.At(e.second + 1).Add(-test.age)
			e.run(test.seconds)
			if e.asked != nil {
				t.Fatalf("too soon: %v", e.asked)
			}
			e.run(1)
			if !slices.Equal(e.asked, []rollout.Action{rollout.ReleaseLease{Lease: e.Lease}}) {
				t.Errorf("got %v", e.asked)
			}
		})
	}
}

func TestAPodThatStaysUnseenIsSeldomRestarted(t *testing.T) {
	e := newEngine(t)
	e.node(1).Scheduler = rollout.Scheduler{}
	for range 3600 {
		e.run(1)
		e.node(1).Installer.Phase = rollout.InstallerSucceeded
	}
	e.expectInstalls("n1", "n1", "n1", "n1")
}

func TestALostStateLeavesAHalfFinishedRolloutOnTrial(t *testing.T) {
	cluster := rollouttest.Settled(1, "")
	cluster.Nodes[0].Current = 2
	cluster.Nodes[1].Current = 0
	if got := cluster.OldestConfirmed(); got != 1 {
		t.Errorf("revision %d would be taken for the last good one", got)
	}
}

func TestKeep(t *testing.T) {
	behind := func(current int32) rollout.Cluster {
		cluster := rollouttest.Settled(20, "")
		cluster.Nodes[0].Current = current
		return cluster
	}
	for name, test := range map[string]struct {
		cluster rollout.Cluster
		limits  rollout.Limits
		want    []int32
	}{
		"at rest":             {behind(20), rollout.Limits{Succeeded: 2, Failed: 5}, []int32{19, 20}},
		"in a rollout":        {behind(19), rollout.Limits{Succeeded: 2, Failed: 2}, nil},
		"a node far behind":   {behind(3), rollout.Limits{Succeeded: 1, Failed: 2}, []int32{3, 19, 20}},
		"any negative limit":  {behind(20), rollout.Limits{Succeeded: -7, Failed: 2}, nil},
		"the largest of them": {behind(20), rollout.Limits{Succeeded: math.MaxInt32, Failed: 2}, nil},
	} {
		kept, mayPrune := rollout.RevisionsToKeep(test.cluster, test.limits)
		if mayPrune != (test.want != nil) || mayPrune && !slices.Equal(kept, test.want) {
			t.Errorf("%s: got %v, %t", name, kept, mayPrune)
		}
	}
}

func TestEachNodeThatWaitsSaysWhy(t *testing.T) {
	e := newEngine(t)
	expect := func(want ...rollout.Wait) {
		t.Helper()
		for i, progress := range e.state.Nodes {
			if progress.Wait != want[i] {
				t.Errorf("%s waits for %+v, not %+v", progress.Node, progress.Wait, want[i])
			}
		}
	}

	e.node(1).Ready = false
	e.edit("B")
	e.run(1)
	down := rollout.Wait{Reason: rollout.NodeIsNotReady, Node: "n1"}
	expect(down, down, down)

	e.node(1).Ready = true
	e.run(1)
	first := rollout.Wait{Reason: rollout.FirstNodeIsTesting, Node: "n0"}
	expect(rollout.Wait{}, first, first)

	e.land(0)
	e.run(10)
	expect(rollout.Wait{}, rollout.Wait{}, rollout.Wait{Reason: rollout.LeaderGoesLast, Node: "n1"})

	e.finish()
	expect(rollout.Wait{}, rollout.Wait{}, rollout.Wait{})
}
