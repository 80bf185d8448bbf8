// Package twin puts questions to a real, unmodified scheduler that runs against a snapshot in memory.
// Nothing here can reach the cluster that the snapshot came from.
package twin

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// DecoyLabel marks the nodes that are made up for decoys. They are removed before the trials.
const DecoyLabel = "twin.invalid/decoy"

// Task is all the work of one scheduler process: a replay, or else decoys and trials.
type Task struct {
	Cluster   *snapshot.Snapshot `json:"-"`
	Scheduler Scheduler          `json:"scheduler"`

	// Replay places the Cluster's pods that have no node, in their order.
	Replay bool `json:"replay,omitempty"`

	Decoys []Decoy `json:"decoys,omitempty"`
	// Trials are offered one at a time. Each takes the place of the pod of its name, and changes nothing for the next.
	Trials []*corev1.Pod `json:"trials,omitempty"`
	// TrialTime is when no further trial is begun. Those left over get no Answer.
	TrialTime time.Duration `json:"trialTime,omitempty"`
}

// Decoy is a pod that should not be bound.
type Decoy struct {
	Pod *corev1.Pod `json:"pod"`
	// Silent says that a sound scheduler gives no answer, so none is waited for.
	Silent bool `json:"silent,omitempty"`
}

// Answer is what became of a pod.
type Answer struct {
	Node string `json:"node,omitempty"`
	// Preempts says that the pod of a trial gets its Node only by evicting others.
	Preempts bool `json:"preempts,omitempty"`
	// Message says why there is no Node, in the scheduler's words where it had any.
	Message string `json:"message,omitempty"`
}

// Result is the outcome of a Task.
type Result struct {
	// Answers are by snapshot.Key.
	Answers map[string]Answer `json:"answers"`
	// Preempted counts the evictions of a replay.
	Preempted int `json:"preempted,omitempty"`
	// EmptyKinds are those that the scheduler asked for, and a snapshot does not hold.
	EmptyKinds []string `json:"emptyKinds,omitempty"`
}

// Progress is told how many of a replay's pods have had their turn.
type Progress func(done, total int)

// Runner gives a Task a scheduler of its own.
type Runner interface {
	Run(ctx context.Context, task Task, progress Progress) (Result, error)
}

// ExitError is a scheduler that stopped by itself, with its own error line.
type ExitError struct{ Line string }

func (e *ExitError) Error() string { return "the scheduler stopped: " + e.Line }
