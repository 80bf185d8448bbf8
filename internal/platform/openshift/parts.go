package openshift

import (
	"encoding/json"
	"maps"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/operator/management"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// This file reads the settings in OpenShift's own objects into Specs.

const (
	overridesField   = "spec.unsupportedConfigOverrides"
	maxOverridesSize = 32 << 10
	// maxForceReason limits forceRedeploymentReason, so that the Bundles in the operator's state fit one config map.
	maxForceReason = 4 << 10
)

// SchedulerPart returns the settings in the Scheduler object as a Part.
func SchedulerPart(spec configv1.SchedulerSpec) bundle.Part {
	return bundle.Part{
		Source: SchedulerSource,
		Spec:   settingsv1.Spec{Preset: settingsv1.PresetName(spec.Profile)},
		Fields: map[bundle.Setting]string{bundle.PresetSetting: "spec.profile"},
		Policy: spec.Policy.Name,
	}
}

// OperatorPart returns the settings in the KubeScheduler object as a Part.
func OperatorPart(spec operatorv1.StaticPodOperatorSpec) bundle.Part {
	part := bundle.Part{
		Source: OperatorSource,
		Spec:   settingsv1.Spec{ForceRedeploymentReason: spec.ForceRedeploymentReason},
		Fields: map[bundle.Setting]string{
			bundle.ArgumentsSetting: overridesField + ".arguments",
			bundle.LogLevelSetting:  "spec.logLevel",
		},
		IsUnmanaged: !management.IsOperatorManaged(spec.ManagementState),
	}
	// The API server defaults logLevel to Normal, so treat Normal as not set.
	if spec.LogLevel != operatorv1.Normal {
		part.Spec.LogLevel = string(spec.LogLevel)
	}

	part.Spec.Arguments, part.Faults = argumentsIn(spec.UnsupportedConfigOverrides.Raw)
	if size := len(spec.ForceRedeploymentReason); size > maxForceReason {
		part.Faults = append(part.Faults, finding.Errorf("spec.forceRedeploymentReason",
			"has %d bytes and the limit is 4 KiB; use a short text, such as the date", size))
	}
	return part
}

// argumentsIn returns the flags in unsupportedConfigOverrides, and a finding for any key other than arguments.
func argumentsIn(overrides []byte) (arguments map[string]apiextensionsv1.JSON, faults finding.List) {
	if len(overrides) == 0 {
		return nil, nil
	}
	if len(overrides) > maxOverridesSize {
		return nil, finding.List{finding.Errorf(overridesField, "has %d bytes and the limit is 32 KiB", len(overrides))}
	}

	var top map[string]json.RawMessage
	if json.Unmarshal(overrides, &top) != nil {
		return nil, finding.List{finding.Errorf(overridesField, "must be a mapping with the one key arguments")}
	}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		field := overridesField + "." + key
		if key != "arguments" {
			faults = append(faults, finding.Errorf(field,
				"unknown field%s; flags go under arguments, and configuration in the %s",
				finding.Suggest(key, []string{"arguments"}), ConfigSource))
		} else if json.Unmarshal(top[key], &arguments) != nil {
			faults = append(faults, finding.Errorf(field, "must map each flag's name to a string or a list of strings"))
		}
	}
	return arguments, faults
}
