package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Carried returns the fixes that every running scheduler has, or nil if the version of one is not known.
func Carried(state *rollout.State, cluster rollout.Cluster, bundleOf func(int32) bundle.Bundle) []fixes.Status {
	var common []fixes.Status
	for _, node := range cluster.Nodes {
		revision := cmp.Or(node.Scheduler.Revision, node.Current)
		if revision == 0 || node.HasOwnManifest && node.Scheduler.Revision == 0 {
			continue
		}

		statuses := bundleOf(revision).Fixes()
		if compatibility := state.CompatibilityOf(node.Scheduler.Hash, node.Base); compatibility != nil {
			statuses = slices.Clone(compatibility.Fixes)
		}
		if statuses == nil {
			return nil
		}
		for i := range statuses {
			statuses[i] = withBinderState(statuses[i], &node)
			if i < len(common) && !common[i].Carried {
				statuses[i] = common[i]
			}
		}
		common = statuses
	}
	return common
}

// withBinderState marks a fix that depends on the binder as not carried while the node's binder is not up.
func withBinderState(fix fixes.Status, node *rollout.Node) fixes.Status {
	binder := node.Scheduler.Binder
	switch {
	case !fix.ByBinder || node.Scheduler.Revision == 0:
	case binder == nil:
		fix.Carried = false
		fix.Note = "there is no word from the binder on " + node.Name
	case !binder.Up:
		fix.Carried = false
		fix.Note = fmt.Sprintf("the binder on %s is down: %s", node.Name, binder.Error)
	}
	return fix
}

// FixesCondition is true when the running schedulers carry every required fix.
func FixesCondition(carried []fixes.Status, probe string) Condition {
	if carried == nil {
		message := "What the schedulers carry is known once every node runs a revision from this operator."
		return Condition{false, rollout.VersionUnknown, message}
	}
	condition := Condition{True: true, Reason: rollout.AsExpected}
	var sentences []string
	for _, fix := range carried {
		verdict := "carried"
		if !fix.Carried {
			verdict = "not carried"
		}
		if !fix.Required {
			verdict += ", and not required"
		} else if !fix.Carried {
			// A version without a required fix is refused, so only the configuration can have switched one off.
			condition.True = false
			condition.Reason = rollout.AttachLimitDisabled
		}
		if fix.Name == fixes.SchedulerError.Name && probe != "" {
			verdict += "; probe " + probe
		}
		if fix.Note != "" {
			verdict += "; " + fix.Note
		}
		sentences = append(sentences, fmt.Sprintf("%s (%s): %s.", fix.Name, fix.Source, verdict))
	}
	condition.Message = strings.Join(sentences, " ")
	return condition
}
