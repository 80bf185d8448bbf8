package preview

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// workloads groups a cluster's pods by what they belong to.
type workloads struct {
	pods     map[string][]*corev1.Pod
	planned  map[string][]*corev1.Pod
	topology harm.Topology
}

func newWorkloads(cluster *snapshot.Snapshot, planned []*corev1.Pod) workloads {
	return workloads{snapshot.ByWorkload(cluster.Pods), snapshot.ByWorkload(planned), harm.TopologyOf(cluster.Nodes)}
}

// describe adds the unplaced, concentrated and planned workloads to a Run whose Placements are set.
// The unplaced and the concentrated ones are sorted with the most pods first.
func (w workloads) describe(run *Run, result twin.Result) {
	run.UnplacedWorkloads = []harm.Unplaced{}
	run.Concentrated = []harm.Concentration{}
	for _, name := range slices.Sorted(maps.Keys(w.pods)) {
		nodes, unplaced := nodesOf(w.pods[name], run.Placements)
		if len(unplaced) > 0 {
			reason := result.Answers[unplaced[0]].Message
			found := harm.Unplaced{Workload: name, Pods: len(unplaced), Reason: reason}
			run.UnplacedWorkloads = append(run.UnplacedWorkloads, found)
		}
		found, isConcentrated := w.topology.ConcentrationOf(name, nodes)
		if isConcentrated && !snapshot.BelongsToNode(w.pods[name][0]) {
			run.addConcentration(found)
		}
	}
	slices.SortStableFunc(run.UnplacedWorkloads, func(a, b harm.Unplaced) int { return b.Pods - a.Pods })
	slices.SortStableFunc(run.Concentrated, func(a, b harm.Concentration) int { return b.Pods - a.Pods })

	for _, name := range slices.Sorted(maps.Keys(w.planned)) {
		nodes, _ := nodesOf(w.planned[name], run.Placements)
		run.Planned = append(run.Planned, PlannedWorkload{name, len(w.planned[name]), len(nodes)})
	}
}

// nodesOf returns the node of each placed pod, and the key of each unplaced pod.
func nodesOf(pods []*corev1.Pod, placements map[string]string) (nodes, unplaced []string) {
	for _, pod := range pods {
		key := snapshot.Key(pod)
		if placements[key] == "" {
			unplaced = append(unplaced, key)
		} else {
			nodes = append(nodes, placements[key])
		}
	}
	return nodes, unplaced
}

func (run *Run) addConcentration(found harm.Concentration) {
	run.Concentrated = append(run.Concentrated, found)
	if found.Node != "" {
		run.OnOneNode++
	}
	if found.Zone != "" {
		run.InOneZone++
	}
}
