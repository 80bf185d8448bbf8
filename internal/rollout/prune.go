package rollout

import "k8s.io/apimachinery/pkg/util/sets"

// pruneBacklog is how many revisions an unfinished rollout may pile up before pruning goes ahead anyway.
const pruneBacklog = 10

// Limits say how many revisions to keep. A negative limit keeps all.
type Limits struct {
	// Succeeded counts back from each node's current revision.
	// The larger of the two limits counts back from each revision that is still being rolled out.
	Succeeded, Failed int32
}

// RevisionsToKeep lists the revisions that must stay. It reports false if nothing should be pruned now.
func RevisionsToKeep(cluster Cluster, limits Limits) ([]int32, bool) {
	isFarBehind := cluster.Has(func(n *Node) bool { return cluster.Latest-n.Current > pruneBacklog })
	isRollingOut := !cluster.AllCurrent()
	keepsAll := limits.Succeeded < 0 || isRollingOut && limits.Failed < 0
	if len(cluster.Nodes) == 0 || keepsAll || isRollingOut && !isFarBehind {
		return nil, false
	}

	kept := sets.New[int32]()
	keep := func(newest, count int32) {
		for revision := newest; revision > max(0, newest-count); revision-- {
			kept.Insert(revision)
		}
	}
	for _, node := range cluster.Nodes {
		keep(node.Current, limits.Succeeded)
		keep(node.Target, max(limits.Succeeded, limits.Failed))
	}
	if isRollingOut {
		keep(cluster.Latest, max(limits.Succeeded, limits.Failed))
	}
	return sets.List(kept), kept.Len() < int(cluster.Latest)
}
