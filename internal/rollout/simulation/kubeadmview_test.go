package simulation

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// On kubeadm the operator sees mirror pods and reports, through the product's own observation.

// kubeletProbeDelay is the initial delay of kubeadm's startup probe.
const kubeletProbeDelay second = 10

var layout = kubeadm.Layout()

// mirrorState is the zero value while a node has no mirror pod.
type mirrorState struct {
	manifest *corev1.Pod
	uid      int

	started, ready, kubeletFindsReady bool
	upSince, readinessChanged         second
	restarts                          int32
	exit                              *rollout.Exit
}

// reportState is the zero value until an agent has reported.
type reportState struct {
	manifest  *corev1.Pod
	mirrorUID int
	// readyRun is the restart count of a container that passes the agent's probe, plus one.
	readyRun                                      int32
	filesChanged, countersFail, hasSecondManifest bool
	failedPod                                     *rollout.FailedPod
}

type hostView struct {
	mirror    mirrorState
	reported  reportState
	agentRuns bool
}

// updateAPIServer is what the node's kubelet and agent write.
func (n *node) updateAPIServer(w *world) {
	h := n.host
	p := &n.pod
	if !n.hasPower {
		return
	}

	if m := &h.mirror; p.Revision != 0 {
		if p.Ready && !m.ready || p.Started && !m.started {
			m.upSince = w.now
		}
		findsReady := p.Ready && w.now >= m.upSince+kubeletProbeDelay
		if findsReady != m.kubeletFindsReady {
			m.readinessChanged = w.now
		}
		m.started = p.Started
		m.ready = p.Ready
		m.kubeletFindsReady = findsReady
		m.restarts = p.Restarts
		m.exit = p.LastExit
	}

	if !h.agentWorks(w) {
		return
	}
	leads := w.lease.holder == n
	h.heartbeat = w.now - w.now%15 + 1
	h.reported = reportState{
		manifest:          h.manifest,
		mirrorUID:         h.mirror.uid,
		filesChanged:      p.Changed != nil,
		countersFail:      leads && w.now < h.countersFailUntil,
		hasSecondManifest: w.now < h.secondManifestUntil,
	}
	if p.Ready {
		h.reported.readyRun = p.Restarts + 1
	}
	if !h.reported.countersFail {
		h.reported.failedPod = w.lease.failedPodOn(w, n)
	}
}

func (h *host) truth(w *world) hostView {
	return hostView{mirror: h.mirror, reported: h.reported, agentRuns: w.now >= h.agentGoneUntil}
}

// observedNode saves building and reading a node's objects again while nothing that counts has changed.
type observedNode struct {
	from      observationInput
	node      rollout.Node
	isManaged bool
}

type observationInput struct {
	view      hostView
	installer rollout.Installer
	latest    int32
	progress  rollout.Progress
}

// observeOnKubeadm reports false for a node that the operator does not manage.
func (n *node) observeOnKubeadm(w *world) (rollout.Node, bool) {
	h := n.host
	state := &w.operator.state
	from := observationInput{h.view, n.view.Installer, w.latest(), state.ProgressOf(n.name)}
	if h.observed.from != from {
		objects := observation.Objects{
			Layout:  layout,
			State:   state,
			Latest:  w.latest(),
			HashOf:  w.hashOf,
			Nodes:   []*corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: n.name}}},
			Pods:    n.podsInView(w),
			Reports: n.reportsInView(w),
		}
		h.observed = observedNode{from: from}
		for _, node := range objects.ClusterOverBases().Nodes {
			h.observed.node = node
			h.observed.isManaged = true
		}
	}

	seen := h.observed.node
	seen.ID = n.view.ID
	seen.Ready = n.view.Ready
	seen.Installer = n.view.Installer
	if h.heartbeat != 0 {
		seen.Agent.Heartbeat = h.heartbeat.time()
	}
	isRecognized := !w.site.hostnamesDiffer || h.view.reported.manifest != nil
	seen.Leads = seen.Leads || w.lease.holder == n && !n.host.skipsElection() && isRecognized
	return seen, h.observed.isManaged
}

func containerID(mirrorUID int, run int32) string { return fmt.Sprint(mirrorUID, "/", run) }

