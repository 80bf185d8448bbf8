package overlay

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
)

// BaseOf returns the base of a manifest or a mirror pod.
// It returns nil for a nil pod, and for a pod without the platform's container name and kubeconfig.
func BaseOf(layout *distribution.Layout, pod *corev1.Pod) *corev1.Pod {
	if pod == nil || len(pod.Spec.Containers) == 0 || pod.Spec.Containers[0].Name != bundle.SchedulerContainer {
		return nil
	}

	base := Strip(pod)
	kubeconfigs := []string{Flag(base, "kubeconfig"), Flag(base, "authentication-kubeconfig")}
	if !slices.Contains(kubeconfigs, layout.Files.Kubeconfig) {
		return nil
	}
	return base
}

// BaseDigest returns a digest of a base's image, command line, mount paths and user.
// A rehearsal on one base holds for every base with the same Key. A manifest and its mirror pod have the same Key.
func BaseDigest(base *corev1.Pod) string {
	scheduler := base.Spec.Containers[0]
	words := slices.Concat([]string{scheduler.Image}, scheduler.Command, scheduler.Args)
	for _, mount := range scheduler.VolumeMounts {
		words = append(words, mount.MountPath)
	}
	if user := UserOf(base); user != 0 {
		words = append(words, fmt.Sprint("user ", user))
	}
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", words)))
}

// UnconfirmedPaths are the host paths of a base that its mirror pod, which may be nil, does not have.
// The mirror pod is trusted because only the node's kubelet can write it, while any agent's token can report a base.
func UnconfirmedPaths(layout *distribution.Layout, base, mirror *corev1.Pod) (paths []string) {
	confirmed := []string{layout.Files.Kubeconfig}
	if mirror != nil {
		confirmed = append(confirmed, hostPaths(mirror)...)
	}
	for _, path := range hostPaths(base) {
		if !slices.Contains(confirmed, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func hostPaths(pod *corev1.Pod) (paths []string) {
	for _, volume := range pod.Spec.Volumes {
		if volume.HostPath != nil {
			paths = append(paths, volume.HostPath.Path)
		}
	}
	return paths
}

// ProgramOf returns a base's scheduler.
func ProgramOf(base *corev1.Pod) bundle.Program {
	own := programOf(&base.Spec.Containers[0])
	return bundle.CustomProgram(own.Image, own.Words)
}

// Flags returns the flags of a pod's scheduler, each in the form --name=value if it has a value.
func Flags(pod *corev1.Pod) (flags []string) {
	scheduler := &pod.Spec.Containers[0]
	for _, word := range slices.Concat(scheduler.Command, scheduler.Args)[len(programOf(scheduler).Words):] {
		last := len(flags) - 1
		if last >= 0 && !strings.HasPrefix(word, "-") && !strings.Contains(flags[last], "=") {
			flags[last] += "=" + word
		} else {
			flags = append(flags, word)
		}
	}
	return flags
}

// Flag returns the last value of one of the scheduler's flags, or "" if it is not set.
func Flag(pod *corev1.Pod, name string) string {
	for _, flag := range slices.Backward(Flags(pod)) {
		if value, isIt := strings.CutPrefix(flag, "--"+name+"="); isIt {
			return value
		}
	}
	return ""
}

// EffectiveBundle returns a Bundle with the complete pod that results from overlaying files on a base, for a rehearsal
// or a twin. NoSettings gets the default configuration, so for a base with a --config, pass bundle.OfNodeFile instead.
func EffectiveBundle(layout *distribution.Layout, files bundle.Bundle, base *corev1.Pod, version string) bundle.Bundle {
	if files.HasNoSettings() {
		files, _ = bundle.Render(bundle.Inputs{Layout: layout})
	}

	pod := &corev1.Pod{Spec: corev1.PodSpec{Volumes: base.Spec.Volumes}}
	scheduler := *base.Spec.Containers[0].DeepCopy()
	wanted := files.Scheduler()
	scheduler.Command = programOf(&scheduler).Words
	scheduler.Args = append(Flags(base), wanted.Args...)
	if files.Program().IsCustom() {
		scheduler.Image = wanted.Image
		scheduler.Command = wanted.Command
		version = files.SchedulerVersion()
	}

	get := &corev1.HTTPGetAction{Scheme: corev1.URISchemeHTTPS, Path: ReadyPath(base), Port: intstr.FromInt(port(base))}
	scheduler.ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: get}, PeriodSeconds: 1}
	scheduler.ReadinessProbe.TimeoutSeconds = 15

	scheduler.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	pod.Spec.Containers = []corev1.Container{scheduler}
	return files.WithPod(pod, version)
}

// Address is where a program on the node reaches a pod's scheduler.
func Address(pod *corev1.Pod) string {
	host := Flag(pod, "bind-address")
	if ip := net.ParseIP(host); ip == nil || ip.IsUnspecified() {
		host = "127.0.0.1" // The scheduler listens on every address.
	}
	return net.JoinHostPort(host, strconv.Itoa(port(pod)))
}

func port(pod *corev1.Pod) int {
	port := 10259
	_, _ = fmt.Sscan(Flag(pod, "secure-port"), &port) // Without the flag it is the default.
	return port
}

// ReadyPath returns the path of a pod's readiness probe, or /healthz if it has none, as with kubeadm before 1.31.
func ReadyPath(pod *corev1.Pod) string {
	probe := pod.Spec.Containers[0].ReadinessProbe
	if probe == nil || probe.HTTPGet == nil {
		return "/healthz"
	}
	return probe.HTTPGet.Path
}

// UserOf returns the runAsUser of a pod's scheduler. It returns 0 both for root and if none is set.
func UserOf(pod *corev1.Pod) int64 {
	ofPod := ptr.Deref(pod.Spec.SecurityContext, corev1.PodSecurityContext{}).RunAsUser
	ofContainer := ptr.Deref(pod.Spec.Containers[0].SecurityContext, corev1.SecurityContext{}).RunAsUser
	return ptr.Deref(cmp.Or(ofContainer, ofPod), 0)
}
