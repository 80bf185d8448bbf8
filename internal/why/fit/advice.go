package fit

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/eviction"
)

// obstacleTo reports whether a pod is unsafe to move. The reason completes a sentence that begins with the pod's name.
func (h evaluation) obstacleTo(r *placedPod) (_ string, isInTheWay bool) {
	// Only two schedulers are known to run: the one that has just tried the pending pod, and the default one.
	isServed := r.scheduler == h.pod.Spec.SchedulerName || r.scheduler == corev1.DefaultSchedulerName
	if !isServed {
		return "names the scheduler " + r.scheduler + ", which may not place it again", true
	}
	return h.Budgets.Obstacle(r.forEviction())
}

// obstacles returns a clause for each chosen pod that is not safe to move.
func (e *moveSearch) obstacles() (clauses []string) {
	for _, r := range e.chosen {
		if obstacle, isInTheWay := e.obstacleTo(r); isInTheWay {
			clauses = append(clauses, r.key()+" "+obstacle)
		}
	}
	return clauses
}

// advice describes the chosen moves, with the commands that carry them out. The moves must have no obstacles.
func (e *moveSearch) advice() Help {
	help := Help{Action: MovePods, Node: e.from.Name}
	var moves []string
	var pods []eviction.Pod
	for i, r := range e.chosen {
		help.Moves = append(help.Moves, Move{Pod: r.key(), To: e.to[i].Name})
		moves = append(moves, r.key()+" to "+e.to[i].Name)
		pods = append(pods, r.forEviction())
	}

	count := "1 pod"
	if len(moves) > 1 {
		count = fmt.Sprint(len(moves), " pods")
	}
	help.Text = fmt.Sprintf("Move %s off %s by eviction, and it fits there: %s.",
		count, e.from.Name, strings.Join(moves, ", "))
	node := eviction.Node{Name: e.from.Name, IsCordoned: e.from.Spec.Unschedulable}
	help.Commands = e.Client.Commands(node, e.Budgets.Steps(pods))
	return help
}

func (e *moveSearch) refusal() Help {
	return Help{Action: NoSafeMove, Node: e.from.Name, Text: fmt.Sprintf(
		"No safe move was found that frees a node. The nearest is %s, but %s.",
		e.from.Name, strings.Join(e.obstacles(), "; "))}
}
