package fit

import (
	"fmt"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/eviction"
)

// obstacles has a clause for each chosen pod that is not safe to move.
func (e *moveSearch) obstacles() (clauses []string) {
	for _, r := range e.chosen {
		if obstacle, isInTheWay := e.Budgets.Obstacle(r.forEviction()); isInTheWay {
			clauses = append(clauses, r.key()+" "+obstacle)
		}
	}
	return clauses
}

// advice is for moves that have no obstacles. The largest pod goes first, while there is most room for it.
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
	help.Commands = eviction.Commands(e.from.Name, e.Budgets.Steps(pods))
	return help
}

func (e *moveSearch) refusal() Help {
	return Help{Action: NoSafeMove, Node: e.from.Name, Text: fmt.Sprintf(
		"No safe move was found that frees a node. The nearest is %s, but %s.",
		e.from.Name, strings.Join(e.obstacles(), "; "))}
}
