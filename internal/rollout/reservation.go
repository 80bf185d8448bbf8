package rollout

import (
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// This file keeps a scheduler without the settings from leading, where another tool may write a plain manifest.
// The API server enforces the reservation and lets it lapse, so nothing depends on a running operator.

// LeaseReservation is the longest that pods wait for a scheduler with the settings. The chart's policy has it too.
const LeaseReservation = time.Minute

const (
	// renewalSlack is how long after a leader's last renewal its manifest can be seen to have been replaced.
	renewalSlack = 5 * time.Second
	// takeLeaseInterval limits the pauses in scheduling where the schedulers with the settings cannot lead after all.
	takeLeaseInterval = 10 * time.Minute
)

// followReservation keeps the lease reserved for as long as a scheduler with the settings can be expected.
func (p *pass) followReservation() {
	var newestPlain time.Time
	for i := range p.cluster.Nodes {
		progress := &p.state.Nodes[i]
		p.notePlainManifest(&p.cluster.Nodes[i], progress)
		if progress.PlainSince.After(newestPlain) {
			newestPlain = progress.PlainSince
		}
	}

	lease := p.observed.Lease
	isReserved := !lease.ReservedSince.IsZero()
	// The wait counts from the last renewal. Begin it again if a plain manifest comes later, as in an upgrade.
	// A lease that is being renewed is left alone, since a write could make its leader fail to release it.
	beganTooEarly := newestPlain.After(slices.MaxFunc(
		[]time.Time{lease.Renewed, lease.ReservedSince}, time.Time.Compare).Add(renewalSlack))

	switch wanted := p.wantsReservation(); {
	case !wanted && isReserved:
		p.act(EndLeaseReservation{})
	case wanted && !isReserved:
		p.act(ReserveLease{Since: p.timestamp()})
	case wanted && beganTooEarly:
		p.act(ReserveLease{Since: newestPlain})
	case wanted:
		p.replacePlainLeader()
	}
}

// replacePlainLeader is for a node that gets no settings, and has won the lease after a long time with no leader.
func (p *pass) replacePlainLeader() {
	leader := p.leader()
	if leader == nil || !leader.IsPlain() || leader.Scheduler.SkipsElection || p.state.BarOn(leader) == nil {
		return
	}

	hasSuccessor := p.cluster.Has(func(n *Node) bool { return !n.IsPlain() && n.RunsWell(p.cluster.Latest) })
	if hasSuccessor && p.state.Timers.Reached(p.state.LeaseTakenAt.Add(takeLeaseInterval)) {
		p.state.LeaseTakenAt = p.timestamp()
		p.act(TakeLease{Lease: p.observed.Lease})
		p.announce(EventLeaseReleased, leader.Name,
			"Taking the lease from the scheduler on node %s, which does not have the settings", leader.Name)
	}
}

func (p *pass) notePlainManifest(node *Node, progress *Progress) {
	switch {
	case !node.IsPlain() || !p.wantsSettingsOn(node):
		progress.PlainSince = time.Time{}
	case progress.PlainSince.IsZero():
		progress.PlainSince = p.timestamp()
	}
}

// wantsSettingsOn reports whether settings have run on every node, are still wanted, and are not barred from this one.
func (p *pass) wantsSettingsOn(node *Node) bool {
	hasSettings := func(approval *Approval) bool { return approval != nil && approval.Hash != bundle.PlainHash }
	keepsSettings := hasSettings(p.state.LastGood) && hasSettings(p.state.Approved)
	return p.cluster.Overlaid && keepsSettings && p.state.BarOn(node) == nil
}

func (p *pass) wantsReservation() bool {
	wouldHoldBackSettings := p.cluster.Has(func(n *Node) bool { return n.Ready && n.Scheduler.LooksPlainInLease })
	return p.cluster.Has(p.wantsSettingsOn) && !wouldHoldBackSettings
}

// isHeldBack reports whether the reservation keeps the node's scheduler from leading, until its settings return.
func (p *pass) isHeldBack(node *Node) bool {
	return node.IsPlain() && !node.Leads && p.wantsSettingsOn(node) && !node.Scheduler.SkipsElection
}

// holdBackPlainSchedulers is for those that would bind pods with no lease, unless their settings are on the way.
func (p *pass) holdBackPlainSchedulers() {
	for i := range p.cluster.Nodes {
		node := &p.cluster.Nodes[i]
		wouldBind := node.Ready && node.IsPlain() && node.Scheduler.SkipsElection
		if wouldBind && p.wantsSettingsOn(node) && p.state.Nodes[i].Phase != Pending {
			p.act(HoldBack{Node: node.Name, Since: p.state.Timers.Since(Fact{What: "would bind", Subject: node.Name})})
		}
	}
}
