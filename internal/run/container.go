package run

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// Container returns an unprivileged container that runs a command. If it fails, its log is its termination message.
func Container(name, image string, command ...string) corev1.Container {
	return corev1.Container{
		Name:                     name,
		Image:                    image,
		ImagePullPolicy:          corev1.PullIfNotPresent,
		Command:                  command,
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext:          Confined(),
	}
}

// Subcommand returns a container that runs a subcommand of the operator's program, and is named after it.
func (c Cluster) Subcommand(name string, args ...string) corev1.Container {
	container := Container(name, c.OperatorImage, c.Layout.Operator.Program, name)
	for _, arg := range args {
		container.Args = append(container.Args, bundle.EscapeArgument(arg))
	}
	return container
}

// Confined returns a security context with no capabilities and a read-only root file system.
func Confined() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		ReadOnlyRootFilesystem:   new(true),
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}
}

// SetResources gives a container the requests and limits that it lacks, so that no LimitRange fills them in.
// It requests nothing, so that a busy node admits it and evicts nothing for it.
func SetResources(container *corev1.Container, cpuLimit, memoryLimit string) {
	fill := func(given corev1.ResourceList, cpu, memory string) corev1.ResourceList {
		filled := corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse(cpu),
			corev1.ResourceMemory: resource.MustParse(memory),
		}
		maps.Copy(filled, given)
		return filled
	}
	container.Resources.Requests = fill(container.Resources.Requests, "0", "0")
	container.Resources.Limits = fill(container.Resources.Limits, cpuLimit, memoryLimit)
}

// Mount gives one of a pod's containers a new volume, read-only.
func Mount(pod *corev1.Pod, container *corev1.Container, dir string, source corev1.VolumeSource) {
	name := fmt.Sprint("files-", len(pod.Spec.Volumes))
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})

	readOnly := corev1.VolumeMount{Name: name, MountPath: dir, ReadOnly: true}
	container.VolumeMounts = append(container.VolumeMounts, readOnly)
}

// ConfigMapFile returns a volume source with one key of a config map.
func ConfigMapFile(name, key string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
		LocalObjectReference: corev1.LocalObjectReference{Name: name},
		Items:                []corev1.KeyToPath{{Key: key, Path: key}},
	}}
}

// SecretFiles returns a volume source with all keys of a Secret, which only root may read.
func SecretFiles(name string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name, DefaultMode: new(int32(0o600))}}
}
