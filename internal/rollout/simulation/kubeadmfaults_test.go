package simulation

import (
	"fmt"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// rewrites are what kubeadm and administrators do to manifests in the ordinary way.
var rewrites = []func(*world, *node){rewriteManifest, rewriteAllManifests, upgradeNode, editManifest, addNode}

var kubeadmFaults = append([]func(*world, *node){
	soundEdit, soundEdit, flawedEdit, flawedEdit, flawedEdit, flawedEdit, flawedEdit, undoEdit,
	slowImagePull, removeNode, killScheduler, breakScheduler, blip, reboot, replaceNode, fillDisk, deleteInstaller,
	editFiles, staleView, restartOperator, loseState, outage, denyBindings, stopExtender,
	loseAgents, loseAgents, hangAgent, hideCounters, copyManifest, upgradeToRejectingImage,
}, rewrites...)

func (n *node) image() string { return overlay.Strip(n.host.manifest).Spec.Containers[0].Image }

func (n *node) rewrite(w *world, image string) {
	if n.hasPower {
		w.say("FAULT: kubeadm writes the manifest of %s, with %s", n.name, image)
		w.lastMishap = max(w.lastMishap, w.lasting(15, 15))
		n.newest = 0
		// With no agent, a rewrite that undoes an install at once looks like a pod that never appears.
		w.blameless = w.blameless && n.host.agentWorks(w)
		n.writeManifest(w, w.plainManifest(image), rollout.NoSettingsRevision, 0)
	}
}

func rewriteManifest(w *world, n *node) { n.rewrite(w, n.image()) }

func rewriteAllManifests(w *world, _ *node) {
	for _, n := range w.nodes {
		rewriteManifest(w, n)
	}
}

func upgradeNode(w *world, n *node) { n.rewrite(w, w.newImage()) }

// upgradeToRejectingImage is undone after a while.
func upgradeToRejectingImage(w *world, n *node) {
	before := n.image()
	n.rewrite(w, rejectingImage)
	w.runUntil(w.now+w.between(minute, 5*minute), nil)
	w.runUntil(w.now+10*minute, func() bool { return n.hasPower })
	n.rewrite(w, before)
}

// editManifest adds a flag, and leaves any overlay in place.
func editManifest(w *world, n *node) {
	if !n.hasPower {
		return
	}
	w.say("FAULT: someone adds a flag to the manifest of %s", n.name)
	w.lastMishap = max(w.lastMishap, w.lasting(15, 15))

	edited := n.host.manifest.DeepCopy()
	scheduler := &edited.Spec.Containers[0]
	scheduler.Command = append(scheduler.Command, fmt.Sprint("--v=", w.now))
	n.writeManifest(w, edited, n.host.revision, n.host.attempt)
	if n.host.startAt != 0 {
		n.host.startAt = w.now + w.between(10, 15) // The agent nudges only a new install.
	}
}

// loseAgents lasts long enough for a change to be rolled out, and to fail, without them.
func loseAgents(w *world, _ *node) {
	end := w.lasting(20, 10*minute)
	w.say("FAULT: every agent is gone for %d s", end-w.now)
	for _, n := range w.nodes {
		n.host.agentGoneUntil = max(n.host.agentGoneUntil, end)
	}
}

func hangAgent(w *world, n *node) {
	n.host.agentHungUntil = max(n.host.agentHungUntil, w.lasting(20, 5*minute))
	w.say("FAULT: the agent on %s hangs for %d s", n.name, n.host.agentHungUntil-w.now)
}

func hideCounters(w *world, _ *node) {
	end := w.lasting(20, 10*minute)
	w.say("FAULT: no agent can read its scheduler's counters for %d s", end-w.now)
	for _, n := range w.nodes {
		n.host.countersFailUntil = max(n.host.countersFailUntil, end)
	}
}

func copyManifest(w *world, n *node) {
	n.host.secondManifestUntil = max(n.host.secondManifestUntil, w.lasting(minute, 5*minute))
	w.say("FAULT: %s has a second manifest for %d s", n.name, n.host.secondManifestUntil-w.now)
}
