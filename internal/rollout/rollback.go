package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// rollBack approves one of the Fallbacks. Each rollback leaves fewer of them, so rollbacks cannot loop.
func (p *pass) rollBack(to *Approval, why string) {
	state := &p.state
	revision := p.cluster.Latest
	failed := state.Approved
	for state.LastGood != to {
		state.LastGood = state.Previous
		state.Previous = state.LastProven
		state.LastProven = nil
	}

	restored := *state.LastGood
	restored.Cause = fmt.Sprintf("rollback of revision %d", revision)
	restored.Origin = Origin{Record: restored.Record}
	state.Approved = &restored

	subject := fmt.Sprintf("Revision %d (%s)", revision, failed.Cause)
	failure := Failure{
		Key:                   failed.Hash,
		Reason:                RolledBack,
		Cause:                 fmt.Sprintf("%s was rolled back, because %s.", subject, why),
		CauseWhileRollingBack: fmt.Sprintf("%s has failed, because %s.", subject, why),
	}
	p.announce(EventRollingBack, "", "%s Going back to the settings before it", failure.CauseWhileRollingBack)

	earlier := state.Failure
	if earlier != nil && earlier.Reason == RolledBack {
		// The settings still render the first Bundle that failed, so keep its key to stop it from being retried.
		failure.Key = earlier.Key
		failure.Cause = earlier.Cause + " " + failure.Cause
		failure.CauseWhileRollingBack = strings.TrimSpace(
			earlier.CauseWhileRollingBack + " " + failure.CauseWhileRollingBack)
	}
	state.Failure = &failure
	if failure.Key == restored.Hash {
		state.Failure = nil // The restored Bundle is the one that the settings render.
	}

	state.setOutcome(revision, InProgress, BeingRolledBack)
	state.setOutcome(revision, Complete, BeingRolledBack)
	p.markFailedNodes(failed.Hash)
}

// markFailedNodes notes the nodes that have a failed Bundle, or that an installer may have given it to.
func (p *pass) markFailedNodes(hash string) {
	for i := range p.cluster.Nodes {
		progress := &p.state.Nodes[i]
		if p.cluster.Nodes[i].Scheduler.Hash == hash || p.state.HashOf(progress.Revision) == hash {
			progress.FailedRevision = p.cluster.Latest
		}
	}
}

// followRollback notes when a failed revision has left each node, and when it has left all that are ready.
func (p *pass) followRollback() {
	for i := range p.cluster.Nodes {
		if p.failedRevisionHasLeft(&p.cluster.Nodes[i], &p.state.Nodes[i]) {
			p.state.Nodes[i].FailedRevision = 0
		}
	}
	if ready, _ := p.state.AwaitingRollback(p.cluster); len(ready) > 0 {
		return
	}

	for i, entry := range p.state.History {
		if entry.Outcome != BeingRolledBack {
			continue
		}
		p.state.History = slices.Clone(p.state.History)
		p.state.History[i].Outcome = Failed

		message := fmt.Sprintf("Revision %d (%s) was rolled back.", entry.Revision, entry.Cause)
		if failure := p.state.Failure; failure != nil && failure.Reason == RolledBack {
			message = failure.Cause
		}
		p.announce(EventRolledBack, "", "%s", message)
	}
}

func (p *pass) failedRevisionHasLeft(node *Node, progress *Progress) bool {
	hasLaterRevision := progress.Revision > progress.FailedRevision && progress.Phase == Arrived
	if hasLaterRevision || progress.Current > progress.FailedRevision {
		return true
	}

	// A node that is incompatible with the restored Bundle gets no later revision.
	hasNoOverlay := node.Agent.SeesManifestWithoutSettings ||
		node.HasNoSettings() && p.state.IncompatibilityOn(node) != nil
	failedWithSettings := p.state.HashOf(progress.FailedRevision) != bundle.NoSettingsHash
	return failedWithSettings && hasNoOverlay && progress.Phase != Pending
}

// AwaitingRollback lists the nodes that may still have a failed revision, split into ready and not ready.
func (s *State) AwaitingRollback(cluster Cluster) (ready, notReady []string) {
	for _, node := range cluster.Nodes {
		switch {
		case s.ProgressOf(node.Name).FailedRevision == 0:
		case node.Ready:
			ready = append(ready, node.Name)
		default:
			notReady = append(notReady, node.Name)
		}
	}
	return ready, notReady
}
