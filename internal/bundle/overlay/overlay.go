// Package overlay applies a Bundle to a static pod manifest that another tool owns, and removes it again, without I/O.
//
// A base is that tool's pod. The overlay adds flags after the base's own, one read-only mount and a marker annotation.
// It also sets the termination message policy, and replaces the image and command if the Bundle has its own.
package overlay

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const (
	markerAnnotation = settingsv1.Group + "/overlay"
	// NudgeAnnotation is changed on a mirror pod to make the kubelet sync the pod again.
	// Overlays of format 0 also have it in the manifest.
	NudgeAnnotation = settingsv1.Group + "/nudge"
	volume          = "scheduler-settings"

	// format is the version of the overlay's layout. In format 1 the manifest sets no UID, the lease duration is
	// marked, and the files are in a folder that `kubeadm reset` cleans.
	format = 1
)

// Marker describes an overlay, and records how to remove it. It is stored on nodes, so fields are only ever added.
type Marker struct {
	Format   int    `json:"format,omitempty"`
	Revision int32  `json:"revision"`
	Attempt  int    `json:"attempt"`
	Hash     string `json:"hash"`
	// Args are the arguments that the overlay appended.
	Args []string `json:"args"`
	// Lease is the lease duration flag, which is placed among the base's own flags and not appended.
	Lease *leaseMark `json:"lease,omitempty"`
	// Custom is the Bundle's own scheduler, if it has one, and Replaced is the base's.
	Custom   *program `json:"custom,omitempty"`
	Replaced *program `json:"replaced,omitempty"`
	// MessagePolicy and UID are the base's values, which Strip restores.
	MessagePolicy corev1.TerminationMessagePolicy `json:"messagePolicy,omitempty"`
	UID           types.UID                       `json:"uid,omitempty"`
	// Waits marks an overlay that has no settings, and only switches leader election on.
	Waits bool `json:"waits,omitempty"`
}

// program is an image, and the words of a command before its first flag.
type program struct {
	Image string   `json:"image"`
	Words []string `json:"words"`
}

func programOf(container *corev1.Container) *program {
	end := slices.IndexFunc(container.Command, func(word string) bool { return strings.HasPrefix(word, "-") })
	if end < 0 {
		end = len(container.Command)
	}
	return &program{container.Image, container.Command[:end]}
}

func (p *program) applyTo(container *corev1.Container) {
	flags := container.Command[len(programOf(container).Words):]
	container.Image = p.Image
	container.Command = slices.Concat(p.Words, flags)
}

// MarkerOf returns the Marker in a pod's annotation, or nil if it is missing or cannot be parsed.
func MarkerOf(pod *corev1.Pod) *Marker {
	marker := &Marker{}
	if json.Unmarshal([]byte(pod.Annotations[markerAnnotation]), marker) != nil {
		return nil
	}
	return marker
}

// ID identifies one install of settings on a node. It is the zero value for a pod without settings.
type ID struct {
	Revision int32
	Attempt  int
}

// InstallOf returns the ID of the overlay in a manifest or a mirror pod.
func InstallOf(pod *corev1.Pod) ID {
	marker := MarkerOf(pod)
	if marker == nil {
		return ID{}
	}
	return ID{marker.Revision, marker.Attempt}
}

// Install says which overlay to make, and where its files are on the node.
type Install struct {
	Revision int32
	Attempt  int
	Dir      string
}

// Apply returns a copy of a base with a Bundle overlaid on it.
func Apply(base *corev1.Pod, files bundle.Bundle, install Install) *corev1.Pod {
	pod := base.DeepCopy()
	wanted := files.Scheduler()
	scheduler := &pod.Spec.Containers[0]
	marker := Marker{Revision: install.Revision, Attempt: install.Attempt, Hash: files.Hash()}
	marker.Args = wanted.Args
	marker.Lease = markLease(pod)
	if files.Program().IsCustom() {
		marker.Custom = programOf(&wanted)
		marker.Replaced = programOf(scheduler)
		marker.Custom.applyTo(scheduler)
	}

	scheduler.VolumeMounts = append(scheduler.VolumeMounts,
		corev1.VolumeMount{Name: volume, MountPath: check.ResourceDir, ReadOnly: true})
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{
		Name:         volume,
		VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: install.Dir}},
	})

	marker.applyTo(pod)
	return pod
}

