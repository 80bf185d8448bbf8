package observe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
)

// Allowance is what a run provokes on purpose. The zero value is a normal rollout or upgrade.
type Allowance struct {
	// Reasons may make the operator degraded or unavailable.
	Reasons []string
	// NodeFaults lets schedulers be down for other causes than the rollout.
	NodeFaults bool
}

func (a Allowance) allows(reason string) bool {
	if reason == "RollingBack" {
		reason = "RolledBack" // The one leads to the other.
	}
	return slices.Contains(a.Reasons, reason)
}

// Violations checks a recorded run against what OpenShift expects of a cluster operator. Each is reported once.
func Violations(moments []Moment, allowed Allowance) []string {
	var found []string
	for i, m := range moments {
		faults := slices.Concat(conditionFaults(m, allowed), rolloutFaults(m, allowed), versionFaults(moments[:i], m))
		for _, violation := range faults {
			if !slices.Contains(found, violation) {
				found = append(found, violation)
			}
		}
	}
	return found
}

var (
	camelCase   = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
	capitalized = regexp.MustCompile(`^[A-Z]`)
)

func conditionFaults(m Moment, allowed Allowance) (faults []string) {
	for _, c := range m.Operator.Conditions {
		isTrue := c.Status == configv1.ConditionTrue
		isUnavailable := c.Type == configv1.OperatorAvailable && !isTrue
		isDegraded := c.Type == configv1.OperatorDegraded && isTrue
		unhealthy := isUnavailable || isDegraded
		if unhealthy && !allowed.allows(c.Reason) {
			faults = append(faults, fmt.Sprintf("%s=%s (%s): %s", c.Type, c.Status, c.Reason, c.Message))
		}

		if !camelCase.MatchString(c.Reason) || !capitalized.MatchString(c.Message) {
			fault := fmt.Sprintf("%s is badly worded: reason %q, message %q", c.Type, c.Reason, c.Message)
			faults = append(faults, fault)
		}
	}
	return faults
}

func rolloutFaults(m Moment, allowed Allowance) (faults []string) {
	var installing, down, onLatest []string
	isConfirmed := false
	for _, node := range m.Nodes {
		isConfirmed = isConfirmed || node.CurrentRevision == m.Latest
		if m.Schedulers[node.NodeName].Revision == m.Latest {
			onLatest = append(onLatest, node.NodeName)
		}
		if node.TargetRevision != 0 {
			installing = append(installing, node.NodeName)
		}
		if !m.Schedulers[node.NodeName].Ready {
			down = append(down, node.NodeName)
		}
	}

	if len(installing) > 1 {
		faults = append(faults, "several nodes change at once: "+strings.Join(installing, ", "))
	}

	noneRemains := len(down) > 1 && len(down) == len(m.Nodes)
	if noneRemains && !allowed.NodeFaults {
		faults = append(faults, "all schedulers are down at once: "+strings.Join(down, ", "))
	}

	// A rollback may go to several nodes at once.
	spreadsUnproven := len(onLatest) > 1 && !isConfirmed
	if spreadsUnproven && !slices.Contains(allowed.Reasons, "RolledBack") {
		faults = append(faults, fmt.Sprintf("revision %d is on several nodes before one has run it well", m.Latest))
	}

	isWhole := m.Bundle != nil && m.Bundle.WithoutServingCert().Intact()
	if m.Latest > 0 && !isWhole {
		faults = append(faults, fmt.Sprintf("revision %d is not one whole Bundle", m.Latest))
	}
	return faults
}

func versionFaults(earlier []Moment, m Moment) (faults []string) {
	if len(earlier) == 0 {
		return nil
	}

	previous := earlier[len(earlier)-1]
	release := m.Version("operator")
	if previous.Version("operator") == release && previous.Version("kube-scheduler") == m.Version("kube-scheduler") {
		return nil
	}

	isBehind := func(node operatorv1.NodeStatus) bool {
		return m.Schedulers[node.NodeName] != Scheduler{Revision: m.Latest, Ready: true}
	}
	if m.Bundle.Release() != release || slices.ContainsFunc(m.Nodes, isBehind) {
		faults = append(faults, "the versions changed to "+release+" before every node ran it")
	}

	namesRelease := func(c configv1.ClusterOperatorStatusCondition) bool {
		isProgressing := c.Type == configv1.OperatorProgressing && c.Status == configv1.ConditionTrue
		return isProgressing && strings.Contains(c.Message, release)
	}
	announces := func(e Moment) bool { return slices.ContainsFunc(e.Operator.Conditions, namesRelease) }
	if !slices.ContainsFunc(earlier, announces) {
		faults = append(faults, "Progressing never named "+release)
	}
	return faults
}

// Version returns one of the ClusterOperator's versions, or "".
func (m Moment) Version(name string) string {
	for _, v := range m.Operator.Versions {
		if v.Name == name {
			return v.Version
		}
	}
	return ""
}
