package rollout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/fixes"
)

// OwnConditions are the KubeScheduler conditions that the stock operator does not know, and would leave behind.
var OwnConditions = []string{
	ConfigurationDegraded, ConfigurationProgressing, FixesCarried,
	"TargetConfigDegraded", "StaticResourcesDegraded", "PolicyMirrorDegraded", "NodeRepairDegraded",
}

// libraryConditions are written by the library-go controllers that both operators run.
var libraryConditions = []string{
	"ConfigObservationDegraded", "GuardControllerDegraded", "InstallerControllerDegraded", "NodeControllerDegraded",
	"NodeInstallerDegraded", "NodeInstallerProgressing", "ResourceSyncControllerDegraded", "RevisionControllerDegraded",
	"StaticPodsAvailable", "UnsupportedConfigOverridesUpgradeable",
}

// Owned reports whether some controller of this operator keeps a condition current.
func Owned(condition string) bool {
	return slices.Contains(OwnConditions, condition) || slices.Contains(libraryConditions, condition)
}

// Carried returns the fixes that every running scheduler has, or nil if the version of one is not known.
func Carried(running []bundle.Bundle) []fixes.Status {
	var common []fixes.Status
	for _, rendered := range running {
		statuses := rendered.Fixes()
		if statuses == nil {
			return nil
		}
		for i := range common {
			statuses[i].Carried = statuses[i].Carried && common[i].Carried
		}
		common = statuses
	}
	return common
}

// FixesCondition is true when the running schedulers carry every required fix.
func FixesCondition(carried []fixes.Status, probe string) Condition {
	if carried == nil {
		return Condition{false, VersionUnknown, "What the schedulers carry is known once every node runs a revision from this operator."}
	}
	condition := Condition{True: true, Reason: AsExpected}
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
			condition.True, condition.Reason = false, AttachLimitDisabled
		}
		if fix.Name == fixes.SchedulerError.Name && probe != "" {
			verdict += "; probe " + probe
		}
		sentences = append(sentences, fmt.Sprintf("%s (%s): %s.", fix.Name, fix.Source, verdict))
	}
	condition.Message = strings.Join(sentences, " ")
	return condition
}
