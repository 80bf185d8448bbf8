package rollout

import (
	"fmt"
	"slices"
	"time"
)

const (
	// Soak is how long a new Bundle must stay ready on its first node before a second gets it.
	Soak = 5 * time.Second
	// restartSoak applies to a scheduler that has restarted. It outlasts the Running moment of a crash loop.
	restartSoak = 15 * time.Second
	// A ready node that lacks the pod it should have is installed again after one of these.
	lostPodPatience      = time.Minute
	replacedNodePatience = 10 * time.Second
	// pruneBacklog is how many revisions an unfinished rollout may pile up before pruning goes ahead anyway.
	pruneBacklog = 10
)

// Proven says for each node whether its scheduler is ready, and for a new one, has been for long enough.
func Proven(cluster Cluster, newBundle bool, timers *Timers) map[string]bool {
	first := cluster.count(func(n Node) bool { return n.Current == cluster.Latest }) == 0
	proven := map[string]bool{}
	for _, node := range cluster.Nodes {
		scheduler := node.Scheduler
		if !scheduler.Ready || scheduler.Revision <= node.Current {
			// The old pod of a node in transition proves nothing, even if the new one appears a moment later.
			proven[node.Name] = scheduler.Ready && node.Target == 0
			continue
		}
		var soak time.Duration
		if scheduler.Restarts > 0 {
			soak = restartSoak
		} else if first && newBundle {
			soak = Soak
		}
		proven[node.Name] = timers.Lasted(fmt.Sprint(node.Name, "/", scheduler.Revision, "/", scheduler.Restarts), soak)
	}
	return proven
}

// HeldBy names an updated node that is no longer serving, while the next step would take down one that is.
func HeldBy(cluster Cluster) string {
	installing := cluster.count(func(n Node) bool { return n.Target != 0 }) > 0
	// library-go takes a node without a ready scheduler first, and that step costs nothing.
	freeStep := cluster.count(func(n Node) bool { return n.Current == 0 && n.Ready }) > 0
	atRisk := cluster.count(func(n Node) bool { return n.Current != cluster.Latest && n.Serving() }) > 0
	if installing || freeStep || !atRisk {
		return ""
	}
	for _, node := range cluster.Nodes {
		if node.Current == cluster.Latest && !node.Serving() {
			return node.Name
		}
	}
	return ""
}

// Bypassed names the nodes that are down while others crash on an outdated revision. library-go would wait
// for them first, which is right for any rollout but the one that brings the schedulers back.
func Bypassed(cluster Cluster) (names []string) {
	waiting := func(n Node) bool {
		return n.Ready && n.Scheduler.Crash != nil && n.Scheduler.Revision != cluster.Latest
	}
	for _, node := range cluster.Nodes {
		if !node.Ready && cluster.count(waiting) > 0 {
			names = append(names, node.Name)
		}
	}
	return names
}

// Lost names a ready node whose scheduler pod is gone although its revision was installed, or returns "".
// That is how a node looks that was replaced under the same name: it inherits the status, not the files.
func Lost(cluster Cluster, installed func(Node) bool, revisionCreated func(int32) time.Time, timers *Timers) string {
	lost := ""
	for _, node := range cluster.Nodes {
		if !node.Ready || node.Scheduler.Revision != 0 || !installed(node) {
			continue
		}
		patience := lostPodPatience
		if node.Target == 0 && node.Created.After(revisionCreated(node.Current)) {
			patience = replacedNodePatience
		}
		if timers.Lasted("lost/"+node.Name, patience) {
			lost = node.Name
		}
	}
	return lost
}

// MayPrune keeps pruner pods out of a rollout's way. Each runs once for a revision, so it should see the final statuses.
func MayPrune(cluster Cluster) bool {
	farBehind := func(n Node) bool { return cluster.Latest-n.Current > pruneBacklog }
	return cluster.Latest > 0 && (cluster.AllCurrent() || slices.ContainsFunc(cluster.Nodes, farBehind))
}
