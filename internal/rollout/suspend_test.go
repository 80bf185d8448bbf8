package rollout_test

import (
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

func (e *engine) expectSuspensionHolds(node int) {
	e.Helper()
	e.installs = nil
	e.run(120)
	if wait := e.state.Nodes[node].Wait; e.installs != nil || wait.Reason != rollout.IsSuspended {
		e.Fatalf("it installs %v, and the node waits for %q", e.installs, wait)
	}

	e.state.IsSuspended = false
	e.run(1)
	if e.installs == nil {
		e.Error("it does not resume")
	}
}

func TestASuspensionStopsARolloutWhereItIs(t *testing.T) {
	e := newEngine(t)
	e.edit("B")
	e.state.IsSuspended = true
	e.land(0)
	e.expectSuspensionHolds(1)
}

func TestASuspensionLeavesAHandEditAlone(t *testing.T) {
	e := newEngine(t)
	e.state.IsSuspended = true
	e.node(1).Scheduler.Changed = []string{"manifest"}
	e.expectSuspensionHolds(1)
}

func TestCertificatesAreRenewedDuringASuspension(t *testing.T) {
	e := newEngine(t)
	e.state.IsSuspended = true
	e.publish()
	e.finish()
	if e.Cluster.Has(func(n *rollout.Node) bool { return n.Scheduler.Revision != 2 }) {
		t.Errorf("the nodes are %+v", e.Cluster.Nodes)
	}
}
