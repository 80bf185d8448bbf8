package observation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// Bases are the scheduler manifests that another tool writes, and that overlays are applied to.
type Bases struct {
	// ByNode has each node's manifest without any overlay.
	ByNode map[string]*corev1.Pod
	// Foreign lists the nodes whose scheduler manifest is not one that an overlay can be applied to.
	Foreign []string
	// Mirrors has each node's mirror pod, which may be nil.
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
func (o Objects) isManaged(view nodeView) bool {
	manifest := view.manifest()
	if manifest == nil {
		return o.State.ProgressOf(view.node).Base != ""
	}
	return overlay.BaseOf(o.Layout, manifest) != nil
}

// addOverlay fills in a node's base, agent, scheduler and current revision, from its manifest and its mirror pod.
func (o Objects) addOverlay(node *rollout.Node, view nodeView) {
	if manifest := view.manifest(); manifest != nil {
		node.Base = overlay.BaseDigest(overlay.Strip(manifest))
	}

	node.HasOwnManifest = true
	node.Agent.IsStandalone = true
	current := view.currentManifest()
	node.Agent.Heartbeat = view.reported.Host.Heartbeat
	node.Agent.PodFault = view.agentFault
	node.Agent.SeesManifestWithoutSettings = current != nil && overlay.InstallOf(current) == (overlay.ID{})
	if view.agentFault == "" {
		node.Agent.SecondManifests = view.reported.Host.SecondManifests
	}

	switch {
	case view.mirror != nil && !view.mirrorIsStale(node.Installer):
		node.Scheduler = o.runningScheduler(view)
	case node.Agent.SeesManifestWithoutSettings:
		o.identify(&node.Scheduler, view.node, current)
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

// runningScheduler reads the scheduler from a mirror pod that matches the node's current manifest.
func (o Objects) runningScheduler(view nodeView) rollout.Scheduler {
	scheduler := fromMirror(view.mirror, view.reported.APIServer)
	scheduler.Ready = scheduler.Ready || view.isReadyByAgent()

	running := overlay.InstallOf(view.mirror)
	pod := view.reported.Host.Manifest
	if pod == nil || !view.agentSawMirror() || overlay.InstallOf(pod) != running {
		pod = view.mirror
	}
	o.identify(&scheduler, view.node, pod)

	if running.Revision == view.reported.Revision && running.Attempt == view.reported.Attempt {
		scheduler.Binder = view.reported.Binder
		if view.agentFault == "" {
			scheduler.Changed = append(scheduler.Changed, view.reported.Changed...)
			scheduler.FailedPod = view.reported.FailedPod
		}
	}
	return scheduler
}

// identify sets the scheduler's revision, attempt and hash from its manifest or its mirror pod.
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

// revisionWithoutSettingsOf returns the revision that a pod without settings counts as. Such a pod matches any revision
// whose Bundle is NoSettings with no install, unless an overlay was written and its pod has not appeared.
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
