package planned

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/admission"
)

// admitter fills in the defaults that an API server's admission would, as far as they follow from a snapshot.
type admitter struct {
	cluster      *snapshot.Snapshot
	classes      map[string]*storagev1.StorageClass
	defaultClass string
	// byPriorityClass has one pod of each priority class, from which to copy the priority.
	// It serves where the snapshot has no PriorityClasses.
	byPriorityClass map[string]*corev1.Pod

	droppedClaims, unknownPriorities sets.Set[string]
}

func newAdmitter(cluster *snapshot.Snapshot) *admitter {
	a := &admitter{
		cluster:           cluster,
		classes:           snapshot.Index[*storagev1.StorageClass](cluster),
		byPriorityClass:   map[string]*corev1.Pod{},
		droppedClaims:     sets.New[string](),
		unknownPriorities: sets.New[string](),
	}
	a.defaultClass = snapshot.DefaultClass(a.classes)
	for _, pod := range cluster.Pods {
		if pod.Spec.PriorityClassName != "" {
			a.byPriorityClass[pod.Spec.PriorityClassName] = pod
		}
	}
	return a
}

// admitClaim reports whether a claim is unbound and its class is WaitForFirstConsumer.
// Any other claim is dropped, because the location of its volume cannot be predicted.
func (a *admitter) admitClaim(claim *corev1.PersistentVolumeClaim) (isKept bool) {
	claim.Spec.StorageClassName = new(ptr.Deref(claim.Spec.StorageClassName, a.defaultClass))
	class := a.classes[*claim.Spec.StorageClassName]
	waitsForScheduler := class != nil && *class.VolumeBindingMode == storagev1.VolumeBindingWaitForFirstConsumer
	if !waitsForScheduler || claim.Spec.VolumeName != "" {
		a.droppedClaims.Insert(snapshot.Key(claim))
		return false
	}
	return true
}

func (a *admitter) admitPod(pod *corev1.Pod) {
	admission.SetDefaults(a.cluster, pod)
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return a.droppedClaims.Has(snapshot.KeyOf(pod.Namespace, snapshot.ClaimName(pod, &volume)))
	})

	class := pod.Spec.PriorityClassName
	model := a.byPriorityClass[class]
	switch {
	case class == "" || pod.Spec.Priority != nil:
	case model == nil:
		a.unknownPriorities.Insert(class)
	default:
		pod.Spec.Priority = model.Spec.Priority
		pod.Spec.PreemptionPolicy = model.Spec.PreemptionPolicy
	}
}

func (a *admitter) notes() (notes []string) {
	if a.droppedClaims.Len() > 0 {
		notes = append(notes, fmt.Sprintf(
			"Planned pods are placed without the claims that do not wait for the scheduler: %d, such as %s.",
			a.droppedClaims.Len(), sets.List(a.droppedClaims)[0]))
	}
	if a.unknownPriorities.Len() > 0 {
		notes = append(notes, fmt.Sprintf(
			"No pod shows the value of the priority class %s, so it counts as 0; set spec.priority beside it.",
			strings.Join(sets.List(a.unknownPriorities), ", ")))
	}
	return notes
}
