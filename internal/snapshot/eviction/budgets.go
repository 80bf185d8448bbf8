package eviction

import (
	"fmt"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Pod is the little that must be kept of a pod to judge its eviction.
type Pod struct {
	Namespace, Name string
	Labels          labels.Set
	Risk            Risk
}

// Budgets are a cluster's disruption budgets, by namespace.
type Budgets map[string][]budget

type budget struct {
	name     string
	selector labels.Selector
	// allowed is how many of its pods may be evicted now.
	allowed int32
}

// Add takes one. As for the API server, a budget whose status is out of date allows nothing.
func (b Budgets) Add(object *policyv1.PodDisruptionBudget) {
	selector, err := metav1.LabelSelectorAsSelector(object.Spec.Selector)
	if err != nil {
		return // The API server passes over it too.
	}
	added := budget{name: object.Name, selector: selector}
	if object.Status.ObservedGeneration >= object.Generation {
		added.allowed = object.Status.DisruptionsAllowed
	}
	b[object.Namespace] = append(b[object.Namespace], added)
}

func (b Budgets) of(pod Pod) (selecting []budget) {
	for _, candidate := range b[pod.Namespace] {
		if candidate.selector.Matches(pod.Labels) {
			selecting = append(selecting, candidate)
		}
	}
	return selecting
}

// Obstacle says why a pod is not safe to move, in words that follow its name.
func (b Budgets) Obstacle(pod Pod) (_ string, isInTheWay bool) {
	if pod.Risk != NoRisk {
		return pod.Risk.String(), true
	}

	switch selecting := b.of(pod); {
	case len(selecting) > 1:
		var names []string
		for _, each := range selecting {
			names = append(names, each.name)
		}
		return "has several disruption budgets (" + strings.Join(names, ", ") + "), so its eviction is refused", true
	case len(selecting) == 1 && selecting[0].allowed < 1:
		return fmt.Sprintf("has the disruption budget %s, which allows no disruption now", selecting[0].name), true
	}
	return "", false
}

// Step is one eviction.
type Step struct {
	Pod Pod
	// After is nil unless earlier steps have used up the pod's budget.
	After *Recovery
}

// Recovery is a budget's return to the disruptions that it allowed at first, once the new pods are ready.
type Recovery struct {
	Budget  string
	Allowed int32
}

// Steps evicts pods that have no Obstacle in their order, with the waits that their budgets need.
func (b Budgets) Steps(pods []Pod) (steps []Step) {
	used := map[string]int32{}
	for _, pod := range pods {
		step := Step{Pod: pod}
		for _, selecting := range b.of(pod) {
			key := pod.Namespace + "/" + selecting.name
			if used[key] == selecting.allowed {
				step.After = &Recovery{selecting.name, selecting.allowed}
				used[key] = 0
			}
			used[key]++
		}
		steps = append(steps, step)
	}
	return steps
}
