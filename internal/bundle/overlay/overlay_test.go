package overlay_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/kubeadmtest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

var specs = map[string]settingsv1.Spec{
	"nothing":        {},
	"a flag as well": {LogLevel: "Debug"},
	"another image":  {Image: "example.com/plugins:v1", Command: []string{"/bin/plugins", "run"}},
}

const leaseFlag = "--" + overlay.LeaseDurationFlag

func overlaid(t *testing.T, spec settingsv1.Spec) *corev1.Pod {
	t.Helper()
	install := overlay.Install{Revision: 2, Dir: "/revision-2"}
	return overlay.Apply(kubeadmtest.Base(t), kubeadmtest.Bundle(t, spec), install)
}

func TestStripUndoesApply(t *testing.T) {
	for name, spec := range specs {
		pod := overlaid(t, spec)
		if difference := cmp.Diff(kubeadmtest.Base(t), overlay.Strip(pod), cmpopts.EquateEmpty()); difference != "" {
			t.Errorf("%s: %s", name, difference)
		}
		if overlay.Flag(pod, "config") != bundle.OverlayConfigFile || !overlay.MarkerOf(pod).IsIntact(pod) {
			t.Errorf("%s: the overlay is %v", name, pod)
		}
	}
}

func TestTheSitesOwnPartsStay(t *testing.T) {
	base := kubeadmtest.Base(t)
	pod := overlaid(t, specs["a flag as well"])
	own := base.Spec.Containers[0]
	now := pod.Spec.Containers[0]
	now.Command = slices.DeleteFunc(now.Command, func(word string) bool { return word == leaseFlag+"=16s" })
	now.Args = nil
	now.TerminationMessagePolicy = ""
	now.VolumeMounts = now.VolumeMounts[:len(own.VolumeMounts)]
	if difference := cmp.Diff(own, now) + cmp.Diff(base.Labels, pod.Labels); difference != "" {
		t.Error(difference)
	}
	if overlay.Flag(base, "v") != "1" || overlay.Flag(pod, "v") != "4" {
		t.Errorf("the flags are %q", overlay.Flags(pod))
	}
}

func TestAHandEditUnderAnOverlayIsANewBase(t *testing.T) {
	for name, spec := range specs {
		pod := overlaid(t, spec)
		pod.Spec.Containers[0].Image = "example.com/kube-scheduler:v1.34.9"
		base := overlay.Strip(pod)
		hasTheEdit := overlay.ProgramOf(base).Image == pod.Spec.Containers[0].Image
		if !hasTheEdit || overlay.BaseDigest(base) == overlay.BaseDigest(kubeadmtest.Base(t)) {
			t.Errorf("%s: the base is %v", name, base)
		}
	}
}

func TestAnOverlayWithoutItsMarkerStillComesOff(t *testing.T) {
	pod := overlaid(t, specs["nothing"])
	pod.Annotations = nil
	base := overlay.Strip(pod)
	if overlay.Flag(base, "config") != "" || len(base.Spec.Volumes) != len(kubeadmtest.Base(t).Spec.Volumes) {
		t.Errorf("the base is %v", base)
	}
}

func TestOnlyKubeadmsSchedulerIsABase(t *testing.T) {
	other := kubeadmtest.Base(t)
	if overlay.BaseOf(kubeadm.Layout(), other) == nil {
		t.Error("kubeadm's own is none")
	}
	other.Spec.Containers[0].Command = []string{"kube-scheduler", "--kubeconfig=/var/lib/other/scheduler.kubeconfig"}
	if slices.ContainsFunc([]*corev1.Pod{nil, {}, other}, func(pod *corev1.Pod) bool {
		return overlay.BaseOf(kubeadm.Layout(), pod) != nil
	}) {
		t.Error("another distribution's is one")
	}
}

func TestAHandEditGivesTheKubeletANewPod(t *testing.T) {
	base := kubeadmtest.Base(t)
	base.UID = "the-sites-own"
	pod := overlay.Apply(base, kubeadmtest.Bundle(t, settingsv1.Spec{}), overlay.Install{Revision: 2})
	if pod.UID != "" || overlay.Strip(pod).UID != base.UID {
		t.Errorf("the overlay has the UID %q, and leaves %q", pod.UID, overlay.Strip(pod).UID)
	}
}

func TestAnOverlayMarksTheBasesOwnLease(t *testing.T) {
	for own, want := range map[string]string{"": "16s", "30s": "31s", "1m": "61s", "137s": "141s", "15500ms": "16s"} {
		base := kubeadmtest.Base(t)
		if own != "" {
			base.Spec.Containers[0].Args = []string{leaseFlag, own}
		}
		pod := overlay.Apply(base, kubeadmtest.Bundle(t, settingsv1.Spec{}), overlay.Install{Revision: 2})
		if got := overlay.Flag(pod, overlay.LeaseDurationFlag); got != want || !overlay.HasMarkedLease(pod) {
			t.Errorf("over %q it asks for %s", own, got)
		}
		if difference := cmp.Diff(base, overlay.Strip(pod), cmpopts.EquateEmpty()); difference != "" {
			t.Errorf("over %q: %s", own, difference)
		}
		if overlay.HasMarkedLease(base) || overlay.HasMarkedLease(overlay.WithLeaderElection(base)) {
			t.Errorf("with %q a plain scheduler passes for one with the settings", own)
		}
	}

	edited := overlaid(t, specs["nothing"])
	scheduler := &edited.Spec.Containers[0]
	scheduler.Command = append(scheduler.Command, leaseFlag+"=60s")
	if overlay.Flag(edited, overlay.LeaseDurationFlag) != "60s" || overlay.MarkerOf(edited).IsIntact(edited) {
		t.Error("a hand edit of the lease's duration stays hidden under the overlay's")
	}
}

func TestTheAgentAsksWhereTheSchedulerListens(t *testing.T) {
	for flags, want := range map[string]string{
		"":                       "127.0.0.1:10259",
		"--bind-address=0.0.0.0": "127.0.0.1:10259",
		"--bind-address=::":      "127.0.0.1:10259",
		"--bind-address=::1":     "[::1]:10259",
		"--bind-address 10.0.0.7 --secure-port 11259": "10.0.0.7:11259",
	} {
		pod := kubeadmtest.Base(t)
		pod.Spec.Containers[0].Args = strings.Fields(flags)
		if got := overlay.Address(pod); got != want {
			t.Errorf("with %q it asks %s", flags, got)
		}
	}
}

func TestAnotherUserIsAnotherBase(t *testing.T) {
	rootless := kubeadmtest.Base(t)
	rootless.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(1002))}
	if overlay.BaseDigest(rootless) == overlay.BaseDigest(kubeadmtest.Base(t)) {
		t.Error("the settings would go onto it with no check")
	}
}

func TestOnlyAMirrorPodConfirmsAHostPath(t *testing.T) {
	base := kubeadmtest.Base(t)
	keys := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/etc/kubernetes/pki"}}
	base.Spec.Volumes = append(base.Spec.Volumes, corev1.Volume{VolumeSource: keys})

	for mirror, want := range map[*corev1.Pod][]string{
		nil:                 {keys.HostPath.Path},
		kubeadmtest.Base(t): {keys.HostPath.Path},
		base:                nil,
	} {
		if got := overlay.UnconfirmedPaths(kubeadm.Layout(), base, mirror); !slices.Equal(got, want) {
			t.Errorf("got %q, not %q", got, want)
		}
	}
}
