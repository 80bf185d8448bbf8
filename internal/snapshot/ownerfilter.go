package snapshot

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// ownerFilter stands before a collector. It drops what says nothing of any present or future pod:
// a Deployment's history, which is most of a cluster's ReplicaSets, and the Jobs that do not wait.
type ownerFilter struct {
	into collector
	// profiles has the schedulerNames of each owner's pods, by the owner's UID.
	profiles map[types.UID]sets.Set[string]
	// current is of the kind that is being listed.
	current currentRevisions
}

func newOwnerFilter(into collector) ownerFilter {
	return ownerFilter{into, map[types.UID]sets.Set[string]{}, currentRevisions{}}
}

// add takes all pods before any owner.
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
		*source.template = corev1.PodTemplateSpec{} // Its pods say the same.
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
		// A Terminating pod is not judged, so it cannot stand for its owner's template.
		if pod.DeletionTimestamp == nil {
			f.profiles[owner.UID].Insert(pod.Spec.SchedulerName)
		}
	}
}

// flush hands on the current revisions that have no pod, once a whole kind has been listed.
func (f ownerFilter) flush() {
	for _, object := range f.current.list() {
		if _, hasPods := f.profiles[object.GetUID()]; !hasPods {
			f.into.add(object)
		}
	}
	clear(f.current)
}
