package twin

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// A scheduler learns of a new pod and of a vacated place on different goroutines, and so may refuse a pod too early.
// Its view can only be fuller than the store, so a node is always true, and only a refusal needs to be made sure of.
const (
	attemptsInTrial = 3
	roundsOfTrials  = 2
)

func (s *session) runTrials(ctx context.Context) error {
	end := time.Now().Add(s.TrialTime)
	doubtful := s.Trials
	for range roundsOfTrials {
		pods := doubtful
		doubtful = nil
		for i, pod := range pods {
			if i > 0 && time.Now().After(end) {
				break
			}
			answer, err := s.try(ctx, pod)
			if err != nil {
				return err
			}
			key := snapshot.Key(pod)
			s.result.Answers[key] = s.better(s.result.Answers[key], answer)
			if !s.isFinal(answer) {
				doubtful = append(doubtful, pod)
			}
		}
	}
	return nil
}

// try offers a pod with its own place vacated, and then puts everything back.
func (s *session) try(ctx context.Context, pod *corev1.Pod) (answer Answer, _ error) {
	s.store.Mark()
	s.store.Delete(pod)

	// A refused attempt stays. Were it withdrawn, the scheduler might just have given it the place that the next needs.
	var attempts []*offer
	for len(attempts) < attemptsInTrial && !s.isFinal(answer) {
		o := s.offer(pod)
		o.lingers, attempts = true, append(attempts, o)
		if err := s.await(ctx, o); err != nil {
			return Answer{}, err
		}
		for _, attempt := range attempts {
			answer = s.better(answer, attempt.answer)
		}
	}

	s.store.Undo()
	for _, attempt := range attempts {
		s.withdraw(attempt)
	}
	isQueued := func(o *offer) bool { return o.offered != nil && !s.isPlaced(o.answer) }
	if slices.ContainsFunc(attempts, isQueued) {
		return answer, s.ping(ctx) // They must have left the queue before the next place is vacated.
	}
	return answer, nil
}

func (s *session) isPlaced(answer Answer) bool {
	return answer.Node != "" && !answer.Preempts && !s.madeUpNodes.Has(answer.Node)
}

func (s *session) isFinal(answer Answer) bool {
	return s.isPlaced(answer) || answer.Message == heldBack
}

// better prefers a place to a preemption, that to a refusal, and the later of two refusals.
func (s *session) better(earlier, later Answer) Answer {
	if s.isPlaced(earlier) || earlier.Preempts && !s.isPlaced(later) {
		return earlier
	}
	return later
}
