package snapshot

import (
	"crypto/sha256"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Digest identifies a pod's content.
type Digest [sha256.Size]byte

// DigestOf hashes the protobuf encoding, which has its maps in order.
func DigestOf(pod *corev1.Pod) Digest {
	encoded, _ := pod.Marshal() // It fails only on a buffer that is too small.
	return sha256.Sum256(encoded)
}

// templates lets replicas share what they have in common, which is most of a pod.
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

// forget lets a pod's memory go.
func (t templates) forget(pod *corev1.Pod) {
	digest := templateOf(pod)
	if t[digest] == pod {
		delete(t, digest)
	}
}
