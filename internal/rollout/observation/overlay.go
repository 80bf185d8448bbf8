package observation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// Bases are the manifests that another tool writes, and that overlays go on.
type Bases struct {
	// ByNode has each node's manifest without any overlay.
	ByNode map[string]*corev1.Pod
	// Foreign names the nodes whose scheduler's manifest no overlay can go on.
	Foreign []string
	// Mirrors has the pod that the kubelet of each node shows for its manifest.
	Mirrors map[string]*corev1.Pod
}

// Bases reads the nodes' manifests from their agents' reports, or else from their mirror pods.
func (o Objects) Bases() Bases {
	bases := Bases{ByNode: map[string]*corev1.Pod{}, Mirrors: map[string]*corev1.Pod{}}
	for _, node := range o.Nodes {
		view := o.viewOf(node.Name, report.Of(o.Reports, node.Name))
		bases.Mirrors[node.Name] = view.mirror
		manifest := view.manifest()
		if base := overlay.BaseOf(o.Layout, manifest); base != nil {
			bases.ByNode[node.Name] = base
		} else if manifest != nil {
			bases.Foreign = append(bases.Foreign, node.Name)
		}
	}
	slices.Sort(bases.Foreign)
	return bases
}

// isManaged reports whether a node has a base, or had one when its manifest was last seen.
func (o Objects) isManaged(h nodeView) bool {
	manifest := h.manifest()
	if manifest == nil {
		return o.State.ProgressOf(h.node).Base != ""
	}
	return overlay.BaseOf(o.Layout, manifest) != nil
}

// addOverlay completes a node, for which no platform keeps a record.
func (o Objects) addOverlay(node *rollout.Node, h nodeView) {
	if manifest := h.manifest(); manifest != nil {
		node.Base = overlay.BaseDigest(overlay.Strip(manifest))
	}

	node.HasOwnManifest = true
	node.Agent.IsStandalone = true
	current := h.currentManifest()
	node.Agent.Heartbeat = h.reported.Host.Heartbeat
	node.Agent.PodFault = h.agentFault
	node.Agent.SeesManifestWithoutSettings = current != nil && overlay.InstallOf(current) == (overlay.ID{})
	if h.agentFault == "" {
		node.Agent.SecondManifests = h.reported.Host.SecondManifests
	}

	switch {
	case h.mirror != nil && !h.mirrorIsStale(node.Installer):
		node.Scheduler = o.runningScheduler(h)
	case node.Agent.SeesManifestWithoutSettings:
		o.identify(&node.Scheduler, h.node, current)
	}

	scheduler := &node.Scheduler
	node.Leads = node.Leads || scheduler.SkipsElection && scheduler.Ready
	isNewToTheState := o.State.ProgressOf(node.Name).Node == ""
	if node.HasNoSettings() {
		node.Current = rollout.NoSettingsRevision
	} else if isNewToTheState && scheduler.Ready {
		node.Current = scheduler.Revision
	}
}

// runningScheduler reads a mirror pod that stands for the node's manifest.
func (o Objects) runningScheduler(h nodeView) rollout.Scheduler {
	scheduler := fromMirror(h.mirror, h.reported.APIServer)
	scheduler.Ready = scheduler.Ready || h.isReadyByAgent()

	running := overlay.InstallOf(h.mirror)
	pod := h.reported.Host.Manifest
	if pod == nil || !h.agentSawMirror() || overlay.InstallOf(pod) != running {
		pod = h.mirror
	}
	o.identify(&scheduler, h.node, pod)

	if running.Revision == h.reported.Revision && running.Attempt == h.reported.Attempt {
		scheduler.Binder = h.reported.Binder
		if h.agentFault == "" {
			scheduler.Changed = append(scheduler.Changed, h.reported.Changed...)
			scheduler.FailedPod = h.reported.FailedPod
		}
	}
	return scheduler
}

// identify says which install a manifest or its mirror pod stands for.
func (o Objects) identify(scheduler *rollout.Scheduler, node string, pod *corev1.Pod) {
	scheduler.SkipsElection = overlay.SkipsElection(pod)
	marker := overlay.MarkerOf(pod)
	if marker == nil || marker.Waits {
		progress := o.State.ProgressOf(node)
		scheduler.Revision = o.revisionWithoutSettingsOf(progress)
		scheduler.Attempt = progress.Attempt
		scheduler.Hash = bundle.NoSettingsHash
		scheduler.WaitsForSettings = marker != nil
		return
	}

	scheduler.Revision = marker.Revision
	scheduler.Attempt = marker.Attempt
	scheduler.Hash = o.HashOf(marker.Revision)
	scheduler.HasUnmarkedLease = !overlay.HasMarkedLease(pod)
	if marker.IsOutdated() || !marker.IsIntact(pod) {
		scheduler.Changed = []string{"its manifest"}
	}
}

// revisionWithoutSettingsOf is for a pod without settings. It is that of any revision whose Bundle is NoSettings,
// and needs no install to become another's, unless an overlay was written whose pod has never shown.
func (o Objects) revisionWithoutSettingsOf(progress rollout.Progress) int32 {
	mayHaveHiddenOverlay := progress.Phase != rollout.Arrived && progress.Revision >= max(progress.Current, 1) &&
		o.HashOf(progress.Revision) != bundle.NoSettingsHash
	if mayHaveHiddenOverlay {
		return rollout.NoSettingsRevision
	}
	for _, candidate := range []int32{o.Latest, progress.Current} {
		if o.HashOf(candidate) == bundle.NoSettingsHash {
			return candidate
		}
	}
	return rollout.NoSettingsRevision
}
