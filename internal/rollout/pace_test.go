package rollout

import (
	"testing"
	"time"
)

func TestProven(t *testing.T) {
	second := rolling(Scheduler{Ready: true})
	second.Nodes[1].Current = 2
	for name, test := range map[string]struct {
		cluster   Cluster
		newBundle bool
		seconds   int
	}{
		"the first node is watched":    {rolling(Scheduler{Ready: true}), true, 5},
		"a later one is not":           {second, true, 0},
		"nor is a rollback or renewal": {rolling(Scheduler{Ready: true}), false, 0},
		"a restart is watched longer":  {rolling(Scheduler{Ready: true, Restarts: 1}), false, 15},
	} {
		timers := &Timers{}
		for seconds := range 20 {
			if proven := Proven(test.cluster, test.newBundle, at(timers, seconds))["n0"]; proven != (seconds >= test.seconds) {
				t.Errorf("%s: proven is %t after %d s", name, proven, seconds)
			}
		}
	}
	if Proven(rolling(Scheduler{Started: true}), false, at(&Timers{}, 0))["n0"] {
		t.Error("a scheduler that is not ready is proven")
	}
}

func TestHeldBy(t *testing.T) {
	cluster := settled(1)
	cluster.Latest, cluster.Nodes[0].Current = 2, 2
	if node := HeldBy(cluster); node != "" {
		t.Errorf("a healthy rollout is held by %s", node)
	}
	if cluster.Nodes[0].Scheduler.Ready = false; HeldBy(cluster) != "n0" {
		t.Error("the rollout goes on although its first node has failed since")
	}
}

func TestBypassed(t *testing.T) {
	cluster := settled(1)
	cluster.Latest, cluster.Nodes[2].Ready = 2, false
	if names := Bypassed(cluster); names != nil {
		t.Errorf("an ordinary rollout passes %v", names)
	}
	if cluster.Nodes[0].Scheduler.Crash = crashing(0).Crash; len(Bypassed(cluster)) != 1 {
		t.Error("a crashing scheduler waits for a node that is down")
	}
}

func TestLost(t *testing.T) {
	for created, patience := range map[time.Time]int{start.Add(time.Hour): 10, start.Add(-time.Hour): 60} {
		cluster, timers := settled(1), &Timers{}
		cluster.Nodes[1].Scheduler, cluster.Nodes[1].Created = Scheduler{}, created
		for _, seconds := range []int{0, patience - 1, patience} {
			lost := Lost(cluster, func(Node) bool { return true }, func(int32) time.Time { return start }, at(timers, seconds))
			if (lost == "n1") != (seconds == patience) {
				t.Errorf("after %d of %d s, lost is %q", seconds, patience, lost)
			}
		}
	}
}
