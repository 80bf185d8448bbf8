package twin

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
)

const (
	// refusalsInARow is how many rounds in a row must place no pod before a Trial has failed. A scheduler learns of a
	// new pod, a deleted pod and a freed device on different goroutines, and so may refuse a pod too early.
	refusalsInARow = 2
	// maxTrialBatch keeps a large workload from running far past a time limit.
	maxTrialBatch = 50
)

var errOutOfTime = errors.New("the time for trials is over")

// trialRun is one run of a Trial, with what is needed to undo it.
type trialRun struct {
	Outcome
	hasMovedPods bool
	offers       []*offer
	journal      api.Journal
}

// runTrial takes a Trial's pods off their nodes, and offers them in rounds for as long as more of them are placed.
func (s *session) runTrial(ctx context.Context, trial int, end deadline) (run trialRun, _ error) {
	if end.hasPassed() {
		return run, errOutOfTime
	}
	s.store.StartJournal()
	defer func() { run.journal = s.store.EndJournal() }()

	run.Outcome = Outcome{Trial: trial, Unplaced: s.Trials[trial].Pods}
	for _, wanted := range run.Unplaced {
		s.store.Delete(s.pods[wanted.Pod])
	}

	refusals := 0
	for round := 0; len(run.Unplaced) > 0 && refusals < refusalsInARow; round++ {
		// Give the scheduler time to see that the old pods are gone.
		if err := s.ping(ctx); err != nil {
			return run, err
		}
		placedBefore := len(run.Placed)
		if err := s.runRound(ctx, &run, round == 0, end); err != nil {
			return run, err
		}

		refusals++
		if len(run.Placed) > placedBefore {
			refusals = 0
		}
	}
	return run, nil
}

// runRound offers each unplaced pod once.
// If nominates is set, each pod is nominated for the node in its Placement, which the scheduler tries first.
func (s *session) runRound(ctx context.Context, run *trialRun, nominates bool, end deadline) error {
	waiting := run.Unplaced
	run.Unplaced = nil
	for len(waiting) > 0 {
		if end.hasPassed() {
			return errOutOfTime
		}
		batch := nextTrialBatch(waiting)
		waiting = waiting[len(batch):]

		var offers []*offer
		for _, wanted := range batch {
			offers = append(offers, s.offer(s.trialPod(wanted, nominates)))
		}
		run.offers = append(run.offers, offers...)
		if err := s.await(ctx, offers...); err != nil {
			return err
		}
		placedBefore := len(run.Placed)
		for i, o := range offers {
			run.note(batch[i], o.answer)
		}

		// If a full batch of pending pods is refused, the rest would be refused in the same way.
		isBacklog := s.Trials[run.Trial].IsTemporary && len(batch) == maxTrialBatch
		if isBacklog && len(run.Placed) == placedBefore {
			run.Unplaced = append(run.Unplaced, waiting...)
			return nil
		}
	}
	return nil
}

func (run *trialRun) note(wanted Placement, answer Answer) {
	if answer.Node != "" {
		run.Placed = append(run.Placed, Placement{wanted.Pod, answer.Node})
		run.hasMovedPods = run.hasMovedPods || answer.Node != wanted.Node
		return
	}
	if len(run.Unplaced) == 0 {
		run.Message = answer.Message
	}
	run.Unplaced = append(run.Unplaced, wanted)
}

// nextTrialBatch returns the first placements, up to one that repeats a node. The scheduler counts a nominated pod as
// if it were on its node already, so a hard topology spread would refuse other replicas for that node.
func nextTrialBatch(waiting []Placement) []Placement {
	named := sets.New[string]()
	for i, wanted := range waiting {
		if i == maxTrialBatch || wanted.Node != "" && named.Has(wanted.Node) {
			return waiting[:i]
		}
		named.Insert(wanted.Node)
	}
	return waiting
}

// trialPod returns a pod as a Trial offers it: unable to preempt, and without its scheduling gates, which will be
// removed sooner or later.
func (s *session) trialPod(wanted Placement, nominates bool) *corev1.Pod {
	pod := *s.pods[wanted.Pod]
	pod.Spec.PreemptionPolicy = new(corev1.PreemptNever)
	pod.Spec.SchedulingGates = nil
	if nominates {
		pod.Status.NominatedNodeName = wanted.Node
	}
	// A handwritten snapshot may lack the node affinity that the DaemonSet controller adds.
	if snapshot.IsDaemon(&pod) && pod.Spec.NodeName != "" && pod.Spec.Affinity == nil {
		pod.Spec.Affinity = onlyOn(pod.Spec.NodeName)
	}
	return &pod
}

func (s *session) undo(run trialRun) {
	s.store.Undo(run.journal)
	for _, o := range run.offers {
		s.withdraw(o)
	}
}
