package snapshot

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
)

// maxIdleReplicas bounds the pods that are made up for one workload.
const maxIdleReplicas = 100

// IdlePods returns the next pods of the workloads that have none now: CronJobs, and whatever is scaled to zero.
// A Deployment's old revisions have none.
func (s *Snapshot) IdlePods() []*corev1.Pod {
	withPods := sets.New[string]()
	for _, pod := range s.Pods {
		withPods.Insert(Workload(pod))
	}
	current := currentRevisions{}
	for _, object := range s.Others {
		if _, makesPods := podSourceOf(object); makesPods && object.GetDeletionTimestamp() == nil {
			current.add(object)
		}
	}

	claims := Index[*corev1.PersistentVolumeClaim](s)
	claimExists := func(key string) bool { return claims[key] != nil }
	var idle []*corev1.Pod
	for _, object := range current.list() {
		pods := nextPodsOf(object, claimExists)
		if len(pods) > 0 && !withPods.Has(Workload(pods[0])) {
			idle = append(idle, pods...)
		}
	}
	return idle
}

// nextPodsOf returns at least one pod for an object that has a template, unless that names its own node.
func nextPodsOf(object Object, claimExists func(key string) bool) (pods []*corev1.Pod) {
	source, makesPods := podSourceOf(object)
	if !makesPods || len(source.template.Spec.Containers) == 0 || source.template.Spec.NodeName != "" {
		return nil
	}

	kind := object.GetObjectKind().GroupVersionKind()
	for i := range min(max(ptr.Deref(source.replicas, 1), 1), maxIdleReplicas) {
		name := fmt.Sprint(object.GetName(), "-", source.firstOrdinal+i)
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Name:            "next-of-" + strings.ToLower(kind.Kind) + "-" + name,
				Namespace:       object.GetNamespace(),
				Labels:          source.template.Labels,
				OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(object, kind)},
			},
			Spec: source.template.Spec,
		}

		pod.Spec.Volumes = slices.Clone(pod.Spec.Volumes)
		for _, template := range source.claims {
			volume := corev1.Volume{Name: template.Name}
			claim := template.Name + "-" + name
			if claimExists(KeyOf(pod.Namespace, claim)) {
				volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}
			} else {
				// Like an ephemeral volume's, this claim would be made along with the pod.
				spec := &corev1.PersistentVolumeClaimTemplate{Spec: template.Spec}
				volume.Ephemeral = &corev1.EphemeralVolumeSource{VolumeClaimTemplate: spec}
			}
			pod.Spec.Volumes = append(pod.Spec.Volumes, volume)
		}
		pods = append(pods, Trim(pod))
	}
	return pods
}
