package rollout

import (
	"cmp"
	"slices"
	"time"
)

// need is an install that a node should get.
type need struct {
	revision int32
	// defect is what a repair puts right. It is empty for an update.
	defect string
	// removes takes an overlay off a base that it does not work on.
	removes bool
}

func (n need) isRepair() bool { return n.defect != "" }

// startInstalls gives each node what it needs, as far as that is safe now, and notes why any other must wait.
func (p *pass) startInstalls() {
	for _, i := range p.installOrder() {
		node := &p.cluster.Nodes[i]
		progress := &p.state.Nodes[i]
		progress.Wait = p.startInstall(node, progress)
		node.join(*progress)
	}
}

func (p *pass) startInstall(node *Node, progress *Progress) Wait {
	awaitsLatest := p.latestIsApproved() && !p.hasReceivedLatest(node) && !progress.isInstalling(p.cluster.Latest)
	switch {
	case !node.Ready:
		return waitIf(awaitsLatest, NodeIsNotReady, node)
	case len(node.Agent.SecondManifests) > 0:
		// The kubelet would run the second manifest's pod, whatever is installed.
		return waitIf(awaitsLatest, HasSecondManifest, node)
	case awaitsLatest && p.state.IsSuspended && !p.runsLatestBundle(node):
		return Wait{IsSuspended, node.Name}
	}

	var orderWait Wait
	if awaitsLatest {
		orderWait = p.waitForOrder(node)
	}
	wanted, isNeeded := p.needOf(node, progress, orderWait)
	if !isNeeded {
		return orderWait
	}

	if p.state.IsSuspended && wanted.isRepair() {
		return Wait{IsSuspended, node.Name}
	}
	if wait := p.waitForBase(node, wanted); wait.IsSet() {
		return wait
	}
	if p.isBackingOff(node, progress, wanted) {
		return Wait{RetryIsDelayed, node.Name}
	}
	if !p.canReplaceSafely(node, wanted) {
		return Wait{NoOtherSchedulerIsReady, node.Name}
	}
	p.start(node, progress, wanted)
	return Wait{}
}

// runsLatestBundle reports whether the node runs the latest revision's Bundle unchanged.
// An update of such a node only renews its certificates.
func (p *pass) runsLatestBundle(node *Node) bool {
	_, hasDrifted := node.Drift(node.Current)
	return !hasDrifted && node.Scheduler.Hash == p.cluster.LatestHash
}

