package gate

import (
	"fmt"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Action is the next thing to do about a Proposal.
type Action string

// The actions. Keep means that the proposed Bundle is already the approved one.
const (
	Keep     Action = "Keep"
	Refuse   Action = "Refuse"
	Wait     Action = "Wait"
	Inspect  Action = "Inspect"
	Rehearse Action = "Rehearse"
	Approve  Action = "Approve"
)

// Step is an Action with its explanation.
type Step struct {
	Action Action
	Reason rollout.Reason
	// Message is the Cause, what runs meanwhile, and the remedy. Only a refusal has a Cause.
	Message, Cause string
	// TransientError explains an Inspect or Rehearse that keeps being retried.
	TransientError string
	// IsObstacle says that the refusal is about the nodes' own manifests.
	IsObstacle bool
	// IsAtRest says that the refusal is about a rollback that has ended on every node.
	IsAtRest bool
	// Alternative is a way to go ahead without the rehearsal. It is added to any TransientError.
	Alternative string
}

// HasPassedChecks reports whether the Proposal has a Bundle, and nothing is known against it.
func (s Step) HasPassedChecks() bool {
	return s.Action == Rehearse || s.Action == Approve || s.Action == Keep
}

// Retries are the attempts at a step that ended in a transient error.
type Retries struct {
	Count int
	Last  string
}

// WithRetries returns the step with its retries explained.
// The message names the error after two failed attempts, and the step counts as blocked after three.
func WithRetries(step Step, retries Retries, cluster rollout.Cluster) Step {
	if retries.Count > 1 {
		step.Message += fmt.Sprintf(" Retrying, because %s.", retries.Last)
	}
	if retries.Count > 2 {
		step.TransientError = fmt.Sprintf("The next revision cannot be rehearsed, because %s. %s "+
			"The operator retries until that is put right.", retries.Last, cluster.DescribeRunning())
		step.TransientError = strings.TrimSpace(step.TransientError + " " + step.Alternative)
	}
	return step
}
