package twin

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
)

const (
	// maxBatch is the most pods offered at once: enough to keep the scheduler busy, few enough to report progress.
	maxBatch = 250
	// maxRounds limits a replay in which pods keep waiting for one another, or evicting one another.
	maxRounds = 10
)

// replay places the pods of the Task's Replay in order. Pods that found no node are offered again after all the others,
// as a real scheduler would retry them when the cluster changes.
func (s *session) replay(ctx context.Context) error {
	if len(s.Replay) == 0 {
		return nil
	}
	var waiting []*corev1.Pod
	for _, key := range s.Replay {
		waiting = append(waiting, s.pods[key])
	}
	if len(s.Trials) > 0 {
		if err := s.takeReplayOffNodes(ctx); err != nil {
			return err
		}
	}

	end := deadlineAfter(s.ReplayTime)
	report := func(done int) { s.progress(done, len(s.Replay)) }
	for round := 0; len(waiting) > 0 && round < maxRounds; round++ {
		var err error
		waiting, err = s.placeInOrder(ctx, waiting, end, report)
		if err != nil {
			return err
		}
		report = func(int) {}
	}
	return nil
}

// takeReplayOffNodes deletes the Replay's pods and any replacements that Trials created, and frees their devices.
func (s *session) takeReplayOffNodes(ctx context.Context) error {
	replayed := sets.New(s.Replay...)
	isReplayed := func(key string) bool { return replayed.Has(key) || replayed.Has(originalName(key)) }
	for _, pod := range api.List[*corev1.Pod](s.store) {
		if isReplayed(snapshot.Key(pod)) {
			delete(s.offers, pod.UID)
			s.store.Delete(pod)
		}
	}
	for _, claim := range api.List[*resourcev1.ResourceClaim](s.store) {
		s.store.Put(withoutConsumers(claim, isReplayed))
	}
	return s.ping(ctx)
}

// placeInOrder offers the pods in batches, and returns those that are worth another try.
func (s *session) placeInOrder(
	ctx context.Context, pods []*corev1.Pod, end deadline, report func(done int),
) ([]*corev1.Pod, error) {
	var unplaced []*corev1.Pod
	// failedEarly counts the pods that failed before the last one was placed. Only for them has the cluster changed.
	var failedEarly int

	for done := 0; done < len(pods); {
		if end.hasPassed() {
			s.result.IsCutShort = true
			return nil, nil
		}

		var offers []*offer
		for _, pod := range nextBatch(pods[done:]) {
			offers = append(offers, s.offer(pod))
		}
		if err := s.await(ctx, offers...); err != nil {
			return nil, err
		}

		for _, o := range offers {
			s.result.Answers[snapshot.Key(o.original)] = o.answer
			if o.answer.Node != "" {
				failedEarly = len(unplaced)
			} else if !slices.Contains(s.evicted, o.original) {
				unplaced = append(unplaced, o.original)
			}
		}
		done += len(offers)
		report(done)
	}

	evicted := slices.DeleteFunc(s.evicted, snapshot.IsStatic)
	s.evicted = nil
	if failedEarly == 0 && len(evicted) == 0 {
		return nil, nil
	}
	return append(unplaced, evicted...), nil
}

// nextBatch returns the first pods that can be offered together.
// A batch ends before a rise in priority, since the scheduler's queue would let the later pod go first.
func nextBatch(pods []*corev1.Pod) []*corev1.Pod {
	rises := func(i int) bool { return corev1helpers.PodPriority(pods[i]) > corev1helpers.PodPriority(pods[i-1]) }
	end := 1
	for end < min(len(pods), maxBatch) && !rises(end) {
		end++
	}
	return pods[:end]
}
