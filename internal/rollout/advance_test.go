package rollout

import (
	"testing"
	"time"
)

func crashing(after time.Duration) Scheduler {
	return Scheduler{Started: true, Restarts: 1, Crash: &Crash{Container: "kube-scheduler", Error: "boom", At: start.Add(after)}}
}

func TestConvict(t *testing.T) {
	bad := proposal("1.34.3", "parallelism: 2")
	trial := Approved(rolledOut(State{}, proposal("1.34.3", ""), 1), bad, nil)
	nodeDown := rolling(crashing(0))
	nodeDown.Nodes[0].Ready = false
	sick := settled(1)
	sick.Nodes[0].Scheduler.Ready = false
	good := rolledOut(State{}, proposal("1.34.3", ""), 1)
	wasAiling := Approved(Record(good, sick, good.Approved.Hash, start), bad, nil)
	readyAfter := func(exit Crash) Cluster {
		return rolling(Scheduler{Started: true, Ready: true, Restarts: 1, LastExit: &exit})
	}
	for name, test := range map[string]struct {
		state      State
		cluster    Cluster
		seconds    int
		lastOutage time.Time
		want       string
	}{
		"a crash":                        {trial, rolling(crashing(0)), 0, time.Time{}, "on node n0 the container kube-scheduler keeps crashing: boom"},
		"a crash during an outage":       {trial, rolling(crashing(0)), 10, start.Add(time.Second), ""},
		"a slow start":                   {trial, rolling(Scheduler{Started: true}), 59, time.Time{}, ""},
		"never ready":                    {trial, rolling(Scheduler{Started: true}), 60, time.Time{}, "on node n0 it was not ready within 1m0s"},
		"a large cluster's slow start":   {Approved(trial, bad, &Approval{StartSeconds: 60}), rolling(Scheduler{Started: true}), 170, time.Time{}, ""},
		"an image that is still absent":  {trial, rolling(Scheduler{}), 3600, time.Time{}, ""},
		"a node that was failing before": {wasAiling, rolling(crashing(0)), 3600, time.Time{}, ""},
		"a leader's one panic":           {trial, readyAfter(Crash{Container: "c", Error: "panic: x", Panic: true}), 0, time.Time{}, "on node n0 the container c crashed: panic: x"},
		"a leader's lost lease":          {trial, readyAfter(Crash{At: start}), 3600, time.Time{}, ""},
		"a node that is down":            {trial, nodeDown, 3600, time.Time{}, ""},
		"no last good Bundle":            {Approved(State{}, bad, nil), rolling(crashing(0)), 3600, time.Time{}, ""},
	} {
		suspects, timers := Suspects(test.state, test.cluster, bad.Bundle.Hash()), &Timers{}
		Convict(test.state, suspects, at(timers, 0), test.lastOutage)
		if got := Convict(test.state, suspects, at(timers, test.seconds), test.lastOutage); got != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestALateCrashIsRolledBackOnce(t *testing.T) {
	good, bad := proposal("1.34.3", ""), proposal("1.34.3", "parallelism: 2")
	state := rolledOut(rolledOut(State{}, good, 1), bad, 2)
	crashedAfter := func(revision int32, after time.Duration) Cluster {
		cluster := settled(revision)
		cluster.Nodes[1].Scheduler = crashing(after)
		cluster.Nodes[1].Scheduler.Revision = revision
		return cluster
	}
	if Suspects(state, crashedAfter(2, Probation+time.Second), bad.Bundle.Hash()) != nil {
		t.Error("a crash after the probation is blamed on the Bundle")
	}
	if Suspects(state, crashedAfter(2, time.Minute), bad.Bundle.Hash()) == nil {
		t.Fatal("a crash in the probation is not")
	}
	state = RollBack(state, 2, "it crashed")
	if !state.ApprovedBundle().Equal(good.Bundle) || state.History[1].Outcome != Failed {
		t.Errorf("after the rollback: %+v", state)
	}
	if Suspects(state, crashedAfter(3, time.Minute), good.Bundle.Hash()) != nil {
		t.Error("the rollback can itself be rolled back")
	}
}

func TestABundleIsGoodOnlyOnceEveryNodeRunsIt(t *testing.T) {
	good, next := proposal("1.34.3", ""), proposal("1.34.3", "parallelism: 2")
	cluster := settled(2)
	cluster.Nodes[2].Scheduler.Ready = false
	state := Record(Approved(rolledOut(State{}, good, 1), next, nil), cluster, next.Bundle.Hash(), start)
	if state.LastGood.Hash != good.Bundle.Hash() {
		t.Error("it is good with a node unready")
	}
	if state = Record(state, settled(2), next.Bundle.Hash(), start); state.LastGood.Hash != next.Bundle.Hash() {
		t.Error("it is not good with every node ready")
	}
}
