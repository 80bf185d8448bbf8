package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

type storage struct {
	claims map[string]claim
	// volumes has the node affinity of each PersistentVolume that has one.
	volumes map[string]*corev1.NodeSelector
	// waitsFor names the storage classes whose volumeBindingMode is WaitForFirstConsumer.
	waitsFor sets.Set[string]
}

type claim struct {
	volume, class              string
	isBound, isDeleted, isLost bool
}

// AddClaim records the fields of a claim that decide where its pod can go.
func (c *Cluster) AddClaim(object *corev1.PersistentVolumeClaim) {
	c.storage.claims[snapshot.Key(object)] = claim{
		volume:    object.Spec.VolumeName,
		class:     volumehelper.GetPersistentVolumeClaimClass(object),
		isBound:   object.Spec.VolumeName != "" && object.Annotations[volumehelper.AnnBindCompleted] != "",
		isLost:    object.Status.Phase == corev1.ClaimLost,
		isDeleted: object.DeletionTimestamp != nil,
	}
}

// AddVolume records a volume's node affinity.
func (c *Cluster) AddVolume(volume *corev1.PersistentVolume) {
	if affinity := volume.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
		c.storage.volumes[volume.Name] = affinity.Required
	}
}

// AddStorageClass records a class's volume binding mode.
func (c *Cluster) AddStorageClass(class *storagev1.StorageClass) {
	if ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer {
		c.storage.waitsFor.Insert(class.Name)
	}
}

func (pc *podCheck) claimConstraints() (constraints []*constraint) {
	if !pc.Permissions.Claims {
		return nil
	}

	for _, name := range claimsOf(pc.pod) {
		subject := "the claim " + name
		faulty := func(fault, remedy string) {
			constraints = append(constraints, &constraint{
				cause:            VolumeClaim,
				subject:          subject,
				admits:           func(*node) bool { return false },
				remedy:           remedy,
				fault:            "The claim " + name + " " + fault + ".",
				excludesNewNodes: true,
			})
		}

		stored, exists := pc.storage.claims[snapshot.KeyOf(pc.pod.Namespace, name)]
		// A claim without a class binds immediately, which is known even without permission to read the classes.
		bindsAtOnce := stored.class == "" || pc.Permissions.StorageClasses && !pc.storage.waitsFor.Has(stored.class)
		switch affinity := pc.storage.volumes[stored.volume]; {
		case !exists && isEphemeral(pc.pod, name):
			faulty("has not been made for it", "End what the pod's events name, such as a quota")
		case !exists:
			faulty("does not exist", "Create "+subject)
		case stored.isDeleted:
			faulty("is being deleted", "Create "+subject+" again once it is gone")
		case stored.isLost:
			faulty("has lost its volume", "Create the volume "+stored.volume+" again")
		case !stored.isBound && (bindsAtOnce || stored.volume != ""):
			faulty("has no volume", "Provide a volume for "+subject)
		case affinity != nil:
			where := describeSelector(affinity)
			constraints = append(constraints, &constraint{
				cause:            VolumeAffinity,
				subject:          subject + ", whose volume needs " + where,
				admits:           matchesSelector(affinity),
				remedy:           "Do without " + subject + " and its data",
				weight:           holdsData,
				ofNewNode:        "labels that meet " + where,
				excludesNewNodes: namesNodes(affinity),
			})
		}
	}
	return constraints
}

// isEphemeral reports whether a claim belongs to one of the pod's generic ephemeral volumes.
func isEphemeral(pod *corev1.Pod, claim string) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.Ephemeral != nil && snapshot.ClaimName(pod, &volume) == claim
	})
}
