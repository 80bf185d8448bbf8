package observation

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestWhoseWordCounts(t *testing.T) {
	now := rollouttest.Start
	mirror := func(revision string) *corev1.Pod {
		pod := &corev1.Pod{}
		pod.Labels = map[string]string{bundle.RevisionLabel: revision}
		pod.CreationTimestamp = metav1.NewTime(now.Add(-time.Hour))
		return pod
	}
	standIn := func(age, heard time.Duration) report.Report {
		alive := &report.AgentProbe{Time: now.Add(-heard), Ready: true}
		return report.Report{Revision: 2, Started: now.Add(-age), Changed: []string{"a"}, AgentProbe: alive}
	}
	for name, test := range map[string]struct {
		mirror         *corev1.Pod
		reported       report.Report
		revision       int32
		ready, changed bool
	}{
		"the kubelet's on readiness, the node's on files": {mirror("2"), standIn(0, 0), 2, false, true},
		"the node's without a mirror pod":                 {nil, standIn(time.Hour, 0), 2, true, true},
		"nobody's once its heartbeat has stopped":         {nil, standIn(time.Hour, time.Minute), 0, false, false},
		"nobody's after a farewell":                       {nil, report.Report{Revision: 2}, 0, false, false},
		"the node's beside an outdated mirror pod":        {mirror("1"), standIn(time.Minute, 0), 2, true, true},
		"the kubelet's beside an earlier pod's report":    {mirror("1"), standIn(2*time.Hour, 0), 1, false, false},
	} {
		got := schedulerOf(test.mirror, test.reported, now)
		if got.Revision != test.revision || got.Ready != test.ready || (got.Changed != nil) != test.changed {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestTheNewestInstallerIsFound(t *testing.T) {
	// This node's name could pass for part of an installer's.
	const node = "retry-9-a"
	installer := func(revision int32, attempt int, status corev1.PodStatus) *corev1.Pod {
		pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: node}, Status: status}
		pod.Name = InstallerName(rollout.Install{Node: node, Revision: revision, Attempt: attempt})
		pod.Labels = map[string]string{"app": InstallerApp}
		return pod
	}
	hung := corev1.PodStatus{Phase: corev1.PodFailed, Message: "past its deadline"}
	pods := []*corev1.Pod{installer(9, 4, hung), installer(10, 1, hung), installer(10, 0, corev1.PodStatus{})}

	want := rollout.Installer{Revision: 10, Attempt: 1, Phase: rollout.InstallerFailed, Error: "past its deadline"}
	got := newestInstaller(pods, node)
	if got != want {
		t.Errorf("got %+v", got)
	}
	other := newestInstaller(pods, "a")
	if other != (rollout.Installer{}) {
		t.Errorf("another node has %+v", other)
	}
}

func TestExitCauses(t *testing.T) {
	for message, want := range map[string]rollout.ExitCause{
		`E0101 run.go:72] "command failed" err="no such file"`:              rollout.ExitUnexplained,
		`E0101 run.go:72] "command failed" err="cannot load: Unauthorized"`: rollout.ExitOutside,
		"E0101 server.go:320] \"Leaderelection lost\"\na\nb\nc\n":           rollout.ExitOutside,
	} {
		ended := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: message}}
		got := exitOf(corev1.ContainerStatus{State: ended}, "")
		if got.Cause != want {
			t.Errorf("%q gives %+v", message, got)
		}
	}
}
