package health

import (
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func (r reporter) upgradeable(isBlocked bool) Condition {
	var spec settingsv1.Spec
	if r.Object != nil {
		spec = r.Object.Spec
	}

	object := r.Layout.Sources.Operator
	withFlagsIn := func(place string) Condition {
		message := "The next minor version may not know the flags in " + place + ". Remove them before updating."
		return Condition{false, rollout.UnsupportedConfigOverridesSet, message}
	}

	switch {
	case !r.Managed:
		message := "An update cannot be rolled out until spec.managementState of " + object + " is Managed."
		return Condition{false, rollout.Unmanaged, message}
	case r.State.IsSuspended:
		return Condition{false, rollout.Suspended, SuspensionMessage(r.Layout.Client)}
	case isBlocked:
		return Condition{false, r.Gates.Blocked.Reason, r.Gates.Blocked.Message}
	case spec.Image != "" || r.LatestBundle.Program().IsCustom():
		message := "An update would leave the scheduler in spec.image of " + settingsv1.Source +
			" behind. Remove that field, and let the release's scheduler roll out, before updating."
		return Condition{false, rollout.CustomImageSet, message}
	case r.OverridesSet:
		return withFlagsIn("spec.unsupportedConfigOverrides of " + object)
	case len(spec.Arguments) > 0:
		return withFlagsIn("spec.arguments of " + settingsv1.Source)
	}
	return Condition{true, rollout.AsExpected, "Nothing blocks an update."}
}
