package reach

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Change is the running configuration and the candidate, whose extenders are compared.
type Change struct {
	Running, Candidate settingsv1.Configuration
	// Users names the workloads that ask for the resources of each of the candidate's extenders, by its index.
	Users map[int]string
}

// Verdict holds the harms and warnings that were found, as text for messages.
type Verdict struct{ Harms, Warnings []string }

// Judge turns the nodes' Reports on the candidate's Addresses into a Verdict.
// A newly required extender that one node cannot reach is harm, since any node may become the leader.
// Judge returns an error if a node could not test such an extender.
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

// newlyWaitingFor describes the pods that need the extender at an address under the candidate, but do not need it
// today.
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

// isRequiredAt reports whether an extender is at the address, and pods cannot be placed without it.
// One that only scores is not required, since the scheduler goes on without its scores.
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
