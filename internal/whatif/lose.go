package whatif

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Lose is the answer to the sudden loss of some nodes.
type Lose struct {
	Answer
	Failure
}

// Failure is what follows when some nodes are lost together.
type Failure struct {
	// Value is that of the label which the nodes share, if they were chosen by one.
	Value string   `json:"value,omitempty"`
	Nodes []string `json:"nodes"`
	Outcome
	// WithoutReplica are the workloads that have no ready replica until a replacement runs.
	WithoutReplica []string `json:"withoutReplica"`
	// AwaitingDeletion are the StatefulSets' pods, which are replaced only once their node is deleted or out of service.
	AwaitingDeletion []string `json:"awaitingDeletion"`
}

// LoseEach is the answer for each value of a label.
type LoseEach struct {
	Answer
	// Placements are those of the worst case.
	Placements map[string]string `json:"placements"`
	// Cases has the worst first.
	Cases []Failure `json:"cases"`
}

// Lose finds out what losing some nodes at once would do.
func (c Cluster) Lose(ctx context.Context, wanted Nodes) (Lose, error) {
	s := c.index()
	nodes, err := s.choose(wanted)
	if err != nil {
		return Lose{}, err
	}
	if err := s.start(ctx); err != nil {
		return Lose{}, err
	}
	defer s.twin.Close()

	failure, err := s.lose(ctx, nodes)
	if err != nil {
		return Lose{}, err
	}
	lose := Lose{s.newAnswer("Can the cluster lose " + describeNodes(nodes) + "?"), failure}
	lose.conclude(failure.Outcome, failure.faults())
	lose.warnOf(failure.WithoutReplica, "Until it is replaced, there is no ready replica of %s.")
	lose.warnOf(failure.AwaitingDeletion,
		"A StatefulSet replaces %s only once the node is deleted, or has the taint "+corev1.TaintNodeOutOfService+".")
	s.addWarnings(&lose.Answer, failure.Outcome)
	s.warnOfControlPlane(&lose.Answer, nodes)
	return lose, nil
}

// LoseEach tries, for each value of a label, the loss of all the chosen nodes that have it.
func (c Cluster) LoseEach(ctx context.Context, wanted Nodes, label string) (LoseEach, error) {
	s := c.index()
	byValue, err := s.groupBy(wanted, label)
	if err != nil {
		return LoseEach{}, err
	}
	if err := s.start(ctx); err != nil {
		return LoseEach{}, err
	}
	defer s.twin.Close()

	each := LoseEach{Answer: s.newAnswer("Can the cluster lose the nodes of any one " + label + "?")}
	for i, value := range slices.Sorted(maps.Keys(byValue)) {
		s.Progress(i, len(byValue))
		failure, err := s.lose(ctx, byValue[value])
		if err != nil {
			return LoseEach{}, err
		}
		failure.Value = value
		each.Cases = append(each.Cases, failure)
		s.warnOfControlPlane(&each.Answer, failure.Nodes)
	}

	slices.SortStableFunc(each.Cases, func(a, b Failure) int {
		return cmp.Or(b.stranded-a.stranded, len(b.WithoutReplica)-len(a.WithoutReplica), len(b.Moves)-len(a.Moves))
	})
	var failing, interrupting []string
	for _, failure := range each.Cases {
		if failure.stranded > 0 {
			failing = append(failing, failure.Value)
		}
		if len(failure.WithoutReplica) > 0 {
			interrupting = append(interrupting, failure.Value)
		}
	}
	each.warnOf(interrupting, "Some workload has no ready replica for a while after the loss of %s.")
	each.Placements = each.Cases[0].Placements
	each.OK = len(failing) == 0
	each.Summary = fmt.Sprintf("Yes: every pod finds a node in each of %s.", count(len(each.Cases), "case"))
	if !each.OK {
		each.Summary = fmt.Sprintf("No: pods are left without a node in %d of %s. The worst is %s.",
			len(failing), count(len(each.Cases), "case"), failing[0])
	}
	return each, nil
}

