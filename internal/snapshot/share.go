package snapshot

import (
	"crypto/sha256"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Digest identifies a pod's content.
type Digest [sha256.Size]byte

// DigestOf hashes a pod's protobuf encoding, which is deterministic because it sorts map keys.
func DigestOf(pod *corev1.Pod) Digest {
	encoded, _ := pod.Marshal() // It fails only on a buffer that is too small.
	return sha256.Sum256(encoded)
}

// templates saves memory by letting replicas share their identical fields, which make up most of a pod.
type templates map[Digest]*corev1.Pod

func templateOf(pod *corev1.Pod) Digest {
	return DigestOf(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, OwnerReferences: pod.OwnerReferences},
		Spec: corev1.PodSpec{
			InitContainers: pod.Spec.InitContainers,
			Containers:     pod.Spec.Containers,
			Tolerations:    pod.Spec.Tolerations,
			NodeSelector:   pod.Spec.NodeSelector,
		},
	})
}

func (t templates) share(pod *corev1.Pod) {
	digest := templateOf(pod)
	first := t[digest]
	if first == nil {
		t[digest] = pod
		return
	}

	pod.Labels = first.Labels
	pod.OwnerReferences = first.OwnerReferences
	pod.Spec.InitContainers = first.Spec.InitContainers
	pod.Spec.Containers = first.Spec.Containers
	pod.Spec.Tolerations = first.Spec.Tolerations
	pod.Spec.NodeSelector = first.Spec.NodeSelector
}

// forget drops any reference to a pod, so that it can be garbage collected.
func (t templates) forget(pod *corev1.Pod) {
	digest := templateOf(pod)
	if t[digest] == pod {
		delete(t, digest)
	}
}
