package rollout_test

import (
	"slices"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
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

func TestACrashIsRolledBackOnlyOnceTheSuspensionEnds(t *testing.T) {
	e := newEngine(t)
	e.edit("B")
	e.land(0)
	e.state.IsSuspended = true
	e.crashTwice(0)
	e.run(30)
	e.expectApproved("B")

	e.state.IsSuspended = false
	e.run(5)
	e.expectApproved("A")
}

func TestAHandEditDoesNotKeepOtherNodesFromNewCertificates(t *testing.T) {
	e := newEngine(t)
	e.state.IsSuspended = true
	e.node(1).Scheduler.Changed = []string{"manifest"}
	e.publish()
	e.land(0)
	e.run(60)
	e.expectInstalls("n0", "n2")
}

func TestPodsDoNotWaitForSettingsThatASuspensionHolds(t *testing.T) {
	for rewritten, staysReserved := range map[int]bool{1: true, 3: false} {
		e := newOverlayEngine(t)
		e.state.IsSuspended = true
		e.leaseIsStuck = true
		e.Lease.ReservedSince = rollouttest.Start
		for i := range rewritten {
			e.node(i).Scheduler = rollouttest.Running(rollout.NoSettingsRevision, bundle.NoSettingsHash)
		}
		e.run(1)
		if slices.Contains(e.asked, rollout.Action(rollout.EndLeaseReservation{})) == staysReserved {
			t.Errorf("with %d nodes rewritten, it asks %v", rewritten, e.asked)
		}
	}
}
