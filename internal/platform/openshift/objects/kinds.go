package objects

import (
	"cmp"
	"encoding/json"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// Format returns the format of users' files on OpenShift, which adds the kinds Scheduler and KubeScheduler.
func Format() settings.Format {
	return settings.Format{Layout: openshift.Layout(), Kinds: []settings.Kind{
		{
			Name:           "Scheduler",
			Resource:       configv1.GroupVersion.WithResource("schedulers"),
			Source:         openshift.SchedulerSource,
			SettingsFields: []string{"profile", "policy"},
			Decode:         decodeScheduler,
			SpecFor:        schedulerSpecFor,
		},
		{
			Name:           "KubeScheduler",
			Resource:       operatorv1.GroupVersion.WithResource("kubeschedulers"),
			Source:         openshift.OperatorSource,
			SettingsFields: []string{"logLevel", "unsupportedConfigOverrides"},
			Decode:         decodeOperator,
			SpecFor:        operatorSpecFor,
		},
	}}
}

func decodeScheduler(node *yaml.Node) (settings.Decoded, finding.List) {
	object := &configv1.Scheduler{}
	lines, findings := yamldoc.Decode(node, object, yamldoc.Options{})
	partOver := func(bundle.Part) bundle.Part { return openshift.SchedulerPart(object.Spec) }
	return settings.Decoded{Object: object, Lines: lines, PartOver: partOver}, findings
}

func decodeOperator(node *yaml.Node) (settings.Decoded, finding.List) {
	object := &operatorv1.KubeScheduler{}
	lines, findings := yamldoc.Decode(node, object, yamldoc.Options{})

	spec := object.Spec.StaticPodOperatorSpec
	levels := []operatorv1.LogLevel{operatorv1.Normal, operatorv1.Debug, operatorv1.Trace, operatorv1.TraceAll}
	states := []operatorv1.ManagementState{operatorv1.Managed, operatorv1.Force, operatorv1.Unmanaged}
	findings = slices.Concat(findings,
		oneOf("spec.logLevel", spec.LogLevel, levels...),
		oneOf("spec.operatorLogLevel", spec.OperatorLogLevel, levels...),
		oneOf("spec.managementState", spec.ManagementState, states...))

	// forceRedeploymentReason and managementState keep their values on the cluster, unless the file sets them.
	partOver := func(current bundle.Part) bundle.Part {
		part := openshift.OperatorPart(spec)
		part.Spec.ForceRedeploymentReason = cmp.Or(spec.ForceRedeploymentReason, current.Spec.ForceRedeploymentReason)
		if spec.ManagementState == "" {
			part.IsUnmanaged = current.IsUnmanaged
		}
		return part
	}
	return settings.Decoded{
		Object: object, Lines: lines, PartOver: partOver, OperatorsFields: []string{"observedConfig"},
	}, findings
}

func oneOf[T ~string](field string, value T, allowed ...T) finding.List {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return finding.List{finding.Errorf(field, "must be one of %v, but is %q", allowed, value)}
}

func schedulerSpecFor(then history.Written) map[string]json.RawMessage {
	spec := map[string]json.RawMessage{}
	if then.Preset != "" {
		spec["profile"], _ = json.Marshal(then.Preset) // A string always marshals.
	}
	return spec
}

func operatorSpecFor(then history.Written) map[string]json.RawMessage {
	spec := map[string]json.RawMessage{}
	if then.LogLevel != "" {
		spec["logLevel"], _ = json.Marshal(then.LogLevel) // A string always marshals.
	}
	if then.Overrides != nil {
		spec["unsupportedConfigOverrides"] = then.Overrides
	}
	return spec
}
