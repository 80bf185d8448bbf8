package reach

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Change is a candidate's extenders, beside those that run now.
type Change struct {
	Running, Candidate settingsv1.Configuration
	// Users names the workloads that ask for the resources of each of the candidate's extenders, by its index.
	Users map[int]string
}

// Verdict is in sentences.
type Verdict struct{ Harms, Warnings []string }

// Judge takes the nodes' Reports on the candidate's Addresses. It is harm if one node cannot reach an extender that
// pods would newly wait for, since any node may come to lead. The error is a node that could not tell.
func (c Change) Judge(reports []Report) (Verdict, error) {
	var verdict Verdict
	for _, report := range reports {
		for i, address := range Addresses(c.Candidate) {
			waiting, isNeeded := c.newlyWaitingFor(address)
			cause, hasFailed := report.Failures[i]
			address = finding.Clip(address, 100)
			failure := fmt.Sprintf("%s cannot reach the extender at %s (%s)", report.From, address, cause)

			switch {
			case report.Err != nil:
				err := fmt.Errorf("it is not known whether %s can reach the extender at %s: %w",
					report.From, address, report.Err)
				if isNeeded {
					return Verdict{}, err
				}
				verdict.Warnings = append(verdict.Warnings, finding.Clip(err.Error(), 400))
			case hasFailed && isNeeded:
				verdict.Harms = append(verdict.Harms, fmt.Sprintf(
					"%s would stay Pending, because %s, which is not ignorable.", waiting, failure))
			case hasFailed:
				verdict.Warnings = append(verdict.Warnings, failure+"; start it there, or correct urlPrefix")
			}
		}
	}
	return verdict, nil
}

// newlyWaitingFor describes the pods that could not be placed without an address, and that can today.
func (c Change) newlyWaitingFor(address string) (pods string, isNeeded bool) {
	for i, extender := range binderconfig.Without(c.Candidate).Extenders {
		isNeededAlready := slices.ContainsFunc(c.Running.Extenders, func(running settingsv1.Extender) bool {
			return isRequiredAt(running, address) && managesAllOf(running, extender)
		})
		switch {
		case !isRequiredAt(extender, address) || isNeededAlready:
		case len(extender.ManagedResources) == 0:
			return "Every new pod", true
		case c.Users[i] != "":
			return "New pods of " + c.Users[i], true
		}
	}
	return "", false
}

// isRequiredAt is false for an extender that only scores, since the scheduler goes on without a score.
func isRequiredAt(extender settingsv1.Extender, address string) bool {
	own, _ := addressOf(extender)
	return own == address && !extender.Ignorable && cmp.Or(extender.FilterVerb, extender.BindVerb) != ""
}

// managesAllOf reports whether one extender is called for every pod that another is.
func managesAllOf(extender, other settingsv1.Extender) bool {
	if len(extender.ManagedResources) == 0 {
		return true
	}
	managed := map[string]bool{}
	for _, resource := range extender.ManagedResources {
		managed[resource.Name] = true
	}
	for _, resource := range other.ManagedResources {
		if !managed[resource.Name] {
			return false
		}
	}
	return len(other.ManagedResources) > 0
}
