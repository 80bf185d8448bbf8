package snapshot

import (
	"path"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind of object that a snapshot holds.
type Kind struct {
	schema.GroupVersionKind
	Resource   string
	Namespaced bool
}

// Kinds are the kinds that a snapshot holds, in an order in which each can be filtered by the objects listed before it.
// VolumeAttachments are left out, since they would still count against a node after the twin has moved their pod.
var Kinds = []Kind{
	{corev1.SchemeGroupVersion.WithKind("Node"), "nodes", false},
	{corev1.SchemeGroupVersion.WithKind("Pod"), "pods", true},
	{corev1.SchemeGroupVersion.WithKind("Namespace"), "namespaces", false},
	{corev1.SchemeGroupVersion.WithKind("Service"), "services", true},
	{corev1.SchemeGroupVersion.WithKind("ReplicationController"), "replicationcontrollers", true},
	{appsv1.SchemeGroupVersion.WithKind("ReplicaSet"), "replicasets", true},
	{appsv1.SchemeGroupVersion.WithKind("StatefulSet"), "statefulsets", true},
	{batchv1.SchemeGroupVersion.WithKind("CronJob"), "cronjobs", true},
	{batchv1.SchemeGroupVersion.WithKind("Job"), "jobs", true},
	{policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"), "poddisruptionbudgets", true},
	{corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"), "persistentvolumeclaims", true},
	{corev1.SchemeGroupVersion.WithKind("PersistentVolume"), "persistentvolumes", false},
	{storagev1.SchemeGroupVersion.WithKind("StorageClass"), "storageclasses", false},
	{storagev1.SchemeGroupVersion.WithKind("CSIDriver"), "csidrivers", false},
	{storagev1.SchemeGroupVersion.WithKind("CSINode"), "csinodes", false},
	{storagev1.SchemeGroupVersion.WithKind("CSIStorageCapacity"), "csistoragecapacities", true},
	{resourcev1.SchemeGroupVersion.WithKind("DeviceClass"), "deviceclasses", false},
	{resourcev1.SchemeGroupVersion.WithKind("ResourceClaim"), "resourceclaims", true},
	{resourcev1.SchemeGroupVersion.WithKind("ResourceSlice"), "resourceslices", false},
}

var allKinds = slices.Concat(Kinds, AdmissionKinds)

func findKind(wanted schema.GroupVersionKind) (Kind, bool) {
	i := slices.IndexFunc(allKinds, func(kind Kind) bool { return kind.GroupVersionKind == wanted })
	if i < 0 {
		return Kind{}, false
	}
	return allKinds[i], true
}

// path returns the URL path that lists the kind in all namespaces.
func (k Kind) path() string {
	if k.Group == "" {
		return path.Join("/api", k.Version, k.Resource)
	}
	return path.Join("/apis", k.Group, k.Version, k.Resource)
}
