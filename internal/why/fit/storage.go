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
	// volumes has the node affinity of those that have one.
	volumes map[string]*corev1.NodeSelector
	// waitsFor has the classes that bind a claim only once its pod has a node.
	waitsFor sets.Set[string]
}

type claim struct {
	volume, class              string
	isBound, isDeleted, isLost bool
}

// AddClaim keeps what decides where its pod can go.
func (c *Cluster) AddClaim(object *corev1.PersistentVolumeClaim) {
	c.storage.claims[snapshot.Key(object)] = claim{
		volume:    object.Spec.VolumeName,
		class:     volumehelper.GetPersistentVolumeClaimClass(object),
		isBound:   object.Spec.VolumeName != "" && object.Annotations[volumehelper.AnnBindCompleted] != "",
		isLost:    object.Status.Phase == corev1.ClaimLost,
		isDeleted: object.DeletionTimestamp != nil,
	}
}

// AddVolume keeps its node affinity.
func (c *Cluster) AddVolume(volume *corev1.PersistentVolume) {
	if affinity := volume.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
		c.storage.volumes[volume.Name] = affinity.Required
	}
}

// AddStorageClass keeps when it binds.
func (c *Cluster) AddStorageClass(class *storagev1.StorageClass) {
	if ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer {
		c.storage.waitsFor.Insert(class.Name)
	}
}

func (q *podCheck) claimConstraints() (constraints []*constraint) {
	if !q.Permissions.Claims {
		return nil
	}

	for _, name := range claimsOf(q.pod) {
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

		stored, exists := q.storage.claims[snapshot.KeyOf(q.pod.Namespace, name)]
		// Without a class a claim binds at once, so that much is known with no right to read the classes.
		bindsAtOnce := stored.class == "" || q.Permissions.StorageClasses && !q.storage.waitsFor.Has(stored.class)
		switch affinity := q.storage.volumes[stored.volume]; {
		case !exists && isEphemeral(q.pod, name):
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

// isEphemeral reports whether a claim is one that a controller must make for the pod.
func isEphemeral(pod *corev1.Pod, claim string) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.Ephemeral != nil && snapshot.ClaimName(pod, &volume) == claim
	})
}
