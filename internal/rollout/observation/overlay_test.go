package observation_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/kubeadmtest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// onKubeadm has a node with kubeadm's scheduler, one with another's, and one with none. Revision 3 is plain.
func onKubeadm(t *testing.T, progress rollout.Progress) observation.Objects {
	t.Helper()
	objects := observation.Objects{Layout: kubeadm.Layout(), Latest: 3}
	objects.State = &rollout.State{Nodes: []rollout.Progress{progress}}
	objects.HashOf = func(revision int32) string { return map[int32]string{2: "A", 3: bundle.NoSettingsHash}[revision] }
	for _, name := range []string{"own", "other", "none"} {
		objects.Nodes = append(objects.Nodes, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	for _, name := range []string{"own", "other"} {
		mirror := kubeadmtest.Base(t)
		mirror.Name = objects.Layout.MirrorPod(name)
		mirror.Spec.NodeName = name
		objects.Pods = append(objects.Pods, mirror)
	}
	objects.Pods[1].Spec.Containers[0].Command = []string{"other-scheduler"}
	return objects
}

func TestOnlyNodesWithABaseAreManaged(t *testing.T) {
	objects := onKubeadm(t, rollout.Progress{})
	nodes := objects.ClusterOverBases().Nodes
	if len(nodes) != 1 || nodes[0].Name != "own" || fmt.Sprint(objects.Bases().Foreign) != "[other]" {
		t.Errorf("it manages %v, and not %v", nodes, objects.Bases().Foreign)
	}
}

func TestAnOverlayThatNeverShowedIsStillTakenOff(t *testing.T) {
	revisions := map[rollout.Phase]int32{rollout.Arrived: 3, rollout.Abandoned: rollout.NoSettingsRevision}
	for phase, want := range revisions {
		cluster := onKubeadm(t, rollout.Progress{Node: "own", Revision: 2, Phase: phase}).ClusterOverBases()
		if revision := cluster.Nodes[0].Scheduler.Revision; revision != want {
			t.Errorf("after an install that is %s, a plain pod stands for revision %d", phase, revision)
		}
	}
}

func TestABinderIsDownWithItsAgent(t *testing.T) {
	reported := report.Report{Binder: &binderconfig.Status{Up: true}}
	text, _ := json.Marshal(reported)

	for _, state := range []corev1.ContainerState{
		{Running: &corev1.ContainerStateRunning{}},
		{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}},
	} {
		objects := onKubeadm(t, rollout.Progress{})
		objects.Reports = &corev1.ConfigMap{Data: map[string]string{"own": string(text)}}
		objects.Pods = append(objects.Pods, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "agent"}},
			Spec:       corev1.PodSpec{NodeName: "own"},
			Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "agent", State: state}}},
		})

		binder := objects.ClusterOverBases().Nodes[0].Scheduler.Binder
		if binder == nil || binder.Up != (state.Running != nil) {
			t.Errorf("beside an agent that is %v, the binder is %+v", state, binder)
		}
	}
}

func TestASilentAgentsLastWordGivesWayToANewerMirrorPod(t *testing.T) {
	heartbeat := time.Unix(100, 0).UTC()
	before := kubeadmtest.Base(t)
	before.Spec.Containers[0].Image = "example.com/before-the-upgrade"
	text, _ := json.Marshal(report.Report{Host: report.Host{Heartbeat: heartbeat, Manifest: before, Mirror: "gone"}})
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}

	for cause, isBelieved := range map[rollout.MonitoringFaultCause]bool{"": true, rollout.AgentIsSilent: false} {
		fault := rollout.MonitoringFault{Cause: cause, LastHeartbeat: heartbeat}
		objects := onKubeadm(t, rollout.Progress{Node: "own", Unmonitored: fault})
		objects.Reports = &corev1.ConfigMap{Data: map[string]string{"own": string(text)}}
		objects.Pods = append(objects.Pods, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "agent"}},
			Spec:       corev1.PodSpec{NodeName: "own"},
			Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "agent", State: running}}},
		})

		image := objects.Bases().ByNode["own"].Spec.Containers[0].Image
		if (image == before.Spec.Containers[0].Image) != isBelieved {
			t.Errorf("with the fault %q the base has %s", cause, image)
		}
	}
}
