package snapshot

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func trimPod(pod *corev1.Pod, meta metav1.ObjectMeta) *corev1.Pod {
	if slices.ContainsFunc(pod.ManagedFields, namesTheNode) {
		metav1.SetMetaDataAnnotation(&meta, pinnedAnnotation, "true")
	}

	spec := &pod.Spec
	return &corev1.Pod{
		ObjectMeta: meta,
		Spec: corev1.PodSpec{
			NodeName:                  spec.NodeName,
			SchedulerName:             cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName),
			SchedulingGates:           spec.SchedulingGates,
			Priority:                  spec.Priority,
			PriorityClassName:         spec.PriorityClassName,
			PreemptionPolicy:          spec.PreemptionPolicy,
			NodeSelector:              spec.NodeSelector,
			Affinity:                  spec.Affinity,
			Tolerations:               spec.Tolerations,
			TopologySpreadConstraints: spec.TopologySpreadConstraints,
			HostNetwork:               spec.HostNetwork,
			Overhead:                  spec.Overhead,
			Resources:                 spec.Resources,
			ResourceClaims:            spec.ResourceClaims,
			InitContainers:            trimContainers(spec.InitContainers, spec.HostNetwork),
			Containers:                trimContainers(spec.Containers, spec.HostNetwork),
			Volumes:                   trimPodVolumes(spec.Volumes),
		},
		Status: corev1.PodStatus{
			Phase:                       pod.Status.Phase,
			ResourceClaimStatuses:       pod.Status.ResourceClaimStatuses,
			ExtendedResourceClaimStatus: pod.Status.ExtendedResourceClaimStatus,
		},
	}
}

// namesTheNode reports whether a field manager set the pod's nodeName. A scheduler's binding leaves no such entry.
func namesTheNode(entry metav1.ManagedFieldsEntry) bool {
	return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:nodeName"`))
}

func trimContainers(containers []corev1.Container, isOnHostNetwork bool) []corev1.Container {
	if len(containers) == 0 {
		return nil
	}
	trimmed := make([]corev1.Container, len(containers))
	for i := range containers {
		container := &containers[i]
		trimmed[i] = corev1.Container{
			Name:          container.Name,
			Image:         container.Image,
			RestartPolicy: container.RestartPolicy,
			Resources:     requestsOnly(container.Resources),
			Ports:         hostPorts(container.Ports, isOnHostNetwork),
		}
	}
	return trimmed
}

// requestsOnly drops the limits. As in the API server, a missing request defaults to its limit.
func requestsOnly(resources corev1.ResourceRequirements) corev1.ResourceRequirements {
	requests := resources.Requests
	if len(resources.Limits) > 0 {
		requests = maps.Clone(resources.Limits)
		maps.Copy(requests, resources.Requests)
	}
	return corev1.ResourceRequirements{Requests: requests, Claims: resources.Claims}
}

func hostPorts(ports []corev1.ContainerPort, isOnHostNetwork bool) (kept []corev1.ContainerPort) {
	for _, port := range ports {
		if isOnHostNetwork {
			port.HostPort = port.ContainerPort
		}
		if port.HostPort != 0 {
			kept = append(kept, port)
		}
	}
	return kept
}

// trimPodVolumes keeps claims, and the disks that two pods on a node cannot share.
func trimPodVolumes(volumes []corev1.Volume) (kept []corev1.Volume) {
	for _, volume := range volumes {
		source := corev1.VolumeSource{
			PersistentVolumeClaim: volume.PersistentVolumeClaim,
			AWSElasticBlockStore:  volume.AWSElasticBlockStore,
			GCEPersistentDisk:     volume.GCEPersistentDisk,
		}
		if volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil {
			spec := trimClaimSpec(volume.Ephemeral.VolumeClaimTemplate.Spec)
			template := &corev1.PersistentVolumeClaimTemplate{Spec: spec}
			source.Ephemeral = &corev1.EphemeralVolumeSource{VolumeClaimTemplate: template}
		}
		if volume.ISCSI != nil {
			source.ISCSI = &corev1.ISCSIVolumeSource{IQN: volume.ISCSI.IQN, ReadOnly: volume.ISCSI.ReadOnly}
		}
		if volume.RBD != nil {
			disk := *volume.RBD
			disk.SecretRef = nil
			disk.Keyring = ""
			disk.RadosUser = ""
			source.RBD = &disk
		}

		if source != (corev1.VolumeSource{}) {
			kept = append(kept, corev1.Volume{Name: volume.Name, VolumeSource: source})
		}
	}
	return kept
}
