package bundle

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"
)

// The installer marks each scheduler's pod with these.
const (
	RevisionLabel     = "revision"
	AttemptAnnotation = "kubescheduler.operator.openshift.io/attempt"
)

const (
	// SchedulerContainer names the pod's first container, which runs the scheduler.
	SchedulerContainer = "kube-scheduler"
	// AgentContainer names the certificate recovery sidecar. It also runs the node's agent, which saves a process.
	AgentContainer = "kube-scheduler-recovery-controller"
)

// PortWaiter is the init container that waits for another pod to release the scheduler's port.
const PortWaiter = "wait-for-host-port"

func staticPod(in Inputs, flags []string) *corev1.Pod {
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte(in.Layout.Pod), pod); err != nil {
		panic(err) // The template is embedded, and the golden tests decode it.
	}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			containers[i].Image = in.Release.OperatorImage
		}
	}
	scheduler := &pod.Spec.Containers[0]
	scheduler.Image = in.Program().Image
	scheduler.Command = in.Program().ContainerCommand(in.Layout)
	scheduler.Args = eachOf(flags, EscapeArgument)

	known := in.Image.ParsedVersion()
	lacksReadyz := known == nil || known.LessThan(version.MajorMinor(1, 31))
	if lacksReadyz && scheduler.ReadinessProbe != nil {
		scheduler.ReadinessProbe.HTTPGet.Path = "/healthz" // /readyz came with 1.31.
	}
	return pod
}

// Arguments returns a container's arguments as its process receives them.
func Arguments(container corev1.Container) []string { return eachOf(container.Args, asReceived) }

func eachOf(words []string, convert func(string) string) (converted []string) {
	for _, word := range words {
		converted = append(converted, convert(word))
	}
	return converted
}

// InstallOf returns the revision and install attempt that a scheduler's pod is marked with. A missing number is 0.
func InstallOf(pod *corev1.Pod) (revision int32, attempt int) {
	number, _ := strconv.ParseInt(pod.Labels[RevisionLabel], 10, 32)
	attempt, _ = strconv.Atoi(pod.Annotations[AttemptAnnotation])
	return int32(number), attempt
}

// PodText writes a pod as a Bundle holds it.
func PodText(pod *corev1.Pod) string { return mustYAML(pod) }

// EscapeArgument escapes an argument so that the program gets it unchanged. The kubelet expands $(VAR), and reads $$ as
// $.
func EscapeArgument(argument string) string { return strings.ReplaceAll(argument, "$", "$$") }

func asReceived(argument string) string { return strings.ReplaceAll(argument, "$$", "$") }
