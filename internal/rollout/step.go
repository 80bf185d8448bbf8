package rollout

import "fmt"

// Action is the next thing to do about a Proposal.
type Action int

// Keep means that the proposed Bundle is the approved one.
const (
	Keep Action = iota
	Refuse
	Wait
	Inspect
	Rehearse
	Approve
)

// Step is an Action with its explanation.
type Step struct {
	Action  Action
	Reason  Reason
	Message string
	// Trouble explains an Inspect or Rehearse that keeps being retried.
	Trouble string
}

// Delayed adds to a step the trouble, if any, that its last attempt met.
func Delayed(step Step, trouble string, cluster Cluster) Step {
	if trouble != "" {
		step.Message += fmt.Sprintf(" Retrying, because %s.", trouble)
		step.Trouble = fmt.Sprintf("The next revision cannot be rehearsed, because %s. %s The operator retries until that is put right.", trouble, cluster.Running())
	}
	return step
}

// Conditions returns ConfigurationDegraded and ConfigurationProgressing.
func (s Step) Conditions() (degraded, progressing Condition) {
	degraded, progressing = Condition{Reason: AsExpected}, Condition{Reason: AsExpected}
	switch s.Action {
	case Refuse:
		degraded = Condition{true, s.Reason, s.Message}
	case Wait, Inspect, Rehearse:
		progressing = Condition{true, s.Reason, s.Message}
	case Keep, Approve:
	}
	if s.Trouble != "" {
		degraded = Condition{true, RehearsalBlocked, s.Trouble}
	}
	return degraded, progressing
}
