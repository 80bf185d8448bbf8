package rollout_test

import (
	"slices"
	"testing"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// runWithAgents has every agent report, but that of one node.
func (e *engine) runWithAgents(seconds, silent int) {
	for range seconds {
		for i := range e.Cluster.Nodes {
			if i != silent {
				e.node(i).Agent.Heartbeat = e.now().Truncate(15 * time.Second)
			}
		}
		e.run(1)
	}
}

func TestASilentAgentIsToldOfInTime(t *testing.T) {
	const (
		standby = 0
		leader  = 2
		none    = -1
	)
	for name, test := range map[string]struct {
		node        int
		hasReported bool
		// It is not told of after early seconds, and is after late ones.
		early, late int
	}{
		"a standby's":                 {standby, true, 15, 40},
		"the leader's":                {leader, true, 15, 40},
		"that of a node that joins":   {standby, false, 100, 130},
		"a leader's that never began": {leader, false, 15, 40},
	} {
		t.Run(name, func(t *testing.T) {
			e := newOverlayEngine(t)
			if test.hasReported {
				e.runWithAgents(30, none)
			}
			cause := func() rollout.MonitoringFaultCause { return e.state.Nodes[test.node].Unmonitored.Cause }

			e.runWithAgents(test.early, test.node)
			if cause() != "" {
				t.Fatalf("after only %d s: %s", test.early, cause())
			}
			e.runWithAgents(test.late-test.early, test.node)
			if cause() != rollout.AgentIsSilent {
				t.Fatalf("after %d s: %q", test.late, cause())
			}

			if slices.ContainsFunc(e.asked, isCanary) != (test.node == leader) {
				t.Errorf("it asks for %+v", e.asked)
			}

			e.runWithAgents(20, none)
			if cause() != "" {
				t.Errorf("with the agent back: %s", cause())
			}
		})
	}
}

func TestALeaderWhoseKubeletHasStoppedGetsCanaries(t *testing.T) {
	e := newOverlayEngine(t)
	e.node(2).Ready = false
	e.runWithAgents(40, 2)
	if e.state.UnknownLeader != "n2" || !slices.ContainsFunc(e.asked, isCanary) {
		t.Errorf("it notes the leader %q, and asks for %+v", e.state.UnknownLeader, e.asked)
	}
}

func isCanary(action rollout.Action) bool {
	_, is := action.(rollout.TestLeader)
	return is
}
