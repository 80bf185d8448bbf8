package rollout

import (
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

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

// Setbacks are the attempts at a step that met trouble.
type Setbacks struct {
	Count int
	Last  string
}

// Delayed adds its setbacks to a step. One is not worth a word, and two do not block it: the next attempt may just be slow.
func Delayed(step Step, setbacks Setbacks, cluster Cluster) Step {
	if setbacks.Count > 1 {
		step.Message += fmt.Sprintf(" Retrying, because %s.", setbacks.Last)
	}
	if setbacks.Count > 2 {
		step.Trouble = fmt.Sprintf("The next revision cannot be rehearsed, because %s. %s The operator retries until that is put right.", setbacks.Last, cluster.Running())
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

// EditDigest identifies what `oc scheduler apply` can change.
func EditDigest(config *corev1.ConfigMap, policy string) string {
	if config == nil {
		config = &corev1.ConfigMap{}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", config.Data, config.BinaryData, policy))
	return fmt.Sprintf("%x", sum[:8])
}

// Decided records a step, and the warnings that go with it.
func Decided(s State, p Proposal, step Step) State {
	s.Decision = Decision{Edit: p.Edit, Reason: step.Reason}
	switch step.Action {
	case Refuse:
		s.Decision.Refusal, s.Warnings = step.Message, nil
	case Keep:
		s.Warnings = Warnings(s, p)
	case Wait, Inspect, Rehearse, Approve:
		s.Warnings = nil
	}
	return s
}
