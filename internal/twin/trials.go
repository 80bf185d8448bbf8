package twin

import (
	"context"
	"errors"
	"slices"
)

// maxOrders is how many orders of the kept Trials are tried, in search of one that places every pod.
const maxOrders = 3

// runTrials runs the kept Trials, and then the temporary ones, for which it reserves a quarter of the time.
func (s *session) runTrials(ctx context.Context) error {
	var kept, temporary []int
	for i, trial := range s.Trials {
		if trial.IsTemporary {
			temporary = append(temporary, i)
		} else {
			kept = append(kept, i)
		}
	}

	if err := s.runKept(ctx, kept, deadlineAfter(s.TrialTime*3/4)); err != nil {
		return err
	}
	pass, err := s.runPass(ctx, temporary, deadlineAfter(s.TrialTime/4))
	s.result.Tried += pass.tried
	s.result.Failed = append(s.result.Failed, pass.failed...)
	return err
}

// runKept runs the Trials that are not temporary. If some fail, it starts again with those first, in case the others
// took the only room that they could use. Trials whose pods all stayed on their nodes took no room, and run only once.
func (s *session) runKept(ctx context.Context, trials []int, end deadline) error {
	last, err := s.runPass(ctx, trials, end)
	if err != nil {
		return err
	}
	s.result.Tried += last.tried

	for order := 1; order < maxOrders && len(last.failed) > 0 && len(last.moved) > 0 && !end.hasPassed(); order++ {
		for _, run := range slices.Backward(last.moved) {
			s.undo(run)
		}
		// This pass has no deadline, since stopping halfway would lose the failures that it had not yet repeated.
		last, err = s.runPass(ctx, last.failedFirst(), deadline{})
		if err != nil {
			return err
		}
	}

	for _, run := range last.moved {
		s.result.Moved = append(s.result.Moved, run.Outcome)
	}
	s.result.Failed = last.failed
	return nil
}

// pass is the result of running some Trials in one order.
type pass struct {
	tried  int
	moved  []trialRun
	failed []Outcome
}

func (p pass) failedFirst() (trials []int) {
	for _, outcome := range p.failed {
		trials = append(trials, outcome.Trial)
	}
	for _, run := range p.moved {
		trials = append(trials, run.Trial)
	}
	return trials
}

// runPass runs the Trials in order, and then each failed one a second time, since the others may have made room for it.
func (s *session) runPass(ctx context.Context, trials []int, end deadline) (pass, error) {
	var p pass
	for _, trial := range trials {
		mayHaveMadeRoom := len(p.failed) > 0 && len(p.moved) > 0
		if mayHaveMadeRoom && end.isWithin(s.TrialTime/4) {
			break // The rest of the time is for the second runs.
		}
		err := s.runInto(ctx, &p, trial, end)
		if errors.Is(err, errOutOfTime) {
			break
		}
		if err != nil {
			return p, err
		}
		p.tried++
	}

	failedOnce := p.failed
	p.failed = nil
	for _, outcome := range failedOnce {
		err := s.runInto(ctx, &p, outcome.Trial, end)
		if errors.Is(err, errOutOfTime) {
			p.failed = append(p.failed, outcome)
		} else if err != nil {
			return p, err
		}
	}
	return p, nil
}

// runInto runs one Trial, and records the result in p. It undoes a Trial that has failed or is temporary.
func (s *session) runInto(ctx context.Context, p *pass, trial int, end deadline) error {
	run, err := s.runTrial(ctx, trial, end)
	switch {
	case err != nil:
		s.undo(run)
	case len(run.Unplaced) > 0:
		s.undo(run)
		p.failed = append(p.failed, run.Outcome)
	case s.Trials[trial].IsTemporary:
		s.undo(run)
	case run.hasMovedPods:
		p.moved = append(p.moved, run)
	}
	return err
}
