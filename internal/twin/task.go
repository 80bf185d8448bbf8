// Package twin runs a real, unmodified scheduler against a snapshot in memory, to find out where it places pods.
// Nothing here can reach the cluster that the snapshot came from.
package twin

import (
	"context"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Task is all the work of one scheduler process: first its Trials, and then its Replay.
// It names the Cluster's pods by their snapshot.Key. Those that have no node take no part unless they are named.
type Task struct {
	Cluster   *snapshot.Snapshot `json:"-"`
	Scheduler Scheduler          `json:"scheduler"`

	// Trials run in their order, except that the temporary ones come after all the others.
	Trials []Trial `json:"trials,omitempty"`
	// Replay names pods that are all taken off their nodes, and then placed in this order.
	Replay []string `json:"replay,omitempty"`

	// TrialTime and ReplayTime limit the time for the Trials and for the Replay. Zero sets no limit.
	TrialTime  time.Duration `json:"trialTime,omitempty"`
	ReplayTime time.Duration `json:"replayTime,omitempty"`
}

// Trial creates some pods again, while all others stay where they are. None of them may preempt another pod.
// If one finds no node, the cluster goes back to how it was before the Trial.
type Trial struct {
	// Pods each get the named Node if the scheduler allows it, and otherwise a node that the scheduler chooses.
	Pods []Placement `json:"pods"`
	// IsTemporary undoes the Trial even if all its pods get a node. Otherwise a successful Trial is kept.
	IsTemporary bool `json:"isTemporary,omitempty"`
}

// Placement is a pod's key and a node, which may be "".
type Placement struct {
	Pod  string `json:"pod"`
	Node string `json:"node,omitempty"`
}

// Outcome is the result of one Trial.
type Outcome struct {
	// Trial is the index in Task.Trials.
	Trial int `json:"trial"`
	// Placed is in the order in which the pods got their nodes.
	Placed   []Placement `json:"placed,omitempty"`
	Unplaced []Placement `json:"unplaced,omitempty"`
	// Message says why the first of the Unplaced has no node.
	Message string `json:"message,omitempty"`
}

// Answer is the result of scheduling one pod.
type Answer struct {
	Node string `json:"node,omitempty"`
	// Message says why there is no Node. It is the scheduler's own message if there was one.
	Message string `json:"message,omitempty"`
	// IsError says that the scheduler failed on the pod, rather than found no node for it.
	IsError bool `json:"isError,omitempty"`
}

// Result is the outcome of a Task.
type Result struct {
	// Tried counts the Trials that there was time for.
	Tried int `json:"tried,omitempty"`
	// Moved are the kept Trials that put some pod on another node than was named.
	Moved []Outcome `json:"moved,omitempty"`
	// Failed are the Trials that left some pod without a node. The pods of Moved were on their new nodes then.
	Failed []Outcome `json:"failed,omitempty"`

	// Answers has the result for each pod of the Replay and each victim of preemption, by snapshot.Key.
	Answers map[string]Answer `json:"answers"`
	// IsCutShort says that the Replay ran out of time.
	IsCutShort bool `json:"isCutShort,omitempty"`
	// Preempted counts the evictions of the Replay.
	Preempted int `json:"preempted,omitempty"`

	// EmptyKinds are those that the scheduler asked for, and a snapshot does not hold.
	EmptyKinds []string `json:"emptyKinds,omitempty"`
}

// deadline is the end of a time limit. The zero value never passes.
type deadline struct{ time.Time }

func deadlineAfter(limit time.Duration) deadline {
	if limit == 0 {
		return deadline{}
	}
	return deadline{time.Now().Add(limit)}
}

func (d deadline) hasPassed() bool { return d.isWithin(0) }

func (d deadline) isWithin(margin time.Duration) bool {
	return !d.IsZero() && time.Until(d.Time) < margin
}

// Progress is told how many of a replay's pods have been tried.
type Progress func(done, total int)

// Runner runs a Task, with a scheduler process for that Task alone.
type Runner interface {
	Run(ctx context.Context, task Task, progress Progress) (Result, error)
}

// Host is somewhere that any number of twins can run: this machine, or a pod.
type Host interface {
	Runner
	// Open starts a scheduler on a cluster as it stands.
	Open(ctx context.Context, cluster *snapshot.Snapshot, scheduler Scheduler) (Twin, error)
}

// ExitError reports that the scheduler exited by itself. Line is the error from its log.
type ExitError struct{ Line string }

func (e *ExitError) Error() string { return "the scheduler stopped: " + e.Line }
