package simulation

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// site is how a kubeadm cluster has been set up.
type site struct {
	// skipsElection is for a single node, as with minikube.
	skipsElection bool
	// webhookAddsMount makes each mirror pod differ from its manifest.
	webhookAddsMount bool
	// hostnamesDiffer from the nodes' names, as with --node-name.
	hostnamesDiffer bool
	// hasOnlyRewrites says that no fault comes but new manifests, so that no pod may be misplaced.
	hasOnlyRewrites bool

	// images counts those that kubeadm has written.
	images int
}

// rejectingImage takes no settings at all, which a rehearsal shows.
const rejectingImage = "scheduler:rejecting"

// host is what a node of kubeadm's has beside its pod.
type host struct {
	// manifest is the file, and started the one that the kubelet last started a pod from.
	manifest, started *corev1.Pod
	// startAt is when the kubelet gets to the manifest, whose pod then has this revision and attempt.
	startAt  second
	revision int32
	attempt  int
	// mirror is the API server's copy. The kubelet leaves it as it is until it starts the next pod.
	mirror mirrorState

	// holdBackAt is when the pod of a HoldBack does its work.
	holdBackAt second

	agentGoneUntil, agentHungUntil, countersFailUntil, secondManifestUntil second
	// reported is the agent's last report, and heartbeat its time.
	reported  reportState
	heartbeat second

	view     hostView
	observed observedNode
}

func (w *world) plainManifest(image string) *corev1.Pod {
	pod := &corev1.Pod{}
	pod.Spec.Containers = []corev1.Container{{
		Name:  kubeadm.Scheduler,
		Image: image,
		Command: []string{
			kubeadm.Scheduler, "--kubeconfig=" + kubeadm.Kubeconfig,
			fmt.Sprint("--leader-elect=", !w.site.skipsElection),
		},
	}}
	return pod
}

func (w *world) newImage() string {
	w.site.images++
	return fmt.Sprint("scheduler:", w.site.images)
}

// join gives an empty machine kubeadm's manifest. Its agent comes some time later.
func (n *node) join(w *world, image string) {
	n.host = &host{agentGoneUntil: w.now + w.between(1, 25)}
	n.writeManifest(w, w.plainManifest(image), rollout.NoSettingsRevision, 0)
	n.host.startAt = w.now + 1
}

// writeManifest stops the node's scheduler at once. The next one starts when the kubelet looks again.
func (n *node) writeManifest(w *world, manifest *corev1.Pod, revision int32, attempt int) {
	h := n.host
	if equality.Semantic.DeepEqual(h.manifest, manifest) {
		return
	}
	w.lease.giveUp(n)
	n.pod = pod{}
	h.manifest = manifest
	h.revision = revision
	h.attempt = attempt

	isNudged := overlay.InstallOf(manifest) != overlay.ID{} && h.agentWorks(w)
	switch {
	case w.revisions[revision].flaw == neverAppears:
		h.startAt = 0
	case isNudged:
		h.startAt = w.now + 1
	default:
		h.startAt = w.now + w.between(10, 15)
	}
}

func (h *host) agentWorks(w *world) bool {
	return w.now >= h.agentGoneUntil && w.now >= h.agentHungUntil
}

func (n *node) advanceHost(w *world) {
	h := n.host
	if h.holdBackAt != 0 && w.now >= h.holdBackAt {
		h.holdBackAt = 0
		if overlay.MarkerOf(h.manifest) == nil && w.now >= n.diskFullUntil {
			w.say("the scheduler on %s is made to ask for the lease", n.name)
			n.writeManifest(w, overlay.WithLeaderElection(h.manifest), rollout.NoSettingsRevision, 0)
		}
	}
	if h.startAt != 0 && w.now >= h.startAt {
		h.startAt = 0
		h.started = h.manifest
		h.mirror = mirrorState{manifest: h.manifest, uid: h.mirror.uid + 1}
		n.startPod(w, h.revision, h.attempt)
	}
}

// installOverlay is the installer's work. It returns an error's text, or "".
func (n *node) installOverlay(w *world) string {
	h := n.host
	job := n.installer.order
	base := overlay.Strip(h.manifest)
	files := w.revisions[job.Revision].files
	switch {
	case w.now < h.secondManifestUntil:
		return "there is a second manifest"
	case overlay.InstallOf(h.manifest).Revision > job.Revision:
		return "a newer revision is installed"
	case job.Removes:
		n.writeManifest(w, base, rollout.NoSettingsRevision, 0)
	case files.HasNoSettings():
		n.newest = job.Revision
		n.writeManifest(w, base, job.Revision, job.Attempt)
	case job.Base != rollout.AnyBase && job.Base != overlay.BaseDigest(base):
		return "it is another manifest"
	default:
		w.checkBaseIsKnownToWork(n, base)
		n.newest = job.Revision
		install := overlay.Install{Revision: job.Revision, Attempt: job.Attempt}
		n.writeManifest(w, overlay.Apply(base, files, install), job.Revision, job.Attempt)
	}
	return ""
}

// hasSettings and skipsElection are about the pod that runs.
func (h *host) hasSettings() bool   { return h.started != nil && overlay.HasMarkedLease(h.started) }
func (h *host) skipsElection() bool { return h.started != nil && overlay.SkipsElection(h.started) }
