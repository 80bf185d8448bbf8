package whatif

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// Nodes chooses some by name, or else by their labels.
type Nodes struct {
	Names    []string
	Selector labels.Selector
}

// choose returns an error for a name that no node has, and for a selector that matches none.
func (s *simulation) choose(wanted Nodes) ([]string, error) {
	all := sets.List(sets.KeySet(s.nodes))
	for _, name := range wanted.Names {
		if s.nodes[name] == nil {
			return nil, fmt.Errorf("the cluster has no node %q%s", finding.Clip(name, 253), finding.Suggest(name, all))
		}
	}
	if len(wanted.Names) > 0 {
		return sets.List(sets.New(wanted.Names...)), nil
	}

	matching := slices.DeleteFunc(all, func(name string) bool {
		return !wanted.Selector.Matches(labels.Set(s.nodes[name].Labels))
	})
	if len(matching) == 0 {
		return nil, fmt.Errorf("no node matches the selector %q; `%s get nodes --show-labels` shows their labels",
			wanted.Selector, s.Client.Program)
	}
	return matching, nil
}

// describeNodes follows a verb in a question.
func describeNodes(names []string) string {
	if len(names) > 3 {
		return fmt.Sprint("these ", len(names), " nodes")
	}
	return harm.Enumerate(names, 3)
}
