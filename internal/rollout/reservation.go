package rollout

import (
	"slices"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// This file keeps a scheduler without the settings from leading, where another tool may rewrite its manifest.
// The API server enforces the reservation and lets it lapse, so nothing depends on a running operator.

// LeaseReservation is the longest that pods wait for a scheduler with the settings.
// The chart's admission policy has the same value.
const LeaseReservation = time.Minute

const (
	// renewalSlack is how long after a leader's last renewal the rewrite that stopped it may still be observed.
	renewalSlack = 5 * time.Second
	// takeLeaseInterval is the least time between two TakeLease actions.
	// Each one pauses scheduling, for nothing if the schedulers with the settings cannot lead after all.
	takeLeaseInterval = 10 * time.Minute
)

// followReservation keeps the lease reserved for as long as a scheduler with the settings can be expected.
func (p *pass) followReservation() {
	var lastRewrite time.Time
	for i := range p.cluster.Nodes {
		progress := &p.state.Nodes[i]
		p.noteMissingSettings(&p.cluster.Nodes[i], progress)
		if progress.WithoutSettingsSince.After(lastRewrite) {
			lastRewrite = progress.WithoutSettingsSince
		}
	}

	lease := p.observed.Lease
	isReserved := !lease.ReservedSince.IsZero()
	// The reservation counts from the last renewal. Restart it if a manifest is rewritten later, as in an upgrade.
	// A lease that is being renewed is left alone, since a write could make its leader fail to release it.
	beganTooEarly := lastRewrite.After(slices.MaxFunc(
		[]time.Time{lease.Renewed, lease.ReservedSince}, time.Time.Compare).Add(renewalSlack))

	switch wanted := p.wantsReservation(); {
	case !wanted && isReserved:
		p.request(EndLeaseReservation{})
	case wanted && !isReserved:
		p.request(ReserveLease{Since: p.timestamp()})
	case wanted && beganTooEarly:
		p.request(ReserveLease{Since: lastRewrite})
	case wanted:
		p.replaceLeaderWithoutSettings()
	}
}

// replaceLeaderWithoutSettings takes the lease from a node that is incompatible with the settings, once another node
// can lead. Such a node wins the lease after a long time with no leader.
func (p *pass) replaceLeaderWithoutSettings() {
	leader := p.leader()
	isElectedWithoutSettings := leader != nil && leader.HasNoSettings() && !leader.Scheduler.SkipsElection
	if !isElectedWithoutSettings || p.state.IncompatibilityOn(leader) == nil {
		return
	}

	hasSuccessor := p.cluster.Has(func(n *Node) bool { return !n.HasNoSettings() && n.RunsWell(p.cluster.Latest) })
	if hasSuccessor && p.state.Timers.Reached(p.state.LeaseTakenAt.Add(takeLeaseInterval)) {
		p.state.LeaseTakenAt = p.timestamp()
		p.request(TakeLease{Lease: p.observed.Lease})
		p.announce(EventLeaseReleased, leader.Name,
			"Taking the lease from the scheduler on node %s, which does not have the settings", leader.Name)
	}
}

func (p *pass) noteMissingSettings(node *Node, progress *Progress) {
	switch {
	case !node.HasNoSettings() || !p.wantsSettingsOn(node):
		progress.WithoutSettingsSince = time.Time{}
	case progress.WithoutSettingsSince.IsZero():
		progress.WithoutSettingsSince = p.timestamp()
	}
}

// wantsSettingsOn reports whether settings have run on every node, are still wanted, and are compatible with this one.
func (p *pass) wantsSettingsOn(node *Node) bool {
	hasSettings := func(approval *Approval) bool { return approval != nil && approval.Hash != bundle.NoSettingsHash }
	keepsSettings := hasSettings(p.state.LastGood) && hasSettings(p.state.Approved)
	return node.HasOwnManifest && keepsSettings && p.state.IncompatibilityOn(node) == nil
}

func (p *pass) wantsReservation() bool {
	wouldHoldBackSettings := p.cluster.Has(func(n *Node) bool { return n.Ready && n.Scheduler.HasUnmarkedLease })
	// During a suspension no node gets its settings back, so pods would wait for nothing once all have lost them.
	noneCanCome := p.state.IsSuspended && !p.cluster.Has(func(n *Node) bool { return !n.HasNoSettings() })
	return p.cluster.Has(p.wantsSettingsOn) && !wouldHoldBackSettings && !noneCanCome
}

// isHeldBack reports whether the reservation keeps the node's scheduler from leading, until its settings return.
func (p *pass) isHeldBack(node *Node) bool {
	return node.HasNoSettings() && !node.Leads && p.wantsSettingsOn(node) && !node.Scheduler.SkipsElection
}

// holdBackSchedulersWithoutSettings asks to hold back each scheduler that has lost its settings and would bind pods
// without the lease, unless an install is already pending on its node.
func (p *pass) holdBackSchedulersWithoutSettings() {
	for i := range p.cluster.Nodes {
		node := &p.cluster.Nodes[i]
		wouldBind := node.Ready && node.HasNoSettings() && node.Scheduler.SkipsElection
		if wouldBind && !p.state.IsSuspended && p.wantsSettingsOn(node) && p.state.Nodes[i].Phase != Pending {
			since := p.state.Timers.Since(TimerKey{What: "would bind", Subject: node.Name})
			p.request(HoldBack{Node: node.Name, Since: since})
		}
	}
}