func (n *node) podsInView(w *world) (pods []*corev1.Pod) {
	view := n.host.view
	if view.agentRuns {
		agent := &corev1.Pod{Spec: corev1.PodSpec{NodeName: n.name}}
		agent.Labels = map[string]string{"app": "agent"}
		running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
		agent.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "agent", State: running}}
		pods = append(pods, agent)
	}

	if job := n.view.Installer; job.Phase == rollout.InstallerSucceeded {
		installer := &corev1.Pod{Spec: corev1.PodSpec{NodeName: n.name}}
		install := rollout.Install{Node: n.name, Revision: job.Revision, Attempt: job.Attempt}
		installer.Name = observation.InstallerName(install)
		installer.Labels = map[string]string{"app": observation.InstallerApp}
		ended := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
		installer.Status.ContainerStatuses = []corev1.ContainerStatus{{State: ended}}
		pods = append(pods, installer)
	}

	m := view.mirror
	if m.manifest == nil {
		return pods
	}
	mirror := m.manifest.DeepCopy()
	mirror.Name = layout.MirrorPod(n.name)
	mirror.UID = types.UID(fmt.Sprint(m.uid))
	mirror.Status = m.status()
	if scheduler := &mirror.Spec.Containers[0]; w.site.webhookAddsMount {
		scheduler.VolumeMounts = append(scheduler.VolumeMounts, corev1.VolumeMount{MountPath: "/etc/ssl/site"})
	}
	return append(pods, mirror)
}

func (m mirrorState) status() corev1.PodStatus {
	container := corev1.ContainerStatus{
		Name:         kubeadm.Scheduler,
		ContainerID:  containerID(m.uid, m.restarts+1),
		Ready:        m.kubeletFindsReady,
		RestartCount: m.restarts,
	}
	if m.exit != nil {
		ended := &corev1.ContainerStateTerminated{ExitCode: 1, FinishedAt: metav1.NewTime(m.exit.At)}
		switch m.exit.Cause {
		case rollout.ExitPanic:
			ended.ExitCode = 2
			ended.Message = "panic: boom"
		case rollout.ExitOutside:
			ended.Message = "Unauthorized"
		case rollout.ExitUnexplained:
		}
		container.LastTerminationState.Terminated = ended
	}

	switch {
	case m.exit != nil && !m.ready:
		container.RestartCount--
		container.State.Waiting = &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}
	case m.started:
		container.State.Running = &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(m.upSince.time())}
	}

	ready := corev1.PodCondition{Type: corev1.PodReady, LastTransitionTime: metav1.NewTime(m.readinessChanged.time())}
	if m.kubeletFindsReady {
		ready.Status = corev1.ConditionTrue
	}
	containersReady := ready
	containersReady.Type = corev1.ContainersReady
	return corev1.PodStatus{
		Conditions:        []corev1.PodCondition{ready, containersReady},
		ContainerStatuses: []corev1.ContainerStatus{container},
	}
}

func (n *node) reportsInView(w *world) *corev1.ConfigMap {
	reported := n.host.view.reported
	if reported.manifest == nil {
		return nil
	}

	install := overlay.InstallOf(reported.manifest)
	full := report.Report{Revision: install.Revision, Attempt: install.Attempt, FailedPod: reported.failedPod}
	mirror := types.UID(fmt.Sprint(reported.mirrorUID))
	full.Host = report.Host{Heartbeat: epoch, Manifest: reported.manifest, Mirror: mirror}
	if reported.readyRun != 0 {
		full.Host.ReadyContainer = containerID(reported.mirrorUID, reported.readyRun)
	}
	if reported.filesChanged {
		full.Changed = []string{"config.yaml"}
	}
	if reported.countersFail {
		full.CounterError = "401 Unauthorized"
	}
	if reported.hasSecondManifest {
		full.Host.SecondManifests = []string{kubeadm.Manifest + ".bak"}
	}

	text, err := json.Marshal(full)
	if err != nil {
		w.violate("a report cannot be written: %v", err)
	}
	return &corev1.ConfigMap{Data: map[string]string{n.name: string(text)}}
}
