package eviction

import (
	"fmt"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

// Pod has only the fields of a pod that decide whether it can be evicted.
type Pod struct {
	Namespace, Name string
	Labels          labels.Set
	Risk            Risk
	// IsUnready is set for a pod that a budget does not count as healthy, and IsPending for one that has not started.
	IsUnready, IsPending bool
}

// Budgets are a cluster's disruption budgets, by namespace.
type Budgets map[string][]budget

type budget struct {
	name     string
	selector labels.Selector
	// allowed is how many of the budget's pods may be evicted now.
	allowed int32
	// letsUnreadyGo says that a pod which is not ready may be evicted without counting against allowed.
	letsUnreadyGo bool
}

// Add records a budget. As in the API server, a budget whose status is out of date allows no disruption.
func (b Budgets) Add(object *policyv1.PodDisruptionBudget) {
	selector, err := metav1.LabelSelectorAsSelector(object.Spec.Selector)
	if err != nil {
		return // The API server ignores such a budget too.
	}
	added := budget{name: object.Name, selector: selector}
	if object.Status.ObservedGeneration >= object.Generation {
		added.allowed = object.Status.DisruptionsAllowed
	}
	status := object.Status
	isMet := status.DesiredHealthy > 0 && status.CurrentHealthy >= status.DesiredHealthy
	added.letsUnreadyGo = isMet || ptr.Deref(object.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow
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

// Obstacle reports whether a pod is unsafe to evict. The reason completes a sentence that begins with the pod's name.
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
	// After is what to wait for before the eviction. It is nil unless earlier steps have used up the pod's budget.
	After *Recovery
}

// Recovery is a wait until a budget allows its original number of disruptions again, once the new pods are ready.
type Recovery struct {
	Budget  string
	Allowed int32
}

// Steps plans the evictions of pods in the given order, with the waits that their budgets need.
// None of the pods may have an Obstacle.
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
