package observation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

func (o Objects) manifestOn(node string) *corev1.Pod {
	return o.hostOf(node, report.Of(o.Reports, node)).manifest()
}

// Bases returns, by node, the manifests that overlays go on.
func (o Objects) Bases() map[string]*corev1.Pod {
	bases := map[string]*corev1.Pod{}
	for _, node := range o.Nodes {
		if base := overlay.BaseOf(o.Layout, o.manifestOn(node.Name)); base != nil {
			bases[node.Name] = base
		}
	}
	return bases
}

// Foreign names the nodes whose scheduler's pod is no base.
func (o Objects) Foreign() (nodes []string) {
	for _, node := range o.Nodes {
		if manifest := o.manifestOn(node.Name); manifest != nil && overlay.BaseOf(o.Layout, manifest) == nil {
			nodes = append(nodes, node.Name)
		}
	}
	slices.Sort(nodes)
	return nodes
}

// isManaged reports whether a node has a base, or had one when its manifest was last seen.
func (o Objects) isManaged(h host) bool {
	manifest := h.manifest()
	if manifest == nil {
		return o.State.ProgressOf(h.node).Base != ""
	}
	return overlay.BaseOf(o.Layout, manifest) != nil
}

// addOverlay completes a node, for which no platform keeps a record.
func (o Objects) addOverlay(node *rollout.Node, h host) {
	if manifest := h.manifest(); manifest != nil {
		node.Base = overlay.Key(overlay.Strip(manifest))
	}

	current := h.currentManifest()
	node.Agent.Heartbeat, node.Agent.PodFault = h.said.Host.Heartbeat, h.agentFault
	node.Agent.SeesPlainManifest = current != nil && overlay.InstallOf(current) == (overlay.ID{})
	if h.agentFault == "" {
		node.Agent.SecondManifests = h.said.Host.SecondManifests
	}

	switch {
	case h.mirror != nil && !h.mirrorIsStale(node.Installer):
		node.Scheduler = o.runningScheduler(h)
	case node.Agent.SeesPlainManifest:
		o.identify(&node.Scheduler, h.node, current)
	}

	scheduler := &node.Scheduler
	node.Leads = node.Leads || scheduler.SkipsElection && scheduler.Ready
	isNewToTheState := o.State.ProgressOf(node.Name).Node == ""
	if node.IsPlain() {
		node.Current = rollout.PlainRevision
	} else if isNewToTheState && scheduler.Ready {
		node.Current = scheduler.Revision
	}
}

// runningScheduler reads a mirror pod that stands for the node's manifest.
func (o Objects) runningScheduler(h host) rollout.Scheduler {
	scheduler := fromMirror(h.mirror, h.said.APIServer)
	scheduler.Ready = scheduler.Ready || h.isReadyByAgent()

	running := overlay.InstallOf(h.mirror)
	pod := h.said.Host.Manifest
	if pod == nil || !h.agentSawMirror() || overlay.InstallOf(pod) != running {
		pod = h.mirror
	}
	o.identify(&scheduler, h.node, pod)

	if running.Revision == h.said.Revision && running.Attempt == h.said.Attempt {
		scheduler.Binder = h.said.Binder
		if h.agentFault == "" {
			scheduler.Changed = append(scheduler.Changed, h.said.Changed...)
			scheduler.FailedPod = h.said.FailedPod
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
		scheduler.Revision, scheduler.Attempt = o.plainRevisionOf(progress), progress.Attempt
		scheduler.Hash, scheduler.WaitsForSettings = bundle.PlainHash, marker != nil
		return
	}

	scheduler.Revision, scheduler.Attempt = marker.Revision, marker.Attempt
	scheduler.Hash = o.HashOf(marker.Revision)
	scheduler.LooksPlainInLease = !overlay.HasMarkedLease(pod)
	if marker.IsOutdated() || !marker.IsWhole(pod) {
		scheduler.Changed = []string{"its manifest"}
	}
}

// plainRevisionOf is for a pod without settings. It is that of any revision whose Bundle is plain,
// and needs no install to become another's, unless an overlay was written whose pod has never shown.
func (o Objects) plainRevisionOf(progress rollout.Progress) int32 {
	mayHaveHiddenOverlay := progress.Phase != rollout.Arrived && progress.Revision >= max(progress.Current, 1) &&
		o.HashOf(progress.Revision) != bundle.PlainHash
	if mayHaveHiddenOverlay {
		return rollout.PlainRevision
	}
	for _, candidate := range []int32{o.Latest, progress.Current} {
		if o.HashOf(candidate) == bundle.PlainHash {
			return candidate
		}
	}
	return rollout.PlainRevision
}
