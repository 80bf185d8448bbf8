package rollout

import (
	"cmp"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// IsRollingOutChange reports whether the approved Bundle has yet to run on every node,
// and has a good one to fall back on.
func (s *State) IsRollingOutChange() bool {
	return s.Approved != nil && s.LastGood != nil && s.Approved.Hash != s.LastGood.Hash
}

// Fallbacks lists what a rollback could bring back, newest first, as far as the first proven Bundle.
func (s *State) Fallbacks() []*Approval {
	kept := []*Approval{s.Previous, s.LastProven}
	if s.IsRollingOutChange() {
		kept = []*Approval{s.LastGood, s.Previous}
	}
	switch {
	case kept[0] == nil:
		return nil
	case kept[1] == nil || !kept[0].OnProbation:
		return kept[:1]
	}
	return kept
}

// MayRollBack reports whether a crash would still undo the approved Bundle.
func (s *State) MayRollBack() bool {
	onProbation := s.LastGood != nil && s.LastGood.OnProbation
	return s.IsRollingOutChange() || onProbation && s.Previous != nil
}

// Approve makes a Bundle the one to roll out.
func (s *State) Approve(approval Approval) {
	s.Approved = &approval
	s.Failure = nil
	if s.LastProven != nil && s.IsRollingOutChange() {
		// Only three Bundles fit in the config map. Drop Previous, which was never proven and is two changes old.
		s.Previous = s.LastProven
		s.LastProven = nil
	}
}

// Adopt fills an empty State from existing revisions: the stock operator's, or this one's after the State was lost.
func (s *State) Adopt(latest, running bundle.Bundle, runningRevision int32) {
	found := func(files bundle.Bundle) *Approval {
		files = files.WithoutServingCert()
		if len(files) == 0 || !files.Intact() {
			return nil
		}
		return &Approval{Hash: files.Hash(), Bundle: files, Cause: "found on the cluster"}
	}

	s.LastGood = found(running)
	if s.LastGood != nil {
		s.LastGood.Revision = runningRevision
	}
	s.Approved = cmp.Or(found(latest), s.LastGood)
}

// recordCompletion makes the approved Bundle the last good one once every node runs it, and starts its probation.
func (p *pass) recordCompletion() {
	if !p.cluster.Settled() || !p.latestIsApproved() {
		return
	}
	state := &p.state
	latest := p.cluster.Latest
	if state.setOutcome(latest, InProgress, Complete) {
		p.announce(EventComplete, "", "Revision %d runs on every node", latest)
	}
	if p.latestIsLastGood() {
		return
	}

	state.LastProven = nil
	if state.LastGood != nil && state.LastGood.OnProbation {
		state.LastProven = state.Previous
	}
	good := *state.Approved
	good.Revision = latest
	good.GoodSince = p.timestamp()
	good.OnProbation = true
	state.Previous = state.LastGood
	state.LastGood = &good
	if good.Bundle.HasNoSettings() {
		state.Previous = nil
		state.LastProven = nil // Settings that have been deleted never come back by themselves.
	}
}

// followProbation marks the last good Bundle as proven when its probation ends.
// Any restart of a scheduler starts the probation again, so a crash loop cannot pass it.
func (p *pass) followProbation() {
	state := &p.state
	if state.LastGood == nil {
		return
	}
	good := *state.LastGood

	// A State from a release without OnProbation has only GoodSince.
	if !good.OnProbation && p.now.Before(good.GoodSince.Add(p.timings.Probation-time.Second)) {
		good.OnProbation = true
		state.LastGood = &good
	}
	if !good.OnProbation || !p.isUndisturbed() {
		return
	}

	restarts := 0
	for i := range p.cluster.Nodes {
		node := &p.cluster.Nodes[i]
		if !state.wasAlreadyFailing(node) {
			restarts += int(node.Scheduler.Restarts)
		}
	}
	key := TimerKey{"probation", good.Hash, installVersion(p.cluster.Latest, restarts)}
	if !state.Timers.Lasted(key, p.timings.Probation) {
		return
	}
	if !p.leaderIsSeenToWork() {
		return
	}

	good.OnProbation = false
	state.LastGood = &good
	state.dropStockBundles()
	p.announce(EventProven, "", "Revision %d has run undisturbed for %s", p.cluster.Latest, p.timings.Probation)
}

// isUndisturbed reports whether the last good Bundle has a working leader, and runs well on every node that can run it.
func (p *pass) isUndisturbed() bool {
	isWanted := p.latestIsApproved() && p.latestIsLastGood()
	hasLeader := p.leaseIsRenewed || p.cluster.BindsWithoutLease()
	isAtWork := hasLeader && !p.state.Attempts.StopsEveryPod() && p.cluster.Updated() > 0
	someNodeIsUnhealthy := p.cluster.Has(func(n *Node) bool {
		return n.Ready && !p.state.wasAlreadyFailing(n) && !n.IsSettledOn(p.cluster.Latest)
	})
	return isWanted && isAtWork && !someNodeIsUnhealthy
}

// dropStockBundles drops the stock operator's Bundle as a fallback.
// Its sidecars need permissions that are about to be removed.
func (s *State) dropStockBundles() {
	if s.LastProven != nil && s.LastProven.Bundle.Stock() {
		s.LastProven = nil
	}
	if s.Previous != nil && s.Previous.Bundle.Stock() {
		s.Previous = s.LastProven
		s.LastProven = nil
	}
}
