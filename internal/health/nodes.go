package health

import (
	"fmt"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Nodes describes each node's scheduler. The cluster must have been through State.Join.
func Nodes(cluster rollout.Cluster) []settingsv1.Node {
	var nodes []settingsv1.Node
	for _, node := range cluster.Nodes {
		nodes = append(nodes, settingsv1.Node{
			Name:       node.Name,
			Revision:   node.Scheduler.Revision,
			State:      nodeState(&node, cluster.Latest),
			Leader:     node.Leads,
			WaitingFor: node.Wait.String(),
		})
	}
	return nodes
}

// Warnings lists what does not degrade the operator, but deserves a look.
func Warnings(state *rollout.State) []string {
	warnings := append([]string{}, state.Warnings...)

	attempts := state.Attempts
	if attempts != nil && !attempts.StopsEveryPod() {
		warnings = append(warnings, fmt.Sprintf("most of the leader's attempts end in errors, as for the pod %s: %s",
			attempts.Pod.Name, attempts.Pod.Error))
	}
	return warnings
}

func nodeState(node *rollout.Node, latest int32) string {
	scheduler := &node.Scheduler
	isChanging := node.Target != 0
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
	case node.HasNoSettings() && !node.HasIntact(node.Current):
		return "Plain"
	case !node.HasIntact(node.Current):
		return "Drifted"
	case !scheduler.Ready:
		return "NotReady"
	case node.Current != latest:
		return "Waiting"
	}
	return "Ready"
}
