package clusteroperator

import (
	"context"

	operatorv1 "github.com/openshift/api/operator/v1"
	operatorapply "github.com/openshift/client-go/operator/applyconfigurations/operator/v1"
	"github.com/openshift/library-go/pkg/controller/factory"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// StatusClient reads and applies the KubeScheduler object's status.
type StatusClient interface {
	view.Object
	ApplyStaticPodOperatorStatus(
		context.Context, string, *operatorapply.StaticPodOperatorStatusApplyConfiguration,
	) error
}

// Object writes the KubeScheduler object's status. It writes nothing that is unchanged.
type Object struct{ Client StatusClient }

type conditionToApply = operatorapply.OperatorConditionApplyConfiguration

func condition(name string, value health.Condition) *conditionToApply {
	status := operatorv1.ConditionFalse
	switch {
	case value.True:
		status = operatorv1.ConditionTrue
	case value.Reason == rollout.VersionUnknown:
		status = operatorv1.ConditionUnknown
	}
	return operatorapply.OperatorCondition().
		WithType(name).WithStatus(status).WithReason(string(value.Reason)).WithMessage(value.Message)
}

func (o Object) apply(
	ctx context.Context, manager string, status *operatorapply.StaticPodOperatorStatusApplyConfiguration,
) error {
	fieldManager := factory.ControllerInstanceName(openshift.Operand, manager)
	return o.Client.ApplyStaticPodOperatorStatus(ctx, fieldManager, status)
}

// ReportGates writes the conditions that say whether the wanted configuration is refused, or is still being tested.
func (o Object) ReportGates(ctx context.Context, gates health.Gates) error {
	status := operatorapply.StaticPodOperatorStatus().WithObservedGeneration(gates.Generation).WithConditions(
		condition(conditions.ConfigurationDegraded, gates.Blocked),
		condition(conditions.ConfigurationProgressing, gates.Preparing))
	return o.apply(ctx, pipeline.Name, status)
}

// WriteFixes writes the condition that says whether the running schedulers have the failure-handling fixes.
func (o Object) WriteFixes(ctx context.Context, carried health.Condition) error {
	status := operatorapply.StaticPodOperatorStatus().WithConditions(condition(conditions.FixesCarried, carried))
	return o.apply(ctx, "Fixes", status)
}