// installOrder returns the nodes' indexes, starting where a new revision risks least and shows most.
// The leader is last.
func (p *pass) installOrder() []int {
	const (
		unwanted = iota
		idle
		standby
		alreadyFailing
		leader
	)
	rank := func(i int) int {
		node := &p.cluster.Nodes[i]
		switch {
		case p.state.wasAlreadyFailing(node):
			return alreadyFailing
		case !node.Serving():
			return idle
		case node.Leads:
			return leader
		case p.runsUnwantedBundle(node):
			return unwanted
		}
		return standby
	}

	order := make([]int, len(p.cluster.Nodes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	return order
}

// runsUnwantedBundle reports whether the node runs a Bundle that was rolled back or given up.
func (p *pass) runsUnwantedBundle(node *Node) bool {
	hash := node.Scheduler.Hash
	isWanted := hash == p.cluster.LatestHash || p.state.LastGood.Is(hash)
	return node.Scheduler.Revision != 0 && !isWanted
}

// hasReceivedLatest reports whether the latest revision has reached the node, even if it no longer runs there.
func (p *pass) hasReceivedLatest(node *Node) bool {
	latest := p.cluster.Latest
	progress := p.state.ProgressOf(node.Name)
	hasArrived := progress.Revision == latest && progress.Phase == Arrived
	return hasArrived || node.Current == latest || node.Scheduler.Revision == latest
}

// needOf returns the install that a node needs, if any.
// A node that must wait for its turn gets at most a repair of the revision that it has.
func (p *pass) needOf(node *Node, progress *Progress, orderWait Wait) (need, bool) {
	latest := p.cluster.Latest
	isBeingRemoved := progress.Phase == Pending && progress.Removes
	if p.latestIsApproved() && p.needsSettingsRemoved(node) && !isBeingRemoved {
		return need{revision: latest, defect: "does not work with the settings", removes: true}, true
	}
	if progress.isInstalling(latest) {
		return need{}, false
	}

	expected := node.Current
	if p.latestIsApproved() {
		if p.hasReceivedLatest(node) {
			expected = latest
		} else if !orderWait.IsSet() {
			return need{revision: latest}, true
		}
	}

	// An installer never puts an older revision over a newer one.
	canBeRepaired := expected > 0 && progress.Revision <= expected && progress.Phase != Pending
	if !canBeRepaired {
		return need{}, false
	}
	defect, hasFault := p.lastingFault(node, expected)
	return need{revision: expected, defect: defect}, hasFault
}

func (p *pass) lastingFault(node *Node, revision int32) (string, bool) {
	scheduler := &node.Scheduler
	drift, hasDrifted := node.Drift(revision)
	if hasDrifted {
		gracePeriod := p.timings.DriftGracePeriod
		switch {
		case scheduler.Revision == 0:
			gracePeriod = p.timings.MissingPodGracePeriod
		case node.Agent.SeesManifestWithoutSettings:
			gracePeriod = 0 // Pods may be waiting for the settings.
		}
		return drift, p.state.Timers.Lasted(TimerKey{"drifted", node.Name, int64(scheduler.Revision)}, gracePeriod)
	}

	// The agent cannot report changed files if its own are lost, so reinstall once when a proven Bundle keeps crashing.
	isProven := p.state.LastGood.Is(scheduler.Hash) && !p.state.LastGood.OnProbation
	keepsCrashing := scheduler.CrashLooping() && scheduler.HasCrashed()
	if isProven && keepsCrashing && scheduler.Attempt == 0 {
		lasted := p.state.Timers.Lasted(TimerKey{"crashing", node.Name, int64(revision)}, p.timings.CrashGracePeriod)
		return "keeps crashing on a proven revision", lasted
	}
	return "", false
}

// waitForOrder returns what has to happen on other nodes before this one gets the latest revision.
func (p *pass) waitForOrder(node *Node) Wait {
	isRollback := p.latestIsLastGood() && p.runsUnwantedBundle(node)
	if isRollback {
		return Wait{}
	}
	return cmp.Or(p.waitForFirstNode(node), p.waitForDownNode(node), p.waitForStandbys(node))
}

// waitForFirstNode keeps a revision on one node until it has run well there, and stops it when it no longer does.
func (p *pass) waitForFirstNode(node *Node) Wait {
	latest := p.cluster.Latest
	isKnownBundle := p.latestIsLastGood()
	hasConfirmed := func(n *Node) bool { return n.Current == latest }
	if !p.cluster.Has(hasConfirmed) {
		return p.waitForAny(FirstNodeIsTesting, func(other *Node) bool {
			cannotTestIt := !other.Ready || p.state.wasAlreadyFailing(other)
			mayBePassed := isKnownBundle && cannotTestIt
			return other != node && !mayBePassed && p.isAheadOf(other, node)
		})
	}
	if isKnownBundle {
		return Wait{}
	}

	runsWellSomewhere := p.cluster.Has(func(n *Node) bool { return n.IsSettledOn(latest) })
	return p.waitForAny(SchedulerIsNotReady, func(n *Node) bool {
		return hasConfirmed(n) && (n.SchedulerIsFailing() || !runsWellSomewhere)
	})
}

// isAheadOf reports whether other, rather than node, should be the first to run the latest revision.
func (p *pass) isAheadOf(other, node *Node) bool {
	latest := p.cluster.Latest
	if other.Target != latest {
		return other.Scheduler.Revision == latest
	}
	if p.state.ProgressOf(other.Name).Phase != Abandoned {
		return true
	}

	// A node whose install has failed stays first and tries again, unless it has become the only working scheduler.
	isLastScheduler := other.Serving() && p.cluster.Count((*Node).Serving) == 1
	return node.Target != latest && !isLastScheduler
}

// waitForDownNode keeps a new Bundle off healthy nodes while any control-plane node is not ready.
func (p *pass) waitForDownNode(node *Node) Wait {
	isHealthy := node.Serving() && !p.runsUnwantedBundle(node) && !p.state.Attempts.StopsEveryPod()
	// A node that was failing already would fail with any Bundle, and so shows nothing about this one.
	cannotTestIt := p.state.wasAlreadyFailing(node) && p.cluster.Has((*Node).Serving)
	if p.latestIsLastGood() || !isHealthy && !cannotTestIt {
		return Wait{}
	}
	return p.waitForAny(NodeIsNotReady, func(n *Node) bool { return !n.Ready })
}

// waitForStandbys puts the leader last, so that a bad revision shows itself on a standby and the lease moves only once.
func (p *pass) waitForStandbys(node *Node) Wait {
	hasBegun := node.Target == p.cluster.Latest
	isHealthyLeader := node.Leads && node.Serving() && !p.runsUnwantedBundle(node)
	if hasBegun || !isHealthyLeader {
		return Wait{}
	}
	return p.waitForAny(LeaderGoesLast, func(other *Node) bool {
		canBeUpdated := other.Ready && !p.state.wasAlreadyFailing(other) && p.state.IncompatibilityOn(other) == nil
		// A running installer finishes before the leader's can start, so the leader need not wait for it.
		isAboutToBe := other.Installer.Revision == p.cluster.Latest && other.Installer.IsRunning
		isSuspended := p.state.IsSuspended && !p.runsLatestBundle(other)
		return other != node && canBeUpdated && !isAboutToBe && !isSuspended && !p.hasReceivedLatest(other)
	})
}

// isBackingOff reports whether it is too soon for another attempt at the same revision on the node.
func (p *pass) isBackingOff(node *Node, progress *Progress, wanted need) bool {
	if progress.Revision != wanted.revision {
		return false
	}
	wait := min(p.timings.FirstRetry<<min(progress.Attempt, 8), p.timings.LongestRetry)
	if progress.PodWasNotSeen && progress.Attempt > 0 {
		wait = p.timings.UnseenPodRetry
	}
	if progress.Error == "" && node.HasNoSettings() {
		wait = time.Second // No attempt has failed: another tool has written the manifest again.
	}
	return !p.state.Timers.Reached(progress.Started.Add(wait))
}

// canReplaceSafely reports whether a working scheduler remains while this node's is replaced.
func (p *pass) canReplaceSafely(node *Node, wanted need) bool {
	isPending := func(n *Node) bool { return p.state.ProgressOf(n.Name).Phase == Pending }
	anotherStaysUp := p.cluster.Has(func(n *Node) bool { return n != node && p.canLead(n) && !isPending(n) })
	isOnlyNode := len(p.cluster.Nodes) == 1
	if anotherStaysUp || isOnlyNode || node.SchedulerIsFailing() || p.isHeldBack(node) {
		return true
	}

	key := TimerKey{What: "last scheduler", Subject: node.Name}
	hasWaited := p.state.Timers.Lasted(key, p.timings.LastSchedulerGracePeriod)
	if !node.Serving() {
		// A scheduler that is not seen to be ready may still be working, so replace such schedulers one at a time.
		anotherIsChanging := p.cluster.Has(func(n *Node) bool {
			isStarting := n.Scheduler.Revision != 0 && !n.Scheduler.Ready
			return n != node && n.Ready && (isPending(n) || isStarting)
		})
		return !anotherIsChanging || hasWaited
	}

	isOnlyScheduler := p.cluster.Count(p.canLead) == 1
	isUrgent := wanted.isRepair() || p.latestIsLastGood() && p.runsUnwantedBundle(node)
	return isOnlyScheduler && isUrgent && hasWaited
}

func (p *pass) canLead(node *Node) bool { return node.Serving() && !p.isHeldBack(node) }

func (p *pass) start(node *Node, progress *Progress, wanted need) {
	attempt := nextAttempt(node, progress, wanted.revision)
	p.begin(progress, wanted.revision, attempt)
	progress.Removes = wanted.removes
	if p.goesBack(node, wanted) && !wanted.removes {
		progress.RehearsedBase = AnyBase
	}
	node.join(*progress)
	p.request(progress.install())

	if wanted.removes {
		p.announce(EventReinstalling, node.Name, "Node %s %s; taking them off", node.Name, wanted.defect)
		return
	}
	if wanted.isRepair() {
		p.announce(EventReinstalling, node.Name, "Node %s %s; installing revision %d again (attempt %d)",
			node.Name, wanted.defect, wanted.revision, attempt+1)
		return
	}
	p.announce(EventInstalling, node.Name, "Installing revision %d on node %s (attempt %d), because %s",
		wanted.revision, node.Name, attempt+1, p.whyNow(node))
}

// nextAttempt returns a number above every attempt at the revision that the State, an installer or the pod shows.
func nextAttempt(node *Node, progress *Progress, revision int32) int {
	last := -1
	if node.Current == revision {
		last = 0
	}
	if progress.Revision == revision {
		last = max(last, progress.Attempt)
	}
	if node.Installer.Revision == revision {
		last = max(last, node.Installer.Attempt)
	}
	if node.Scheduler.Revision == revision {
		last = max(last, node.Scheduler.Attempt)
	}
	return last + 1
}

func (p *pass) whyNow(node *Node) string {
	switch {
	case p.runsUnwantedBundle(node):
		return "the node's own revision is no longer wanted"
	case !p.cluster.Has(func(n *Node) bool { return n.Current == p.cluster.Latest }):
		return "one node tries it first"
	case node.Leads:
		return "it has run well on another node, and the leader's turn has come"
	}
	return "it has run well on another node"
}
