package snapshot

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// ownerFilter wraps a collector, and drops the owners that describe no present or future pod: a Deployment's old
// revisions, which are most of a cluster's ReplicaSets, and the Jobs that are not waiting to start.
type ownerFilter struct {
	into collector
	// profiles has the schedulerNames of each owner's pods, by the owner's UID.
	profiles map[types.UID]sets.Set[string]
	// current has the newest revisions of the kind that is being listed.
	current currentRevisions
}

func newOwnerFilter(into collector) ownerFilter {
	return ownerFilter{into, map[types.UID]sets.Set[string]{}, currentRevisions{}}
}

// add filters one object. All pods must be added before any owner.
func (f ownerFilter) add(object Object) {
	if pod, isPod := object.(*corev1.Pod); isPod && !hasEnded(pod) {
		f.notePod(pod)
	}
	source, makesPods := podSourceOf(object)
	if !makesPods {
		f.into.add(object)
		return
	}
	if _, isJob := object.(*batchv1.Job); isJob && !source.hasTemplate() {
		return
	}

	f.current.add(object)
	profiles, hasPods := f.profiles[object.GetUID()]
	if profiles.Has(source.template.Spec.SchedulerName) {
		*source.template = corev1.PodTemplateSpec{} // The owner's pods already carry the same information.
	}
	if hasPods {
		f.into.add(object)
	}
}

func (f ownerFilter) notePod(pod *corev1.Pod) {
	for _, owner := range pod.OwnerReferences {
		if owner.Kind == "Job" {
			continue // A Job that has pods is dropped anyway, and there may be as many Jobs as pods.
		}
		if f.profiles[owner.UID] == nil {
			f.profiles[owner.UID] = sets.New[string]()
		}
		// The twin ignores a Terminating pod, so the pod cannot represent its owner's template.
		if pod.DeletionTimestamp == nil {
			f.profiles[owner.UID].Insert(pod.Spec.SchedulerName)
		}
	}
}

// flush passes on the current revisions that have no pod. It must be called after each kind has been listed.
func (f ownerFilter) flush() {
	for _, object := range f.current.list() {
		if _, hasPods := f.profiles[object.GetUID()]; !hasPods {
			f.into.add(object)
		}
	}
	clear(f.current)
}
