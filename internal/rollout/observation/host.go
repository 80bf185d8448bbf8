package observation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// nodeView is all that is heard of one node whose scheduler's manifest is another tool's.
type nodeView struct {
	node     string
	reported report.Report
	// mirror is nil while the API server has none.
	mirror *corev1.Pod
	// agentFault is "" while the agent runs and reports.
	agentFault string
}

func (o Objects) viewOf(node string, reported report.Report) nodeView {
	h := nodeView{node: node, reported: reported, mirror: o.mirrorOn(node), agentFault: o.agentFaultOn(node)}
	if h.agentFault == "" && o.State.ProgressOf(node).Unmonitored.IsSilentSince(reported.Host.Heartbeat) {
		h.agentFault = "runs, but has stopped reporting"
	}
	return h
}

// agentFaultOn says why no agent runs on a node, or returns "".
func (o Objects) agentFaultOn(node string) string {
	fault := "has no pod"
	for _, pod := range o.Pods {
		if pod.Labels["app"] != agentName || pod.Spec.NodeName != node {
			continue
		}

		reason := cmp.Or(pod.Status.Reason, string(pod.Status.Phase))
		for _, container := range pod.Status.ContainerStatuses {
			switch state := container.State; {
			case container.Name != agentName:
			case state.Running != nil:
				return ""
			case state.Waiting != nil:
				reason = state.Waiting.Reason
			case state.Terminated != nil:
				reason = state.Terminated.Reason
			}
		}
		fault = "is not running (" + reason + ")"
	}
	return fault
}

// manifest is the scheduler's pod as the node's file has it. Admission may have changed the mirror pod,
// so that stands in for the file only where the agent's last word is out of date. The result may be nil.
func (h nodeView) manifest() *corev1.Pod {
	found := h.reported.Host
	hasReported := !found.Heartbeat.IsZero()
	if hasReported && h.agentFault == "" {
		return found.Manifest
	}

	isStillTrue := found.Manifest != nil &&
		(h.mirror == nil || h.agentSawMirror() || haveSameBaseFlags(found.Manifest, h.mirror))
	if isStillTrue {
		return found.Manifest
	}
	return h.mirror
}

// agentSawMirror reports whether the agent read the manifest when the present mirror pod existed already.
func (h nodeView) agentSawMirror() bool {
	return h.mirror == nil || h.reported.Host.Mirror == h.mirror.UID
}

// currentManifest is nil unless the agent's word on the manifest is at least as new as the mirror pod.
func (h nodeView) currentManifest() *corev1.Pod {
	if h.agentFault != "" || !h.agentSawMirror() || len(h.reported.Host.SecondManifests) > 0 {
		return nil
	}
	return h.reported.Host.Manifest
}

// mirrorIsStale reports whether the mirror pod is that of an earlier manifest.
// The kubelet stops a pod as soon as its manifest changes, and replaces the mirror pod only when it starts the next.
func (h nodeView) mirrorIsStale(installer rollout.Installer) bool {
	running := overlay.InstallOf(h.mirror)
	if current := h.currentManifest(); current != nil {
		return overlay.InstallOf(current) != running
	}

	order := cmp.Or(cmp.Compare(installer.Revision, running.Revision), cmp.Compare(installer.Attempt, running.Attempt))
	wasReplaced := installer.Phase == rollout.InstallerSucceeded && order > 0
	return wasReplaced && running != overlay.ID{} && len(h.reported.Host.SecondManifests) == 0
}

func haveSameBaseFlags(a, b *corev1.Pod) bool {
	a = overlay.Strip(a)
	b = overlay.Strip(b)
	return overlay.ProgramOf(a).Equal(overlay.ProgramOf(b)) && slices.Equal(overlay.Flags(a), overlay.Flags(b))
}

// isReadyByAgent believes the agent's probe until the kubelet's own, which begins only after 10 s, has first passed.
func (h nodeView) isReadyByAgent() bool {
	if h.agentFault != "" {
		return false
	}
	for _, container := range h.mirror.Status.ContainerStatuses {
		running := container.State.Running
		if running == nil || container.ContainerID != h.reported.Host.ReadyContainer {
			continue
		}
		hasBeenReadySince := slices.ContainsFunc(h.mirror.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.ContainersReady && c.LastTransitionTime.After(running.StartedAt.Time)
		})
		return !hasBeenReadySince
	}
	return false
}