// labelNames are short names for the labels that are asked about most.
var labelNames = map[string]string{"zone": corev1.LabelTopologyZone, "region": corev1.LabelTopologyRegion}

// groupBy also takes node, pool, zone and region, unless the nodes have a label of that very name.
func (s *simulation) groupBy(wanted Nodes, label string) (map[string][]string, error) {
	nodes, err := s.choose(wanted)
	known := snapshot.LabelValues(s.Snapshot.Nodes)
	valueOf := func(node *corev1.Node) (string, bool) {
		switch {
		case known[label] != nil:
			value, hasLabel := node.Labels[label]
			return value, hasLabel
		case label == "node" || label == corev1.LabelHostname:
			return node.Name, true
		case label == "pool":
			return snapshot.PoolOf(node), true
		}
		value, hasLabel := node.Labels[labelNames[label]]
		return value, hasLabel
	}

	byValue := map[string][]string{}
	for _, name := range nodes {
		if value, hasLabel := valueOf(s.nodes[name]); hasLabel {
			byValue[value] = append(byValue[value], name)
		}
	}
	if err == nil && len(byValue) == 0 {
		err = fmt.Errorf("no node has the label %q%s; --each takes a label's key, or node, pool or zone",
			finding.Clip(label, 317), finding.Suggest(label, slices.Sorted(maps.Keys(known))))
	}
	return byValue, err
}

// unreachable is the taint by which the node controller evicts a lost node's pods.
var unreachable = corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute}

// lose leaves the Node objects in place, as a real loss does. A topology spread then still counts their zone.
func (s *simulation) lose(ctx context.Context, nodes []string) (Failure, error) {
	var lost []*corev1.Node
	for _, name := range nodes {
		node := *s.nodes[name]
		noSchedule := corev1.Taint{Key: unreachable.Key, Effect: corev1.TaintEffectNoSchedule}
		node.Spec.Taints = append(slices.Clip(node.Spec.Taints), noSchedule, unreachable)
		lost = append(lost, &node)
	}
	run, err := s.begin(ctx, lost)
	if err != nil {
		return Failure{}, err
	}
	run.mayPreempt = true

	failure := Failure{Nodes: nodes, WithoutReplica: s.withNoReplicaElsewhere(nodes), AwaitingDeletion: []string{}}
	var evicted []*corev1.Pod
	for _, pod := range s.movableOn(nodes) {
		if toleration, tolerates := tolerationOf(pod, unreachable); tolerates && toleration.TolerationSeconds == nil {
			run.moveOf(pod)
			continue
		}
		evicted = append(evicted, pod)
		if strings.HasPrefix(snapshot.Workload(pod), "StatefulSet ") {
			failure.AwaitingDeletion = append(failure.AwaitingDeletion, snapshot.Key(pod))
		}
	}

	// The pods come back in any order, and this one most often leaves a large pod without room.
	evicted = s.largestFirst(evicted)
	slices.Reverse(evicted)
	if err := run.evict(ctx, evicted); err != nil {
		return Failure{}, err
	}
	failure.Outcome = run.outcome()
	return failure, nil
}

func isControlPlane(node *corev1.Node) bool {
	_, isControlPlane := node.Labels["node-role.kubernetes.io/control-plane"]
	_, isMaster := node.Labels["node-role.kubernetes.io/master"]
	return isControlPlane || isMaster
}

// warnOfControlPlane is for a loss after which no scheduler and no controller might be left to replace any pod.
func (s *simulation) warnOfControlPlane(answer *Answer, lost []string) {
	var all, left int
	var gone []string
	for _, node := range s.Snapshot.Nodes {
		switch {
		case !isControlPlane(node):
			continue
		case slices.Contains(lost, node.Name):
			gone = append(gone, node.Name)
		case !snapshot.IsDead(node):
			left++
		}
		all++
	}
	if 2*left <= all {
		answer.warnOf(gone, "Without %s, no majority of the control plane is left. "+
			"If etcd runs there, the API is down, and no pod is replaced.")
	}
}
