package preview

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/resource"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// accounting turns a replay's answers into figures.
type accounting struct {
	// nodes are sorted by name.
	nodes     []*corev1.Node
	pods      []*corev1.Pod
	requests  map[*corev1.Pod]Amounts
	resources []corev1.ResourceName
	workloads workloads
}

func newAccounting(cluster *snapshot.Snapshot, planned []*corev1.Pod) *accounting {
	byName := func(a, b *corev1.Node) int { return cmp.Compare(a.Name, b.Name) }
	a := &accounting{
		nodes:     slices.SortedFunc(slices.Values(cluster.Nodes), byName),
		pods:      cluster.Pods,
		requests:  map[*corev1.Pod]Amounts{},
		workloads: newWorkloads(cluster, planned),
	}

	offered := Amounts{}
	asked := Amounts{}
	for _, node := range a.nodes {
		offered.add(amountsOf(node.Status.Allocatable))
	}
	for _, pod := range a.pods {
		a.requests[pod] = amountsOf(resource.PodRequests(pod, resource.PodResourcesOptions{}))
		a.requests[pod][corev1.ResourcePods] = 1000
		asked.add(a.requests[pod])
	}

	a.resources = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods}
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		isOfInterest := offered[name] > 0 && (snapshot.IsExtended(name) || asked[name] > 0)
		if isOfInterest && !slices.Contains(a.resources, name) {
			a.resources = append(a.resources, name)
		}
	}
	return a
}

func amountsOf(list corev1.ResourceList) Amounts {
	amounts := Amounts{}
	for name, quantity := range list {
		amounts[name] = float64(quantity.Value()) * 1000
		if name == corev1.ResourceCPU {
			amounts[name] = float64(quantity.MilliValue())
		}
	}
	return amounts
}

func (a Amounts) add(other Amounts) {
	for name, amount := range other {
		a[name] += amount
	}
}

// AsPlaced returns the figures of a cluster whose pods stay where they are.
func AsPlaced(name string, cluster *snapshot.Snapshot) Run {
	run := newAccounting(cluster, nil).summarize([]twin.Result{{}})
	run.Name = name
	return run
}

// summarize describes the first of a configuration's repetitions, and the range of all.
func (a *accounting) summarize(repetitions []twin.Result) Run {
	run := a.describe(repetitions[0])
	totals := []Totals{run.Totals}
	for _, result := range repetitions[1:] {
		totals = append(totals, a.describe(result).Totals)
	}
	run.Range = rangeOf(totals)
	return run
}

func (a *accounting) describe(result twin.Result) Run {
	run := Run{Placements: map[string]string{}}
	for _, pod := range a.pods {
		node := pod.Spec.NodeName
		answer, wasMoved := result.Answers[snapshot.Key(pod)]
		if wasMoved {
			node = answer.Node
		}
		run.Placements[snapshot.Key(pod)] = node
		if node != "" {
			run.Placed++
		}
	}
	run.Unplaced = len(a.pods) - run.Placed
	run.Preempted = result.Preempted

	run.NodeUse = a.useOfNodes(run.Placements)
	for i, use := range run.NodeUse {
		if use.IsInUse {
			run.NodesInUse++
		} else if snapshot.IsUsable(a.nodes[i]) {
			run.NodesEmpty++
		}
	}
	for _, name := range a.resources {
		run.Resources = append(run.Resources, a.useOfResource(name, run.NodeUse))
	}
	a.workloads.describe(&run, result)
	return run
}

func (a *accounting) useOfNodes(placements map[string]string) []NodeUse {
	uses := make([]NodeUse, len(a.nodes))
	byName := map[string]*NodeUse{}
	for i, node := range a.nodes {
		uses[i] = NodeUse{Name: node.Name, Allocatable: amountsOf(node.Status.Allocatable), Requested: Amounts{}}
		byName[node.Name] = &uses[i]
	}
	for _, pod := range a.pods {
		use := byName[placements[snapshot.Key(pod)]]
		if use != nil {
			use.Requested.add(a.requests[pod])
			use.IsInUse = use.IsInUse || !snapshot.BelongsToNode(pod)
		}
	}
	return uses
}

func (a *accounting) useOfResource(name corev1.ResourceName, nodes []NodeUse) ResourceUse {
	// Devices are often behind a taint that their pods tolerate. An ordinary pod tolerates none.
	honorsTaints := !snapshot.IsExtended(name) && slices.ContainsFunc(a.nodes, isUntainted)

	total := ResourceUse{Name: name}
	allocatable := Amounts{}
	requested := Amounts{}
	for i, use := range nodes {
		if !snapshot.IsUsable(a.nodes[i]) {
			continue
		}
		allocatable[name] += use.Allocatable[name]
		requested[name] += use.Requested[name]

		isExcluded := honorsTaints && !isUntainted(a.nodes[i])
		if isExcluded || use.Allocatable[name] == 0 {
			continue
		}
		if use.Requested[name] == 0 {
			total.FreeNodes++
		}
		if use.takesAnotherPod() {
			total.LargestFit = max(total.LargestFit, use.free(name))
		}
	}
	total.Allocatable = allocatable.Of(name)
	total.Requested = requested.Of(name)
	return total
}

func isUntainted(node *corev1.Node) bool {
	return !slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule
	})
}

func (u NodeUse) free(name corev1.ResourceName) float64 {
	return (u.Allocatable[name] - u.Requested[name]) / 1000
}

func (u NodeUse) takesAnotherPod() bool {
	return u.free(corev1.ResourcePods) > 0 && u.free(corev1.ResourceCPU) > 0 && u.free(corev1.ResourceMemory) > 0
}
