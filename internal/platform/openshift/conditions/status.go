package conditions

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// ReleaseVersion names the release among the ClusterOperator's versions.
const ReleaseVersion = "operator"

// StatusOf reads a ClusterOperator. A condition that is absent is the zero value.
func StatusOf(stored configv1.ClusterOperatorStatus) health.Status {
	var status health.Status
	for _, c := range stored.Conditions {
		value := health.Condition{
			True:    c.Status == configv1.ConditionTrue,
			Reason:  rollout.Reason(c.Reason),
			Message: c.Message,
		}
		switch c.Type {
		case configv1.OperatorAvailable:
			status.Available = value
		case configv1.OperatorProgressing:
			status.Progressing = value
		case configv1.OperatorDegraded:
			status.Degraded = value
		case configv1.OperatorUpgradeable:
			status.Upgradeable = value
		default:
		}
	}

	for _, v := range stored.Versions {
		switch v.Name {
		case ReleaseVersion:
			status.Versions.Release = v.Version
		case openshift.Operand:
			status.Versions.Scheduler = v.Version
		}
	}
	return status
}
