package gate

import (
	"fmt"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Action is the next thing to do about a Proposal.
type Action string

// Keep means that the proposed Bundle is the approved one.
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
	Action  Action
	Reason  rollout.Reason
	Message string
	// Trouble explains an Inspect or Rehearse that keeps being retried.
	Trouble string
	// Alternative is a way to go ahead without the rehearsal. It is added to any Trouble.
	Alternative string
}

// HasPassedChecks reports whether the Proposal has a Bundle, and nothing is known against it.
func (s Step) HasPassedChecks() bool {
	return s.Action == Rehearse || s.Action == Approve || s.Action == Keep
}

// Setbacks are the attempts at a step that met trouble.
type Setbacks struct {
	Count int
	Last  string
}

// Delayed adds its setbacks to a step. One is not worth a word, and two do not block it: the next may just be slow.
func Delayed(step Step, setbacks Setbacks, cluster rollout.Cluster) Step {
	if setbacks.Count > 1 {
		step.Message += fmt.Sprintf(" Retrying, because %s.", setbacks.Last)
	}
	if setbacks.Count > 2 {
		step.Trouble = fmt.Sprintf("The next revision cannot be rehearsed, because %s. %s "+
			"The operator retries until that is put right.", setbacks.Last, cluster.Running())
		step.Trouble = strings.TrimSpace(step.Trouble + " " + step.Alternative)
	}
	return step
}
