package inspect

import (
	"fmt"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

const shownRevisions = 5

// Status is what `oc scheduler status` reports. Its JSON form is public.
type Status struct {
	Available   bool   `json:"available"`
	Progressing bool   `json:"progressing"`
	Degraded    bool   `json:"degraded"`
	Progress    string `json:"progress,omitempty"`
	// OnProbation says that a crash would still roll the running configuration back.
	OnProbation bool `json:"onProbation"`
	// Problems are the causes behind the conditions, each with its remedy.
	Problems []Problem `json:"problems"`

	// These four describe the last Bundle that every node has run.
	Release   string         `json:"release"`
	Scheduler string         `json:"schedulerVersion"`
	Fixes     []fixes.Status `json:"fixes"`
	Profiles  []string       `json:"profiles"`

	Nodes     []NodeStatus    `json:"nodes"`
	Revisions []rollout.Entry `json:"revisions"`
	Warnings  []string        `json:"warnings"`
}

// LacksOperator reports whether one of the Problems is that no operator is running.
func (s *Status) LacksOperator() bool {
	isAbsence := func(p Problem) bool { return p.Reason == string(rollout.OperatorNotRunning) }
	return slices.ContainsFunc(s.Problems, isAbsence)
}

// IsFine reports whether the schedulers work as asked, and an operator looks after them.
func (s *Status) IsFine() bool { return s.Available && !s.Degraded && !s.LacksOperator() }

// Problem is one condition that needs attention.
type Problem struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// NodeStatus is one node's scheduler.
type NodeStatus struct {
	Name     string `json:"name"`
	Revision int32  `json:"revision"`
	State    string `json:"state"`
	Leader   bool   `json:"leader"`
}

// Status summarizes a Rollout.
func (r *Rollout) Status() Status {
	running := r.State.LastGoodBundle()
	status := Status{
		Available:   r.Health.Available.True,
		Progressing: r.Health.Progressing.True,
		Degraded:    r.Health.Degraded.True,
		OnProbation: r.State.MayRollBack(),
		Problems:    r.problems(),
		Release:     running.Release(),
		Scheduler:   running.SchedulerVersion(),
		Fixes:       running.Fixes(),
		Warnings:    r.warnings(),
	}
	if status.Progressing {
		status.Progress = r.Health.Progressing.Message
	}
	if running != nil {
		status.Profiles = running.Config().ProfileNames()
	}

	for _, node := range r.Cluster.Nodes {
		status.Nodes = append(status.Nodes, NodeStatus{
			Name:     node.Name,
			Revision: node.Scheduler.Revision,
			State:    nodeState(&node, r.Cluster.Latest),
			Leader:   node.Leads,
		})
	}
	status.Revisions = slices.Clone(r.State.History[max(0, len(r.State.History)-shownRevisions):])
	slices.Reverse(status.Revisions)
	return status
}

func (r *Rollout) problems() []Problem {
	problems := []Problem{}
	add := func(isProblem bool, reason rollout.Reason, message string) {
		isListed := slices.ContainsFunc(problems, func(p Problem) bool { return p.Reason == string(reason) })
		if isProblem && reason != "" && !isListed {
			problems = append(problems, Problem{string(reason), message})
		}
	}

	available, degraded, upgradeable := r.Health.Available, r.Health.Degraded, r.Health.Upgradeable
	add(!available.True, available.Reason, available.Message)
	add(degraded.True, degraded.Reason, degraded.Message)
	add(!upgradeable.True, upgradeable.Reason, upgradeable.Message)
	add(r.State.Decision.Refusal != "", r.State.Decision.Reason, r.State.Decision.Refusal)
	return problems
}

func (r *Rollout) warnings() []string {
	warnings := append([]string{}, r.State.Warnings...)
	attempts := r.State.Attempts
	if attempts != nil && !attempts.StopsEveryPod() {
		warnings = append(warnings, fmt.Sprintf("most of the leader's attempts end in errors, as for the pod %s: %s",
			attempts.Pod.Name, attempts.Pod.Error))
	}
	return warnings
}

func nodeState(node *rollout.Node, latest int32) string {
	scheduler, isChanging := &node.Scheduler, node.Target != 0
	switch {
	case !node.Ready:
		return "NodeNotReady"
	case isChanging && node.Target == node.Current:
		return "Repairing"
	case isChanging && scheduler.Revision != node.Target:
		return "Installing"
	case scheduler.CrashLooping():
		return "Crashing"
	case scheduler.Revision == 0:
		return "Missing"
	case isChanging && scheduler.Ready:
		return "Proving"
	case isChanging:
		return "Starting"
	case !node.Holds(node.Current):
		return "Drifted"
	case !scheduler.Ready:
		return "NotReady"
	case node.Current != latest:
		return "Waiting"
	}
	return "Ready"
}
