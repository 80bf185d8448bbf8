package simulation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// checkBaseIsKnownToWork is called as an installer lays settings over a base. Only going back may skip the rehearsal.
func (w *world) checkBaseIsKnownToWork(n *node, base *corev1.Pod) {
	job := n.installer.order
	goesBack := job.Base == rollout.AnyBase
	switch {
	case goesBack && !w.revisions[job.Revision].ranEverywhere:
		w.violate("revision %d goes onto any base of %s, though it is new", job.Revision, n.name)
	case !goesBack && base.Spec.Containers[0].Image == rejectingImage:
		w.violate("revision %d goes onto an image of %s that rejects it", job.Revision, n.name)
	}
}

// checkLeaderHasSettings is called when a scheduler begins to bind pods.
func (w *world) checkLeaderHasSettings(n *node) {
	if w.site.hasOnlyRewrites && !n.host.hasSettings() {
		w.violate("the scheduler on %s binds pods without the settings", n.name)
	}
}

// checkInstallIsOfUse is called as an installer is created.
func (w *world) checkInstallIsOfUse(n *node) {
	isNew := n.installer.begun == w.now
	if isNew && n.host.view.reported.hasSecondManifest && n.host.view.agentRuns {
		w.violate("%s gets an installer, though it has a second manifest", n.name)
	}
}

// statusWatch holds the status to what has been so for a minute, while the operator could see it.
type statusWatch struct {
	statusReporter
	agentAwaySince, outageSince, secondManifestSince second
}

func (w *world) checkStatusTellsTheTruth() {
	watch := &w.statusWatch
	couldNotSee := w.now < w.operator.downUntil || w.now <= w.lastMishap
	if couldNotSee || w.operator.state.Approved == nil {
		*watch = statusWatch{statusReporter: statusReporter{world: w}}
		return
	}

	hasLasted := func(since *second, limit second, holds func(*node) bool) bool {
		switch {
		case !slices.ContainsFunc(w.nodes, func(n *node) bool { return n.hasPower && holds(n) }):
			*since = 0
		case *since == 0:
			*since = w.now
		}
		return *since != 0 && w.now-*since >= limit
	}
	agentIsAway := hasLasted(&watch.agentAwaySince, minute, func(n *node) bool {
		isJoining := n.host.heartbeat == 0 && len(w.nodes) > 1 && w.lease.holder != n
		return n == w.nodes[0] && !n.host.agentWorks(w) && !isJoining
	})
	hasOutage := hasLasted(&watch.outageSince, minute, func(*node) bool { return w.lease.failsOnEveryPod(w) })
	hasSecondManifest := hasLasted(&watch.secondManifestSince, minute, func(n *node) bool {
		return n == w.nodes[0] && n.host.agentWorks(w) && n.host.reported.hasSecondManifest
	})
	if watch.agentAwaySince+watch.outageSince+watch.secondManifestSince == 0 {
		watch.statusReporter = statusReporter{world: w}
		return
	}

	watch.world = w
	status := watch.report()
	switch {
	case agentIsAway && !says(status, "The agent on node"):
		w.violate("an agent has been away for a minute, but the status is %+v", status)
	case hasOutage && status.Available.True:
		w.violate("the leader has bound nothing for a minute, but the status is %+v", status)
	case hasSecondManifest && !says(status, ".bak"):
		w.violate("a node has had a second manifest for a minute, but the status is %+v", status)
	}
}

func says(status health.Status, phrase string) bool {
	return status.Degraded.True && strings.Contains(status.Degraded.Message, phrase)
}

// liftBars is what an administrator does about FailsOnNodeImage: another change, which each node then tries afresh.
func (w *world) liftBars() {
	state := &w.operator.state
	cluster := state.Join(w.operator.observe(w).Cluster)
	if w.violation != "" || !cluster.Has(func(n *rollout.Node) bool { return state.IncompatibilityOn(n) != nil }) {
		return
	}
	if w.blameless && w.configurationOf(state.Approved).flaw == sound {
		w.violate("a node is barred from sound settings, though nothing is wrong with it")
	}
	soundEdit(w, nil)
	w.runUntil(w.now+calmLimit/2, w.hasConverged)
}
