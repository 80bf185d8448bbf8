package observation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// InstallerApp is the value of the label app on installer pods.
const InstallerApp = "installer"

// InstallerName returns library-go's name for an installer pod, so that this operator and the stock one recognize each
// other's.
func InstallerName(install rollout.Install) string {
	if install.Attempt == 0 {
		return fmt.Sprintf("installer-%d-%s", install.Revision, install.Node)
	}
	return fmt.Sprintf("installer-%d-retry-%d-%s", install.Revision, install.Attempt, install.Node)
}

var installerName = regexp.MustCompile(`^installer-(\d+)(?:-retry-(\d+))?$`)

// InstallerOn reads a pod, and reports whether it is an installer on the node.
func InstallerOn(pod *corev1.Pod, node string) (rollout.Installer, bool) {
	if pod.Labels["app"] != InstallerApp || pod.Spec.NodeName != node {
		return rollout.Installer{}, false
	}
	match := installerName.FindStringSubmatch(strings.TrimSuffix(pod.Name, "-"+node))
	if match == nil {
		return rollout.Installer{}, false
	}
	revision, _ := strconv.ParseInt(match[1], 10, 32)
	attempt, _ := strconv.Atoi(match[2]) // A first attempt has no number.
	installer := rollout.Installer{Revision: int32(revision), Attempt: attempt}

	// The container's status is read first, because the phase changes only once the pod's network is torn down.
	var ended *corev1.ContainerStateTerminated
	for _, container := range pod.Status.ContainerStatuses {
		ended = container.State.Terminated
		installer.IsRunning = container.State.Running != nil
	}
	switch {
	case ended != nil && ended.ExitCode == 0:
		installer.Phase = rollout.InstallerSucceeded
	case pod.Status.Phase == corev1.PodFailed && pod.Status.Message != "":
		installer.Phase = rollout.InstallerFailed
		installer.Error = finding.Clip(pod.Status.Message, 600)
	case ended != nil:
		installer.Phase = rollout.InstallerFailed
		installer.Error = ErrorLine(ended.Message, ended.ExitCode)
	case pod.Status.Phase == corev1.PodFailed:
		installer.Phase = rollout.InstallerFailed
		installer.Error = "its pod failed, and does not say why"
	case !installer.IsRunning:
		installer.HeldAt, installer.Waiting = heldAt(pod)
	}
	return installer, true
}

// heldAt returns the startup step at which an installer pod is waiting, and the kubelet's reason.
func heldAt(pod *corev1.Pod) (step rollout.InstallerStep, reason string) {
	lacksSandbox := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReadyToStartContainers && c.Status == corev1.ConditionFalse
	})
	switch {
	case len(pod.Status.ContainerStatuses) == 0:
		return rollout.NotAdmitted, pod.Status.Reason
	case lacksSandbox:
		return rollout.NoSandbox, ""
	}
	waiting := ptr.Deref(pod.Status.ContainerStatuses[0].State.Waiting, corev1.ContainerStateWaiting{})
	return rollout.ContainerWaiting, waiting.Reason
}

func newestInstaller(pods []*corev1.Pod, node string) rollout.Installer {
	var newest rollout.Installer
	for _, pod := range pods {
		installer, isOne := InstallerOn(pod, node)
		order := cmp.Or(
			cmp.Compare(installer.Revision, newest.Revision),
			cmp.Compare(installer.Attempt, newest.Attempt),
		)
		if isOne && order > 0 {
			newest = installer
		}
	}
	return newest
}
