package simulation

import (
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// faults are drawn evenly, so the edits stand here several times.
var faults = []func(*world, *node){
	soundEdit, soundEdit, soundEdit, flawedEdit, flawedEdit, flawedEdit, flawedEdit, flawedEdit,
	undoEdit, rotateCertificates, issueBadCertificates, slowImagePull, addNode, removeNode,
	killScheduler, breakScheduler, blip, reboot, reboot, replaceNode, fillDisk, deleteInstaller,
	editFiles, removeManifest, restoreOldManifest,
	staleView, lostView, restartOperator, loseState,
	outage, denyBindings, stopExtender,
}

func (w *world) injectFault() {
	possible := faults
	switch {
	case w.site != nil && w.site.hasOnlyRewrites:
		possible = rewrites
	case w.site != nil:
		possible = kubeadmFaults
	}
	if w.violation == "" {
		pick(w, possible...)(w, pick(w, w.nodes...))
	}
}

// lasting returns the end of a fault that takes a while.
func (w *world) lasting(least, most second) second {
	end := w.now + w.between(least, most)
	w.faultsEnd = max(w.faultsEnd, end)
	return end
}

func (w *world) edit(wanted *configuration) {
	w.say("EDIT: %s is wanted (%s)", wanted.name, wanted.flaw)
	w.wanted = wanted
	w.rollbacks = 0
}

func soundEdit(w *world, _ *node) { w.edit(w.newConfiguration(sound)) }

func flawedEdit(w *world, _ *node) {
	w.edit(w.newConfiguration(pick(w, crashesAtStart, crashesWhenUp, crashesLater, neverReady, neverAppears,
		panicsAsLeader, crashesAsLeader, bindsNothing)))
}

func undoEdit(w *world, _ *node) { w.edit(pick(w, w.configurations...)) }

func rotateCertificates(w *world, _ *node) {
	if w.operator.state.Approved != nil {
		w.say("FAULT: certificates rotate")
		w.addRevision(w.configurationOf(w.operator.state.Approved))
	}
}

// issueBadCertificates makes a revision that never gets ready, until good ones follow.
func issueBadCertificates(w *world, n *node) {
	if !w.hasConverged() {
		return
	}
	rotateCertificates(w, n)
	w.say("and no scheduler can use them")
	w.revisions[w.latest()].hasBadCertificates = true
	w.runUntil(w.now+w.between(minute, 10*minute), nil)
	rotateCertificates(w, n)
}

func slowImagePull(w *world, n *node) {
	n.pullsUntil = max(n.pullsUntil, w.lasting(minute, 6*minute))
	w.say("FAULT: a new pod on %s waits %d s for its image", n.name, n.pullsUntil-w.now)
}

func addNode(w *world, _ *node) {
	if w.site != nil && w.site.skipsElection {
		return // Two schedulers would be at work, with or without the operator.
	}
	n := w.addNode()
	w.say("FAULT: the empty node %s joins", n.name)
}

func removeNode(w *world, n *node) {
	if len(w.nodes) > 2 {
		w.say("FAULT: %s leaves", n.name)
		n.stopWorking(w)
		w.nodes = slices.DeleteFunc(w.nodes, func(other *node) bool { return other == n })
	}
}

func killScheduler(w *world, n *node) {
	if n.works() {
		w.say("FAULT: something kills the scheduler on %s", n.name)
		w.blameless = false
		n.crash(w, rollout.ExitUnexplained)
	}
}

func (n *node) stopGettingReady(w *world, until second) {
	w.say("FAULT: no scheduler is ready on %s for %d s", n.name, until-w.now)
	n.brokenUntil = max(n.brokenUntil, until)
	if n.works() {
		n.stopWorking(w)
		n.pod.dueAt = n.brokenUntil
	}
}

func breakScheduler(w *world, n *node) {
	w.blameless = false
	n.stopGettingReady(w, w.lasting(minute, 6*minute))
}

func blip(w *world, n *node) { n.stopGettingReady(w, w.lasting(3, 8)) }

func reboot(w *world, n *node) {
	if !n.hasPower {
		return
	}
	n.hasPower = false
	n.powerOnAt = w.lasting(10, 8*minute)
	w.say("FAULT: %s loses power for %d s", n.name, n.powerOnAt-w.now)
	n.stopWorking(w)
	n.freezeView(w, min(nodeLag, n.powerOnAt-w.now))
}

func replaceNode(w *world, n *node) {
	w.say("FAULT: %s is replaced by an empty machine", n.name)
	n.stopWorking(w)
	*n = node{name: n.name, id: n.id + "'", hasPower: true}
	n.boot(w)
}

func fillDisk(w *world, n *node) {
	n.diskFullUntil = w.lasting(10, 4*minute)
	w.say("FAULT: the disk of %s is full for %d s", n.name, n.diskFullUntil-w.now)
}

func deleteInstaller(w *world, n *node) {
	w.say("FAULT: the installer pod on %s is deleted", n.name)
	n.installer = installer{}
}

func editFiles(w *world, n *node) {
	hasOurFiles := n.pod.Revision != 0 && (n.host == nil || n.host.hasSettings())
	if hasOurFiles && n.hasPower {
		w.say("FAULT: someone edits the manifest on %s", n.name)
		n.pod.Changed = []string{"the manifest"}
	}
}

func removeManifest(w *world, n *node) {
	if n.hasPower {
		w.say("FAULT: someone removes the manifest on %s", n.name)
		w.blameless = false
		n.stopWorking(w)
		n.pod = pod{}
	}
}

func restoreOldManifest(w *world, n *node) {
	if n.hasPower && n.newest > 1 {
		removeManifest(w, n)
		w.say("and puts back that of revision 1")
		n.startPod(w, 1, 0)
	}
}

func staleView(w *world, n *node) {
	end := w.lasting(5, 20)
	w.say("FAULT: the operator's view of %s is stuck for %d s", n.name, end-w.now)
	n.freezeView(w, end-w.now)
}

func lostView(w *world, n *node) {
	n.hiddenUntil = max(n.hiddenUntil, w.lasting(5, 3*minute))
	w.blameless = false
	w.say("FAULT: nothing is heard of the scheduler on %s for %d s", n.name, n.hiddenUntil-w.now)
}

func restartOperator(w *world, _ *node) {
	downFor := w.lasting(1, pick(w, 5, 4*minute)) - w.now
	w.say("FAULT: the operator is away for %d s", downFor)
	w.operator.restart(w, downFor)
}

func loseState(w *world, _ *node) {
	w.say("FAULT: the operator restarts, and its state is lost")
	w.operator.restart(w, 1)
	w.operator.state = rollout.State{}
	w.rollbacks = 0
}

func outage(w *world, _ *node) {
	w.outageUntil = max(w.outageUntil, w.lasting(10, 3*minute))
	w.say("FAULT: a scheduler that starts cannot reach the API server for %d s", w.outageUntil-w.now)
}

func denyBindings(w *world, _ *node) {
	w.bindingsDeniedUntil = max(w.bindingsDeniedUntil, w.lasting(minute, 5*minute))
	w.say("FAULT: admission denies every binding for %d s", w.bindingsDeniedUntil-w.now)
}

// stopExtender spoils the running Bundle for good, however long it has run well.
func stopExtender(w *world, _ *node) {
	state := &w.operator.state
	if state.Previous == nil || state.IsRollingOutChange() {
		return
	}
	running := w.configurationOf(state.LastGood)
	if running.flaw == sound && !running.files.HasNoSettings() {
		w.say("FAULT: the extender that %s needs stops", running.name)
		running.flaw = bindsNothing
		w.lostItsFallback = true
		w.rollbacks = 0
	}
}
