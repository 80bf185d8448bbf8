// Package harm finds what a candidate scheduler would do to a cluster's workloads that the running one does not.
package harm

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// trialTime bounds each scheduler's trials, so that a large cluster's change is judged within 2 minutes.
const trialTime = 35 * time.Second

// Side is a scheduler, and where it runs.
type Side struct {
	twin.Scheduler
	Runner twin.Runner
}

// Comparison is two schedulers on one cluster. It runs each of them at most once.
type Comparison struct {
	Cluster            *snapshot.Snapshot
	Running, Candidate Side
	// Shapes are offered again, in this order.
	Shapes []Shape
	// WithDecoys also offers pods that must not be bound.
	WithDecoys bool
}

// Verdict lists the harm.
type Verdict struct {
	Stranded  []Stranded  `json:"stranded,omitempty"`
	Misplaced []Misplaced `json:"misplaced,omitempty"`
	// Notes say what was not examined.
	Notes []string `json:"-"`
}

// Stranded is a workload with a pod that only the running scheduler places.
type Stranded struct {
	Workload string `json:"workload"`
	// Reason is the candidate's.
	Reason string `json:"reason"`
}

// Misplaced is a decoy that only the candidate binds.
type Misplaced struct {
	Profile string `json:"profile"`
	// Pod describes the decoy, and Plugin is the one that keeps it from being bound.
	Pod    string `json:"pod"`
	Plugin string `json:"plugin"`
	// Reason is the running scheduler's for not binding it, if it gave one.
	Reason string `json:"reason,omitempty"`
}

// IsHarmful reports whether there is any harm.
func (v Verdict) IsHarmful() bool { return len(v.Stranded)+len(v.Misplaced) > 0 }

// With adds another Verdict's notes, and its stranded workloads that are news.
func (v Verdict) With(other Verdict) Verdict {
	for _, stranded := range other.Stranded {
		if !slices.ContainsFunc(v.Stranded, func(s Stranded) bool { return s.Workload == stranded.Workload }) {
			v.Stranded = append(v.Stranded, stranded)
		}
	}
	v.Notes = slices.Concat(v.Notes, other.Notes)
	return v
}

// Judge asks the candidate, and then the running scheduler only about what the candidate got wrong.
// It asks where a pod can go and not where it goes, so the scheduler's random choices have no say.
func (c Comparison) Judge(ctx context.Context) (Verdict, error) {
	shapes := slices.DeleteFunc(slices.Clone(c.Shapes), func(shape Shape) bool {
		return !c.Running.Serves(shape.Pod.Spec.SchedulerName)
	})
	var tests []decoyTest
	if c.WithDecoys {
		tests = decoyTests(c.Candidate.Config)
	}

	if len(shapes)+len(tests) == 0 {
		return Verdict{}, nil
	}

	candidate, err := c.examine(ctx, c.Candidate, shapes, tests, false)
	if err != nil {
		return Verdict{}, fmt.Errorf("under the candidate, %w", err)
	}
	var verdict Verdict
	if candidate.tried < len(shapes) {
		verdict.Notes = append(verdict.Notes, fmt.Sprintf(
			"The twin tried a sample of the workloads: %d of %d shapes of pod, the most unusual and the largest first.",
			candidate.tried, len(shapes)))
	}

	shapes = slices.DeleteFunc(shapes, func(shape Shape) bool { return !candidate.strands(shape) })
	tests = slices.DeleteFunc(tests, func(test decoyTest) bool { return !candidate.misplaces(test) })
	if len(shapes)+len(tests) == 0 {
		return verdict, nil
	}

	running, err := c.examine(ctx, c.Running, shapes, tests, true)
	if err != nil {
		return Verdict{}, fmt.Errorf("under the running configuration, %w", err)
	}
	if running.tried < len(shapes) {
		verdict.Notes = append(verdict.Notes, fmt.Sprintf(
			"Of %d shapes of pod that the candidate does not place, the twin compared a sample of %d.",
			len(shapes), running.tried))
	}
	verdict.compare(running, candidate, shapes, tests)
	return verdict, nil
}

func (v *Verdict) compare(running, candidate examination, shapes []Shape, tests []decoyTest) {
	isListed := map[string]bool{}
	for _, shape := range shapes {
		workload := snapshot.Workload(shape.Pod)
		if running.places(shape) && !isListed[workload] {
			isListed[workload] = true
			v.Stranded = append(v.Stranded, Stranded{workload, candidate.answerTo(shape.Pod).Message})
		}
	}
	for _, test := range tests {
		// A scheduler that binds it to another node may have missed the forbidden one by chance.
		answer := running.answerTo(running.decoys[test].pod)
		if answer.Node == "" {
			refusal := answer.Message
			if test.isSilent {
				refusal = ""
			}
			v.Misplaced = append(v.Misplaced, Misplaced{test.profile, test.description, test.plugin, refusal})
		}
	}
}

// examination is one scheduler's answers.
type examination struct {
	twin.Result
	decoys map[decoyTest]decoy
	tried  int
}

// examine waits for the silent decoys too if it is patient, which takes seconds.
func (c Comparison) examine(
	ctx context.Context, side Side, shapes []Shape, tests []decoyTest, isPatient bool,
) (examination, error) {
	stage := newStage(c.Cluster, side.Scheduler)
	task := twin.Task{Scheduler: side.Scheduler, TrialTime: trialTime}
	seen := examination{decoys: map[decoyTest]decoy{}}
	for _, test := range tests {
		seen.decoys[test] = stage.decoyFor(test)
		task.Decoys = append(task.Decoys, twin.Decoy{Pod: seen.decoys[test].pod, Silent: test.isSilent && !isPatient})
	}
	for _, shape := range shapes[:min(len(shapes), maxShapes)] {
		task.Trials = append(task.Trials, shape.Pod)
	}
	task.Cluster = stage.cluster

	var err error
	seen.Result, err = side.Runner.Run(ctx, task, func(int, int) {})
	seen.tried = len(seen.Answers) - len(task.Decoys)
	return seen, err
}

func (e examination) answerTo(pod *corev1.Pod) twin.Answer { return e.Answers[snapshot.Key(pod)] }

// strands gives the candidate the benefit of a preemption, and places does not give it to the running scheduler.
// In a full cluster, which pods are evicted for which is a matter of the moment.
func (e examination) strands(shape Shape) bool {
	answer, wasTried := e.Answers[snapshot.Key(shape.Pod)]
	return wasTried && answer.Node == ""
}

func (e examination) places(shape Shape) bool {
	answer := e.answerTo(shape.Pod)
	return answer.Node != "" && !answer.Preempts
}

func (e examination) misplaces(test decoyTest) bool {
	offered := e.decoys[test]
	node := e.answerTo(offered.pod).Node
	return node != "" && (offered.forbiddenNode == "" || offered.forbiddenNode == node)
}
