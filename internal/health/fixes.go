package health

import (
	"fmt"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/fixes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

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
			condition.True, condition.Reason = false, rollout.AttachLimitDisabled
		}
		if fix.Name == fixes.SchedulerError.Name && probe != "" {
			verdict += "; probe " + probe
		}
		sentences = append(sentences, fmt.Sprintf("%s (%s): %s.", fix.Name, fix.Source, verdict))
	}
	condition.Message = strings.Join(sentences, " ")
	return condition
}
