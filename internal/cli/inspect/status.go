package inspect

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"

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
func (r Rollout) Status() Status {
	running := r.State.LastGoodBundle()
	status := Status{Release: running.Release(), Scheduler: running.SchedulerVersion(), Fixes: running.Fixes(),
		Problems: []Problem{}, Warnings: append([]string{}, r.State.Warnings...)}
	if running != nil {
		status.Profiles = running.Config().ProfileNames()
	}
	addProblem := func(reason, message string) {
		if !slices.ContainsFunc(status.Problems, func(p Problem) bool { return p.Reason == reason }) {
			status.Problems = append(status.Problems, Problem{reason, message})
		}
	}
	for _, c := range r.Operator.Conditions {
		isTrue := c.Status == configv1.ConditionTrue
		switch c.Type {
		case configv1.OperatorAvailable:
			status.Available = isTrue
		case configv1.OperatorDegraded:
			status.Degraded = isTrue
		case configv1.OperatorProgressing:
			if status.Progressing = isTrue; isTrue {
				status.Progress = c.Message
			}
			continue
		default:
		}
		if isTrue == (c.Type == configv1.OperatorDegraded) {
			addProblem(c.Reason, c.Message)
		}
	}
	if decision := r.State.Decision; decision.Refusal != "" {
		addProblem(string(decision.Reason), decision.Refusal)
	}
	for _, node := range r.Cluster.Nodes {
		status.Nodes = append(status.Nodes, NodeStatus{node.Name, node.Scheduler.Revision, nodeState(node, r.Cluster.Latest), rollout.Leads(r.Holder, node.Name)})
	}
	status.Revisions = slices.Clone(r.State.History[max(0, len(r.State.History)-shownRevisions):])
	slices.Reverse(status.Revisions)
	return status
}

func nodeState(node rollout.Node, latest int32) string {
	scheduler := node.Scheduler
	switch {
	case !node.Ready:
		return "NodeNotReady"
	case node.Target != 0 && scheduler.Revision != node.Target:
		return "Installing"
	case scheduler.Crash != nil:
		return "Crashing"
	case scheduler.Revision == 0:
		return "Missing"
	case node.Target != 0 && scheduler.Ready:
		return "Proving"
	case node.Target != 0:
		return "Starting"
	case !scheduler.Ready:
		return "NotReady"
	case node.Current != latest:
		return "Waiting"
	}
	return "Ready"
}
