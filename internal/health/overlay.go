package health

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// overlayProgressing returns Progressing on a platform with no releases, where a node can lose its settings.
func (r reporter) overlayProgressing() Condition {
	cluster := r.Cluster
	isBehind := func(n *rollout.Node) bool {
		hasLostIt := n.HasNoSettings() && n.Scheduler.Revision != cluster.Latest
		return r.State.IncompatibilityOn(n) == nil && (n.Current != cluster.Latest || n.Target != 0 || hasLostIt)
	}

	switch {
	case r.Gates.Preparing.True:
		return r.Gates.Preparing
	case r.State.Approved != nil && !r.State.Approved.Is(cluster.LatestHash):
		message := fmt.Sprintf("Creating the next revision (%s).", r.State.Approved.Cause)
		return Condition{true, rollout.RollingOut, message}
	case cluster.Has(isBehind):
		return Condition{true, rollout.RollingOut, fmt.Sprintf("Revision %d is ready on %s%s.",
			cluster.Latest, cluster.FormatNodeCount(cluster.Updated()), waitingFor(cluster))}
	}
	return Condition{false, rollout.AsExpected, "Nothing is being rolled out."}
}

// SchedulerVersion returns the scheduler version of the last good Bundle.
// With overlays, it lists each version that a node runs.
func SchedulerVersion(state *rollout.State, cluster rollout.Cluster) string {
	if len(state.Compatibilities) == 0 {
		return state.LastGoodBundle().SchedulerVersion()
	}

	var versions []string
	for _, node := range cluster.Nodes {
		compatibility := state.CompatibilityOf(node.Scheduler.Hash, node.Base)
		if compatibility != nil && compatibility.Version != "" {
			versions = append(versions, compatibility.Version)
		}
	}
	slices.Sort(versions)
	return strings.Join(slices.Compact(versions), ", ")
}
