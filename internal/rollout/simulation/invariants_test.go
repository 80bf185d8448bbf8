package simulation

import (
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// checkStep holds after every step.
func (w *world) checkStep() {
	w.checkOneNodeFirst()
	w.checkProvenBundleIsKept()
	if w.site != nil {
		w.checkStatusTellsTheTruth()
	}
}

func (w *world) checkOneNodeFirst() {
	for i, n := range w.nodes {
		if n.newest == 0 {
			continue
		}
		held := w.revisions[n.newest]
		isKnown := held.ranEverywhere && !held.hasBadCertificates
		if held.ranWell || isKnown {
			continue
		}
		for _, other := range w.nodes[:i] {
			if other.newest == n.newest {
				w.violate("revision %d is on %s and %s before it has run well anywhere", n.newest, other.name, n.name)
			}
		}
	}
}

func (w *world) checkProvenBundleIsKept() {
	state := &w.operator.state
	if state.LastGood == nil || !w.configurations[0].isProven || w.lostItsProvenBundle {
		return
	}
	for _, kept := range []*rollout.Approval{state.LastGood, state.Previous, state.LastProven} {
		if kept != nil && w.configurationOf(kept).isProven {
			return
		}
	}
	w.violate("there is no proven Bundle to go back to")
}

// checkSchedulerRemains is called when an installer has stopped a working scheduler.
func (w *world) checkSchedulerRemains(n *node) {
	couldNotKnow := w.lastMishap >= n.installer.begun-viewLag
	if w.working() == 0 && n.installer.workingThen > 1 && !couldNotKnow {
		w.violate("the installer on %s stops the last of %d working schedulers", n.name, n.installer.workingThen)
	}
}

func (w *world) checkCompletion() {
	completed := w.revisions[w.latest()]
	completed.ranEverywhere = true
	if completed.flaw == crashesAtStart || completed.flaw == neverReady || completed.flaw == neverAppears {
		w.violate("revision %d is complete, though it %s", w.latest(), completed.flaw)
	}
}

func (w *world) checkProof() {
	proven := w.revisions[w.latest()]
	proven.isProven = true
	// An extender may have stopped a moment ago.
	mayBeNews := proven.flaw == bindsNothing && w.lostItsFallback
	if proven.flaw != sound && !mayBeNews {
		w.violate("%s is proven, though it %s", proven.name, proven.flaw)
	}
}

func (w *world) checkRollback() {
	const keptBundles = 3
	w.rollbacks++
	if w.rollbacks > keptBundles {
		w.violate("there are %d rollbacks without an edit", w.rollbacks)
	}
	failed := w.revisions[w.latest()]
	if failed.flaw == sound && w.blameless {
		w.violate("%s is rolled back, though nothing is wrong with it or with a node", failed.name)
	}
}

// checkFailedRevisionIsGone is called when the engine says "rolled back".
func (w *world) checkFailedRevisionIsGone() {
	state := &w.operator.state
	for _, n := range w.nodes {
		onDisk := n.pod.Revision
		if n.host != nil {
			onDisk = n.host.revision
		}
		isSeen := n.hasPower && n.view.Ready && w.now > w.lastMishap+viewLag
		if isSeen && onDisk > 1 && state.EntryOf(onDisk).Outcome == rollout.Failed {
			w.violate("revision %d is said to be rolled back, but %s has it", onDisk, n.name)
		}
	}
}

// hasConverged is true when every node runs the latest revision intact, one of them leads, and the engine is done.
func (w *world) hasConverged() bool {
	state := &w.operator.state
	latest := w.latest()
	isDecided := state.LastGood != nil && !state.LastGood.OnProbation &&
		!state.IsRollingOutChange() && state.Attempts == nil
	isAtWork := w.revisions[latest].flaw == sound && w.lease.isAlive
	if !isDecided || !isAtWork || w.operator.awaitsRevision(w) {
		return false
	}
	return !slices.ContainsFunc(w.nodes, func(n *node) bool {
		isIntact := n.pod.Revision == latest && n.pod.Changed == nil
		isRecorded := w.operator.current[n.name] == latest && state.ProgressOf(n.name).Phase != rollout.Pending
		if n.host != nil {
			runsPlain := n.works() && n.flaw(w) == sound && !n.host.hasSettings()
			bothArePlain := runsPlain && w.revisions[latest].files.HasNoSettings()
			isIntact = isIntact || bothArePlain && overlay.MarkerOf(n.host.manifest) == nil
			progress := state.ProgressOf(n.name)
			isRecorded = progress.Current == latest && progress.Phase != rollout.Pending &&
				progress.Unmonitored.Cause == ""
			isRecorded = isRecorded && progress.FailedRevision == 0 && state.UnknownLeader == ""
		}
		return !n.works() || !isIntact || !isRecorded || n.viewDueAt != 0
	})
}

// checkEnd holds once the faults have stopped.
func (w *world) checkEnd() {
	if w.violation != "" {
		return
	}
	if w.hasConverged() {
		w.checkStatusOfHealthyCluster()
		return
	}
	if !w.lostItsFallback || w.keepsSoundBundle() {
		w.violate("the cluster does not converge")
		return
	}

	// With no sound Bundle left, all that the operator can do is to say so.
	reporter := &statusReporter{world: w}
	w.runUntil(w.now+calmLimit/2, func() bool { return reporter.report().Degraded.True })
	if !reporter.last.Degraded.True {
		w.violate("the schedulers are unwell, but the status is %+v", reporter.last)
	}
}

func (w *world) keepsSoundBundle() bool {
	state := &w.operator.state
	return slices.ContainsFunc(append(state.Fallbacks(), state.Approved), func(kept *rollout.Approval) bool {
		return kept != nil && w.configurationOf(kept).flaw == sound
	})
}

func (w *world) checkStatusOfHealthyCluster() {
	status := (&statusReporter{world: w}).report()
	runsWhatIsWanted := w.revisions[w.latest()].configuration == w.wanted
	switch {
	case !status.Available.True || status.Progressing.True:
		w.violate("all is well, but the status is %+v", status)
	case status.Degraded.True == runsWhatIsWanted:
		w.violate("%s is wanted and %s runs, but Degraded is %+v",
			w.wanted.name, w.revisions[w.latest()].name, status.Degraded)
	}
}

type statusReporter struct {
	world  *world
	timers rollout.Timers
	last   health.Status
}

func (r *statusReporter) report() health.Status {
	w := r.world
	state := &w.operator.state
	snapshot := &health.Snapshot{
		GracePeriods: timing.Default().Status,
		Layout:       &distribution.Layout{},
		Cluster:      state.Join(w.operator.observe(w).Cluster),
		State:        state,
		LeaseRenewed: w.lease.renewed.time(),
		Managed:      true,
		Previous:     r.last,
	}
	if w.site == nil {
		snapshot.Layout = openshift.Layout()
		snapshot.Release.Image = "release"
	}
	if state.Failure != nil {
		snapshot.Gates.Blocked = health.Condition{
			True:    true,
			Reason:  state.Failure.Reason,
			Message: state.Failure.Cause,
		}
	}

	r.timers.Begin(w.now.time())
	r.last = health.Report(snapshot, &r.timers)
	return r.last
}