// WithLeaderElection returns a copy of a base with leader election switched on.
// Its scheduler then binds no pods while the lease is reserved for a scheduler with the settings.
func WithLeaderElection(base *corev1.Pod) *corev1.Pod {
	pod := base.DeepCopy()
	marker := Marker{Hash: bundle.NoSettingsHash, Args: []string{"--" + electionFlag + "=true"}, Waits: true}
	marker.applyTo(pod)
	return pod
}

// applyTo adds the Marker's arguments to a pod, and then stores the Marker in the pod's annotation.
func (m Marker) applyTo(pod *corev1.Pod) {
	scheduler := &pod.Spec.Containers[0]
	m.Format = format

	// Where a flag is given twice, the later one counts.
	scheduler.Args = append(scheduler.Args, m.Args...)

	// The end of the log shows whether a scheduler exited because it lost the API server, or because it crashed.
	m.MessagePolicy = scheduler.TerminationMessagePolicy
	scheduler.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError

	// The kubelet starts a new pod for a changed manifest only if the manifest sets no UID.
	m.UID = pod.UID
	pod.UID = ""

	text, _ := json.Marshal(m) // A Marker always marshals.
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, markerAnnotation, string(text))
}

// Strip returns a copy of a pod without its overlay. Changes that others have made since the overlay are kept.
func Strip(pod *corev1.Pod) *corev1.Pod {
	base := pod.DeepCopy()
	marker := MarkerOf(pod)
	scheduler := &base.Spec.Containers[0]
	isOurMount := func(mount corev1.VolumeMount) bool { return mount.Name == volume }
	scheduler.VolumeMounts = slices.DeleteFunc(scheduler.VolumeMounts, isOurMount)
	base.Spec.Volumes = slices.DeleteFunc(base.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume })

	for _, added := range slices.Backward(addedArgs(marker)) {
		for i, arg := range slices.Backward(scheduler.Args) {
			if arg == added {
				scheduler.Args = slices.Delete(scheduler.Args, i, i+1)
				break
			}
		}
	}
	if marker == nil {
		return base
	}

	if marker.Lease != nil {
		marker.Lease.removeFrom(scheduler)
	}
	if marker.Custom != nil && marker.Replaced != nil && scheduler.Image == marker.Custom.Image {
		marker.Replaced.applyTo(scheduler)
	}
	scheduler.TerminationMessagePolicy = marker.MessagePolicy
	delete(base.Annotations, markerAnnotation)
	delete(base.Annotations, NudgeAnnotation)
	base.UID = marker.UID
	return base
}

// addedArgs returns the arguments that an overlay appended.
// If someone has deleted the marker, it returns the --config flag that every overlay with settings has.
func addedArgs(marker *Marker) []string {
	if marker == nil {
		return []string{"--config=" + bundle.OverlayConfigFile}
	}
	return marker.Args
}

// IsOutdated reports whether an earlier release made the overlay.
func (m *Marker) IsOutdated() bool { return m.Format < format }

// IsIntact reports whether a pod still has the overlay's arguments, image, mount and marked lease duration.
func (m *Marker) IsIntact(pod *corev1.Pod) bool {
	scheduler := &pod.Spec.Containers[0]
	own := len(scheduler.Args) - len(m.Args)

	hasArgs := own >= 0 && slices.Equal(scheduler.Args[own:], m.Args)
	hasImage := m.Custom == nil || scheduler.Image == m.Custom.Image
	hasMount := slices.ContainsFunc(scheduler.VolumeMounts, func(v corev1.VolumeMount) bool { return v.Name == volume })
	return hasArgs && hasImage && hasMount && HasMarkedLease(pod)
}
