package observation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// nodeView is what is known of one node on which another tool writes the scheduler's manifest.
type nodeView struct {
	node     string
	reported report.Report
	// mirror is nil while the API server has none.
	mirror *corev1.Pod
	// agentFault is "" while the agent runs and reports.
	agentFault string
}

func (o Objects) viewOf(node string, reported report.Report) nodeView {
	view := nodeView{node: node, reported: reported, mirror: o.mirrorOn(node), agentFault: o.agentFaultOn(node)}
	if view.agentFault == "" && o.State.ProgressOf(node).Unmonitored.IsSilentSince(reported.Host.Heartbeat) {
		view.agentFault = "runs, but has stopped reporting"
	}
	return view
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

// manifest returns the scheduler's pod as it is in the node's file, or nil.
// Admission may have changed the mirror pod, so that is used only when the agent's last report is out of date.
func (view nodeView) manifest() *corev1.Pod {
	found := view.reported.Host
	hasReported := !found.Heartbeat.IsZero()
	if hasReported && view.agentFault == "" {
		return found.Manifest
	}

	isStillTrue := found.Manifest != nil &&
		(view.mirror == nil || view.agentSawMirror() || haveSameBaseFlags(found.Manifest, view.mirror))
	if isStillTrue {
		return found.Manifest
	}
	return view.mirror
}

// agentSawMirror reports whether the current mirror pod already existed when the agent read the manifest.
func (view nodeView) agentSawMirror() bool {
	return view.mirror == nil || view.reported.Host.Mirror == view.mirror.UID
}

// currentManifest returns the manifest that the agent has reported, or nil if that may not be the one in effect.
func (view nodeView) currentManifest() *corev1.Pod {
	if view.agentFault != "" || !view.agentSawMirror() || len(view.reported.Host.SecondManifests) > 0 {
		return nil
	}
	return view.reported.Host.Manifest
}

// mirrorIsStale reports whether the mirror pod belongs to an earlier manifest.
// The kubelet stops a pod as soon as its manifest changes, but replaces the mirror pod only when it starts the next.
func (view nodeView) mirrorIsStale(installer rollout.Installer) bool {
	running := overlay.InstallOf(view.mirror)
	if current := view.currentManifest(); current != nil {
		return overlay.InstallOf(current) != running
	}

	order := cmp.Or(cmp.Compare(installer.Revision, running.Revision), cmp.Compare(installer.Attempt, running.Attempt))
	wasReplaced := installer.Phase == rollout.InstallerSucceeded && order > 0
	return wasReplaced && running != overlay.ID{} && len(view.reported.Host.SecondManifests) == 0
}

func haveSameBaseFlags(a, b *corev1.Pod) bool {
	a = overlay.Strip(a)
	b = overlay.Strip(b)
	return overlay.ProgramOf(a).Equal(overlay.ProgramOf(b)) && slices.Equal(overlay.Flags(a), overlay.Flags(b))
}

// isReadyByAgent reports whether the agent's probe passes on a container that the kubelet has not yet found ready.
// The kubelet's own probe begins only after 10 s.
func (view nodeView) isReadyByAgent() bool {
	if view.agentFault != "" {
		return false
	}
	for _, container := range view.mirror.Status.ContainerStatuses {
		running := container.State.Running
		if running == nil || container.ContainerID != view.reported.Host.ReadyContainer {
			continue
		}
		hasBeenReadySince := slices.ContainsFunc(view.mirror.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.ContainersReady && c.LastTransitionTime.After(running.StartedAt.Time)
		})
		return !hasBeenReadySince
	}
	return false
}
