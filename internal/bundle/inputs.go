// Package bundle turns the administrator's settings into all that one revision holds. It does no I/O.
package bundle

import (
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Release is what the cluster version operator hands to the operator.
type Release struct {
	Image          string `json:"image"`
	OperatorImage  string `json:"operatorImage"`
	Version        string `json:"version"`
	OperandVersion string `json:"operandVersion"`
}

// HasScheduler reports whether the release brings the scheduler's image. Otherwise each node's own manifest names one.
func (r Release) HasScheduler() bool { return r.Image != "" }

// Inputs is all that a Bundle depends on.
type Inputs struct {
	Layout  *distribution.Layout
	Release Release
	Image   Image
	// SchedulerIsChosen is set when Image describes a scheduler that a user has named on the command line.
	SchedulerIsChosen bool

	// Parts has one Part for each object that holds settings. The method With keeps them sorted by Source.
	Parts []Part
	// Files is nil if the Secret of spec.filesSecret could not be read.
	Files *Files

	TLS          TLSProfile
	Gates        map[string]bool
	APIServerURL string
}

// TLSProfile is the cluster's TLS settings, in the form of OpenShift's observedConfig.servingInfo.
type TLSProfile struct {
	MinVersion string   `json:"minTLSVersion"`
	Ciphers    []string `json:"cipherSuites"`
}

// Spec merges the Parts into one Spec. If two Parts set the same setting, Render refuses the inputs.
func (in Inputs) Spec() settingsv1.Spec {
	object, _ := in.Object()
	spec := object.Spec
	for _, part := range in.Parts {
		if part.IsObject() {
			continue
		}
		spec.ForceRedeploymentReason = part.Spec.ForceRedeploymentReason + spec.ForceRedeploymentReason
		for _, setting := range SharedSettings {
			if part.Sets(setting) && !object.Sets(setting) {
				setting.copy(&spec, part.Spec)
			}
		}
	}
	return spec
}

// Part returns the Part of the object that source names.
func (in Inputs) Part(source string) (_ Part, exists bool) {
	i := slices.IndexFunc(in.Parts, func(part Part) bool { return part.Source == source })
	if i < 0 {
		return Part{}, false
	}
	return in.Parts[i], true
}

// Object returns the Part of the SchedulerSettings object, which is empty if the object does not exist.
func (in Inputs) Object() (_ Part, exists bool) {
	if object, exists := in.Part(settingsv1.Source); exists {
		return object, true
	}
	return ObjectPart(settingsv1.Spec{}), false
}

// With returns the inputs with the given Parts added. Each replaces any Part with the same Source.
func (in Inputs) With(parts ...Part) Inputs {
	for _, part := range parts {
		in = in.Without(part.Source)
		in.Parts = append(in.Parts, part)
	}
	slices.SortFunc(in.Parts, func(a, b Part) int { return strings.Compare(a.Source, b.Source) })
	return in
}

// Without returns the inputs as they would be if an object did not exist.
func (in Inputs) Without(source string) Inputs {
	in.Parts = slices.DeleteFunc(slices.Clone(in.Parts), func(part Part) bool { return part.Source == source })
	return in
}

// Unset returns the inputs with some settings cleared in every Part that can hold them. Those Parts lose their Faults.
func (in Inputs) Unset(settings ...Setting) Inputs {
	in.Parts = slices.Clone(in.Parts)
	for i := range in.Parts {
		part := &in.Parts[i]
		for _, setting := range settings {
			if _, canHoldIt := part.Fields[setting]; canHoldIt {
				setting.copy(&part.Spec, settingsv1.Spec{})
				part.Faults = nil
			}
		}
	}
	return in
}

// WithPreset returns the inputs with the given preset, in place of the one that any Part sets.
func (in Inputs) WithPreset(preset settingsv1.PresetName) Inputs {
	in = in.Unset(PresetSetting)
	object, _ := in.Object()
	object.Spec.Preset = preset
	return in.With(object)
}

// WithoutCustomSettings returns the inputs without the configuration, the binder and the flags.
// Any scheduler accepts the settings that remain.
func (in Inputs) WithoutCustomSettings() Inputs {
	in = in.Unset(ConfigSetting, ArgumentsSetting)
	if object, exists := in.Object(); exists {
		object.Spec.KeepRoomAfterBindingError = false
		in = in.With(object)
	}
	return in
}

// HasNoSettings reports whether the nodes are to run their own schedulers as they are.
func (in Inputs) HasNoSettings() bool { return len(in.Parts) == 0 && !in.Release.HasScheduler() }

// Policy returns the name of the Policy that an object still has, or "".
func (in Inputs) Policy() string {
	for _, part := range in.Parts {
		if part.Policy != "" {
			return part.Policy
		}
	}
	return ""
}

// WithoutPolicy returns the inputs as they would be if no object named a Policy.
func (in Inputs) WithoutPolicy() Inputs {
	in.Parts = slices.Clone(in.Parts)
	for i := range in.Parts {
		in.Parts[i].Policy = ""
	}
	return in
}

// IsManaged reports whether the operator may make changes, which it may unless a Part has IsUnmanaged set.
func (in Inputs) IsManaged() bool {
	return !slices.ContainsFunc(in.Parts, func(part Part) bool { return part.IsUnmanaged })
}

// Sets reports whether any Part sets the setting.
func (in Inputs) Sets(setting Setting) bool { return in.partFor(setting).Sets(setting) }

// PlaceOf returns the object and field in which a setting is set or, if it is unset, in which it would be set.
func (in Inputs) PlaceOf(setting Setting) Place { return in.partFor(setting).placeOf(setting) }

func (in Inputs) partFor(setting Setting) Part {
	object, hasObject := in.Object()
	if object.Sets(setting) {
		return object
	}
	for _, part := range in.Parts {
		_, canHoldIt := part.Fields[setting]
		if part.Sets(setting) || canHoldIt && !hasObject {
			return part
		}
	}
	return object
}

// Faults returns the Parts' own faults, and an error for each setting that is set both in SchedulerSettings and in
// another object. Neither takes precedence, since edits to the other would then silently do nothing.
func (in Inputs) Faults() (faults finding.List) {
	object, _ := in.Object()
	for _, part := range in.Parts {
		faults = append(faults, part.Faults.Capped().From(part.Source)...)
		for _, setting := range SharedSettings {
			if !part.IsObject() && part.Sets(setting) && object.Sets(setting) {
				twice := finding.Errorf("", "is also set in %s; remove it from one of the two", part.placeOf(setting))
				faults = append(faults, object.locate(setting, finding.List{twice})...)
			}
		}
	}
	return faults
}
