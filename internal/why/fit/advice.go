package fit

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/eviction"
)

// obstacleTo reports whether a pod is unsafe to move. The reason completes a sentence that begins with the pod's name.
func (e evaluation) obstacleTo(p *placedPod) (_ string, isInTheWay bool) {
	// Only two schedulers are known to run: the one that has just tried the pending pod, and the default one.
	isServed := p.scheduler == e.pod.Spec.SchedulerName || p.scheduler == corev1.DefaultSchedulerName
	if !isServed {
		return "names the scheduler " + p.scheduler + ", which may not place it again", true
	}
	return e.Budgets.Obstacle(p.forEviction())
}

// obstacles returns a clause for each chosen pod that is not safe to move.
func (s *moveSearch) obstacles() (clauses []string) {
	for _, p := range s.chosen {
		if obstacle, isInTheWay := s.obstacleTo(p); isInTheWay {
			clauses = append(clauses, p.key()+" "+obstacle)
		}
	}
	return clauses
}

// advice describes the chosen moves, with the commands that carry them out. The moves must have no obstacles.
func (s *moveSearch) advice() Help {
	help := Help{Action: MovePods, Node: s.from.Name}
	var moves []string
	var pods []eviction.Pod
	for i, p := range s.chosen {
		help.Moves = append(help.Moves, Move{Pod: p.key(), To: s.to[i].Name})
		moves = append(moves, p.key()+" to "+s.to[i].Name)
		pods = append(pods, p.forEviction())
	}

	count := "1 pod"
	if len(moves) > 1 {
		count = fmt.Sprint(len(moves), " pods")
	}
	help.Text = fmt.Sprintf("Move %s off %s by eviction, and it fits there: %s.",
		count, s.from.Name, strings.Join(moves, ", "))
	node := eviction.Node{Name: s.from.Name, IsCordoned: s.from.Spec.Unschedulable}
	help.Commands = s.Client.Commands(node, s.Budgets.Steps(pods))
	return help
}

func (s *moveSearch) refusal() Help {
	return Help{Action: NoSafeMove, Node: s.from.Name, Text: fmt.Sprintf(
		"No safe move was found that frees a node. The nearest is %s, but %s.",
		s.from.Name, strings.Join(s.obstacles(), "; "))}
}
