package twin

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/volume"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
)

// handOverClaims gives a fresh pod the claims of the pod that it replaces.
// A claim that a pod owns is tied to the pod's UID, so the fresh pod could not otherwise use it.
func (s *session) handOverClaims(old, fresh *corev1.Pod) {
	fresh.Spec.Volumes = slices.Clone(old.Spec.Volumes)
	for i := range fresh.Spec.Volumes {
		entry := &fresh.Spec.Volumes[i]
		if entry.Ephemeral != nil {
			claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: snapshot.ClaimName(old, entry)}
			entry.VolumeSource = corev1.VolumeSource{PersistentVolumeClaim: claim}
		}
	}

	key := snapshot.Key(old)
	isOld := func(pod string) bool { return pod == key || originalName(pod) == key }
	// The scheduler makes a new claim for each pod's extended resources, so delete that of the replaced pod.
	fresh.Status.ExtendedResourceClaimStatus = nil
	for _, name := range []string{snapshot.ExtendedClaimName(old), s.extendedClaims[key]} {
		if claim := api.Get[*resourcev1.ResourceClaim](s.store, snapshot.KeyOf(old.Namespace, name)); claim != nil {
			s.store.Delete(claim)
		}
	}

	for _, entry := range old.Spec.ResourceClaims {
		name := snapshot.DeviceClaimName(old, entry)
		claim := api.Get[*resourcev1.ResourceClaim](s.store, snapshot.KeyOf(old.Namespace, name))
		if claim == nil {
			continue
		}
		released := withoutConsumers(claim, isOld).(*resourcev1.ResourceClaim)
		if entry.ResourceClaimTemplateName != nil {
			owner := metav1.NewControllerRef(fresh, fresh.GroupVersionKind())
			released.OwnerReferences = []metav1.OwnerReference{*owner}
		}
		s.store.Put(released)
	}
}

// withoutConsumers returns a copy of a ResourceClaim without the consumers that have gone.
// Like the claim's controller, it deallocates the claim when the last one goes. Any other object is returned as it is.
func withoutConsumers(object snapshot.Object, hasGone func(podKey string) bool) snapshot.Object {
	claim, isDeviceClaim := object.(*resourcev1.ResourceClaim)
	if !isDeviceClaim {
		return object
	}

	claim = claim.DeepCopy()
	status := &claim.Status
	before := len(claim.Status.ReservedFor)
	status.ReservedFor = slices.DeleteFunc(status.ReservedFor, func(c resourcev1.ResourceClaimConsumerReference) bool {
		return hasGone(snapshot.KeyOf(claim.Namespace, c.Name))
	})
	if before > 0 && len(status.ReservedFor) == 0 {
		status.Allocation = nil
	}
	return claim
}

// bindClaimTo completes a binding that the scheduler has begun, as the volume controller would.
func (s *session) bindClaimTo(pv *corev1.PersistentVolume) {
	reference := pv.Spec.ClaimRef
	if reference == nil {
		return
	}
	claim := api.Get[*corev1.PersistentVolumeClaim](s.store, snapshot.KeyOf(reference.Namespace, reference.Name))
	if claim == nil {
		return
	}

	pv = pv.DeepCopy()
	claim = claim.DeepCopy()
	pv.Status.Phase = corev1.VolumeBound
	claim.Spec.VolumeName = pv.Name
	claim.Status.Phase = corev1.ClaimBound
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, volume.AnnBindCompleted, "yes")
	s.store.Put(pv)
	s.store.Put(claim)
}

// provision makes a volume where the scheduler has asked for one, as a provisioner would.
func (s *session) provision(claim *corev1.PersistentVolumeClaim) {
	node := api.Get[*corev1.Node](s.store, claim.Annotations[volume.AnnSelectedNode])
	class := api.Get[*storagev1.StorageClass](s.store, volume.GetPersistentVolumeClaimClass(claim))
	isAskedFor := node != nil && class != nil && claim.Spec.VolumeName == ""
	if !isAskedFor {
		return
	}

	name := "pvc-" + string(claim.UID)
	s.bindClaimTo(snapshot.Trim(&corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: class.Provisioner, VolumeHandle: name},
			},
			Capacity:         claim.Spec.Resources.Requests,
			AccessModes:      claim.Spec.AccessModes,
			StorageClassName: class.Name,
			ClaimRef:         &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			NodeAffinity:     s.volumeAffinityFor(class.Provisioner, node),
		},
	}))
}

// volumeAffinityFor returns the node affinity of a volume that a driver provisions for a node.
// It returns nil if any node can use the volume.
func (s *session) volumeAffinityFor(driver string, node *corev1.Node) *corev1.VolumeNodeAffinity {
	csiNode := api.Get[*storagev1.CSINode](s.store, node.Name)
	if csiNode == nil {
		return nil
	}
	i := slices.IndexFunc(csiNode.Spec.Drivers, func(d storagev1.CSINodeDriver) bool { return d.Name == driver })
	if i < 0 || len(csiNode.Spec.Drivers[i].TopologyKeys) == 0 {
		return nil
	}

	var term corev1.NodeSelectorTerm
	for _, key := range csiNode.Spec.Drivers[i].TopologyKeys {
		same := corev1.NodeSelectorRequirement{
			Key:      key,
			Operator: corev1.NodeSelectorOpIn,
			Values:   []string{node.Labels[key]},
		}
		term.MatchExpressions = append(term.MatchExpressions, same)
	}
	required := &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}}
	return &corev1.VolumeNodeAffinity{Required: required}
}
