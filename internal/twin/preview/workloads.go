package preview

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// workloads groups a cluster's pods by what they belong to.
type workloads struct {
	pods    map[string][]*corev1.Pod
	planned map[string][]*corev1.Pod
	// zones has every node.
	zones           map[string]string
	hasSeveralZones bool
}

func newWorkloads(cluster *snapshot.Snapshot, planned []*corev1.Pod) workloads {
	w := workloads{pods: byWorkload(cluster.Pods), planned: byWorkload(planned), zones: map[string]string{}}
	for _, node := range cluster.Nodes {
		w.zones[node.Name] = node.Labels[corev1.LabelTopologyZone]
	}
	w.hasSeveralZones = snapshot.LabelValues(cluster.Nodes)[corev1.LabelTopologyZone].Len() > 1
	return w
}

func byWorkload(pods []*corev1.Pod) map[string][]*corev1.Pod {
	grouped := map[string][]*corev1.Pod{}
	for _, pod := range pods {
		name := snapshot.Workload(pod)
		grouped[name] = append(grouped[name], pod)
	}
	return grouped
}

// describe adds to a Run that has its Placements. Its lists have the largest workloads first.
func (w workloads) describe(run *Run, result twin.Result) {
	run.UnplacedWorkloads, run.Concentrated = []UnplacedWorkload{}, []Concentration{}
	for _, name := range slices.Sorted(maps.Keys(w.pods)) {
		nodes, unplaced := nodesOf(w.pods[name], run.Placements)
		if len(unplaced) > 0 {
			reason := result.Answers[unplaced[0]].Message
			run.UnplacedWorkloads = append(run.UnplacedWorkloads, UnplacedWorkload{name, len(unplaced), reason})
		}
		if len(nodes) > 1 && !belongsToNode(w.pods[name][0]) {
			w.noteConcentration(run, name, nodes)
		}
	}
	slices.SortStableFunc(run.UnplacedWorkloads, func(a, b UnplacedWorkload) int { return b.Pods - a.Pods })
	slices.SortStableFunc(run.Concentrated, func(a, b Concentration) int { return b.Pods - a.Pods })

	for _, name := range slices.Sorted(maps.Keys(w.planned)) {
		nodes, _ := nodesOf(w.planned[name], run.Placements)
		run.Planned = append(run.Planned, PlannedWorkload{name, len(w.planned[name]), len(nodes)})
	}
}

// nodesOf returns the node of each placed pod, and the key of each other.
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

// noteConcentration is silent where the cluster offers no second node, or no second zone.
func (w workloads) noteConcentration(run *Run, workload string, nodes []string) {
	zone := w.zones[nodes[0]]
	isElsewhere := func(node string) bool { return w.zones[node] != zone }
	found := Concentration{Workload: workload, Pods: len(nodes)}

	if w.hasSeveralZones && zone != "" && !slices.ContainsFunc(nodes, isElsewhere) {
		found.Zone = zone
		run.InOneZone++
	}
	if len(w.zones) > 1 && sets.New(nodes...).Len() == 1 {
		found.Node = nodes[0]
		run.OnOneNode++
	}
	if found.Node != "" || found.Zone != "" {
		run.Concentrated = append(run.Concentrated, found)
	}
}
