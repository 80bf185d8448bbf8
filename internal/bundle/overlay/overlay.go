// Package overlay lays a Bundle over a manifest that is another tool's, and takes it off again. It does no I/O.
//
// A base is that tool's pod. The overlay adds flags after the base's own, one read-only mount and a marker.
// It has a failure's last output kept, and replaces the image and the program only if the Bundle has its own.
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
	// NudgeAnnotation goes on a mirror pod, to have the kubelet look at it again. Overlays of format 0 have it too.
	NudgeAnnotation = settingsv1.Group + "/nudge"
	volume          = "scheduler-settings"

	// format 1 leaves the pod's UID to the kubelet, and marks the lease.
	// It keeps its files where `kubeadm reset` finds them.
	format = 1
)

// Marker says what an overlay is, and how to take it off. It is stored on nodes, so fields are only ever added.
type Marker struct {
	Format   int    `json:"format,omitempty"`
	Revision int32  `json:"revision"`
	Attempt  int    `json:"attempt"`
	Hash     string `json:"hash"`
	// Args are those that were added.
	Args []string `json:"args"`
	// Lease is the one flag that goes among the base's own.
	Lease *leaseMark `json:"lease,omitempty"`
	// Custom is the Bundle's own scheduler, if it has one, and Replaced is the base's.
	Custom   *program `json:"custom,omitempty"`
	Replaced *program `json:"replaced,omitempty"`
	// MessagePolicy and UID are the base's.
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

func (p *program) putIn(container *corev1.Container) {
	flags := container.Command[len(programOf(container).Words):]
	container.Image = p.Image
	container.Command = slices.Concat(p.Words, flags)
}

// MarkerOf returns nil for a pod without an overlay.
func MarkerOf(pod *corev1.Pod) *Marker {
	marker := &Marker{}
	if json.Unmarshal([]byte(pod.Annotations[markerAnnotation]), marker) != nil {
		return nil
	}
	return marker
}

// ID tells one install of settings from another. It is the zero value for a pod without settings.
type ID struct {
	Revision int32
	Attempt  int
}

// InstallOf reads a manifest or a mirror pod.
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

// Apply returns a base with a Bundle over it.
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
		marker.Custom.putIn(scheduler)
	}

	scheduler.VolumeMounts = append(scheduler.VolumeMounts,
		corev1.VolumeMount{Name: volume, MountPath: check.ResourceDir, ReadOnly: true})
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{
		Name:         volume,
		VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: install.Dir}},
	})

	marker.putOn(pod)
	return pod
}

// Wait returns a base that asks for the lease, and so waits while that is reserved for a scheduler with the settings.
func Wait(base *corev1.Pod) *corev1.Pod {
	pod := base.DeepCopy()
	marker := Marker{Hash: bundle.NoSettingsHash, Args: []string{"--" + electionFlag + "=true"}, Waits: true}
	marker.putOn(pod)
	return pod
}

// putOn adds the Marker's arguments to a pod, and then the Marker itself.
func (m Marker) putOn(pod *corev1.Pod) {
	scheduler := &pod.Spec.Containers[0]
	m.Format = format

	// Where a flag is given twice, the later one counts.
	scheduler.Args = append(scheduler.Args, m.Args...)

	// Without its last words, a scheduler that has lost the API server could not be told from one that has crashed.
	m.MessagePolicy = scheduler.TerminationMessagePolicy
	scheduler.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError

	// The kubelet starts a new pod for a changed manifest only if the manifest sets no UID.
	m.UID = pod.UID
	pod.UID = ""

	text, _ := json.Marshal(m) // It holds only numbers and text.
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, markerAnnotation, string(text))
}

// Strip returns the base under a pod, with whatever others have changed since the overlay was made.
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
		marker.Lease.takeOff(scheduler)
	}
	if marker.Custom != nil && marker.Replaced != nil && scheduler.Image == marker.Custom.Image {
		marker.Replaced.putIn(scheduler)
	}
	scheduler.TerminationMessagePolicy = marker.MessagePolicy
	delete(base.Annotations, markerAnnotation)
	delete(base.Annotations, NudgeAnnotation)
	base.UID = marker.UID
	return base
}

// addedArgs also knows the one flag that every overlay has, in case someone has deleted its marker.
func addedArgs(marker *Marker) []string {
	if marker == nil {
		return []string{"--config=" + bundle.OverlayConfigFile}
	}
	return marker.Args
}

// IsOutdated reports whether an earlier release made the overlay.
func (m *Marker) IsOutdated() bool { return m.Format < format }

// IsWhole reports whether a pod has all that its marker says, and no edit has taken the mark off its lease.
func (m *Marker) IsWhole(pod *corev1.Pod) bool {
	scheduler := &pod.Spec.Containers[0]
	own := len(scheduler.Args) - len(m.Args)

	hasArgs := own >= 0 && slices.Equal(scheduler.Args[own:], m.Args)
	hasImage := m.Custom == nil || scheduler.Image == m.Custom.Image
	hasMount := slices.ContainsFunc(scheduler.VolumeMounts, func(v corev1.VolumeMount) bool { return v.Name == volume })
	return hasArgs && hasImage && hasMount && HasMarkedLease(pod)
}
