package whatif

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// withFreshEphemeralVolumes gives each replacement new claims for its generic ephemeral volumes.
// The old pod's volumes are deleted with it, and so do not tie the new one to a node or a zone.
func (s *simulation) withFreshEphemeralVolumes(change twin.Change) twin.Change {
	change.Place = slices.Clone(change.Place)
	change.Claims = slices.Clip(change.Claims)
	isEphemeral := func(entry corev1.Volume) bool { return entry.Ephemeral != nil }
	for i, old := range change.Place {
		if old.Spec.NodeName == "" || !slices.ContainsFunc(old.Spec.Volumes, isEphemeral) {
			continue
		}
		pod := *old
		pod.Spec.Volumes = slices.DeleteFunc(slices.Clone(old.Spec.Volumes), isEphemeral)
		for _, entry := range old.Spec.Volumes {
			if claim, needsNode := s.freshClaim(old, entry); needsNode {
				source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name}
				entry.VolumeSource = corev1.VolumeSource{PersistentVolumeClaim: source}
				pod.Spec.Volumes = append(pod.Spec.Volumes, entry)
				change.Claims = append(change.Claims, claim)
			}
		}
		change.Place[i] = &pod
	}
	return change
}

// freshClaim returns a claim only for an ephemeral volume whose class waits for the scheduler to choose a node.
func (s *simulation) freshClaim(
	pod *corev1.Pod, entry corev1.Volume,
) (_ *corev1.PersistentVolumeClaim, needsNode bool) {
	old := s.claims[snapshot.KeyOf(pod.Namespace, snapshot.ClaimName(pod, &entry))]
	if entry.Ephemeral == nil || old == nil {
		return nil, false
	}
	class := s.classes[volume.GetPersistentVolumeClaimClass(old)]
	if class == nil || *class.VolumeBindingMode != storagev1.VolumeBindingWaitForFirstConsumer {
		return nil, false
	}
	meta := metav1.ObjectMeta{Namespace: old.Namespace, Name: old.Name + ".new"}
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: meta, Spec: old.Spec}
	claim.Spec.VolumeName = ""
	claim.Spec.StorageClassName = &class.Name
	return snapshot.Trim(claim), true
}

// singleNodeClaim names a claim that two pods share, and that only one node at a time can mount.
func (s *simulation) singleNodeClaim(a, b *corev1.Pod) (key string, isShared bool) {
	for _, entry := range a.Spec.Volumes {
		name := snapshot.ClaimName(a, &entry)
		claim := s.claims[snapshot.KeyOf(a.Namespace, name)]
		isSame := func(other corev1.Volume) bool { return snapshot.ClaimName(b, &other) == name }
		if claim == nil || !slices.ContainsFunc(b.Spec.Volumes, isSame) {
			continue
		}
		if slices.Equal(claim.Spec.AccessModes, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}) {
			return snapshot.Key(claim), true
		}
	}
	return "", false
}

// sharersOf returns the other placed pods with which a pod shares a claim that only one node at a time can mount.
func (s *simulation) sharersOf(pod *corev1.Pod) (sharers []*corev1.Pod) {
	for _, entry := range pod.Spec.Volumes {
		for _, other := range s.podsByClaim[snapshot.KeyOf(pod.Namespace, snapshot.ClaimName(pod, &entry))] {
			if _, isShared := s.singleNodeClaim(pod, other); isShared && other != pod {
				sharers = append(sharers, other)
			}
		}
	}
	return sharers
}

// isPartedFromSharer reports whether a pod has moved away from one with which it must share a node.
func (c *scenario) isPartedFromSharer(move *Move) bool {
	return move.From != "" && slices.ContainsFunc(c.sharersOf(move.pod), func(other *corev1.Pod) bool {
		node := c.nodeOf(other)
		return other.Spec.NodeName == move.From && node != "" && node != move.To
	})
}
