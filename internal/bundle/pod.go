package bundle

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/bindata"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// PortWaiter is the init container that waits for another pod to release the scheduler's port.
const PortWaiter = "wait-for-host-port"

func staticPod(in Inputs, flags []string) *corev1.Pod {
	pod := &corev1.Pod{}
	text, err := bindata.Files.ReadFile("pods/scheduler.yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(text, pod)
	}
	if err != nil {
		panic(err) // The file is embedded, and the golden tests decode it.
	}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			containers[i].Image = in.Release.OperatorImage
		}
	}
	scheduler := &pod.Spec.Containers[0]
	scheduler.Image = in.Release.Image
	scheduler.Command = openshift.SchedulerCommand()
	for _, flag := range flags {
		// The kubelet expands $(VAR) in arguments, and reads $$ as $.
		scheduler.Args = append(scheduler.Args, strings.ReplaceAll(flag, "$", "$$"))
	}
	if v := in.Image.ParsedVersion(); v == nil || v.LessThan(version.MajorMinor(1, 31)) {
		scheduler.ReadinessProbe.HTTPGet.Path = "/healthz" // /readyz came with 1.31.
	}
	return pod
}

// Arguments returns a container's arguments as its process receives them.
func Arguments(container corev1.Container) []string {
	var args []string
	for _, arg := range container.Args {
		args = append(args, strings.ReplaceAll(arg, "$$", "$"))
	}
	return args
}
