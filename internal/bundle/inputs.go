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
	// SchedulerIsChosen is set when Image is a program that a user has named on the command line.
	SchedulerIsChosen bool

	// Parts are the settings, by the objects that hold them. With keeps them sorted by their Source.
	Parts []Part
	// Files is nil where the Secret of spec.filesSecret cannot be seen.
	Files *Files

	TLS          TLSProfile
	Gates        map[string]bool
	APIServerURL string
}

// TLSProfile is observedConfig.servingInfo.
type TLSProfile struct {
	MinVersion string   `json:"minTLSVersion"`
	Ciphers    []string `json:"cipherSuites"`
}

// Spec joins the Parts. Render refuses a setting that two of them make.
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

// Part returns that of one object.
func (in Inputs) Part(source string) (_ Part, exists bool) {
	i := slices.IndexFunc(in.Parts, func(part Part) bool { return part.Source == source })
	if i < 0 {
		return Part{}, false
	}
	return in.Parts[i], true
}

// Object returns the Part of the SchedulerSettings object, or an empty one for it.
func (in Inputs) Object() (_ Part, exists bool) {
	if object, exists := in.Part(settingsv1.Source); exists {
		return object, true
	}
	return ObjectPart(settingsv1.Spec{}), false
}

// With returns the inputs with some Parts in place of any that are of the same objects.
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

// Unset returns the inputs with some settings taken out of whichever objects can hold them.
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

// WithPreset returns the inputs with another preset, wherever theirs was set.
func (in Inputs) WithPreset(preset settingsv1.PresetName) Inputs {
	in = in.Unset(PresetSetting)
	object, _ := in.Object()
	object.Spec.Preset = preset
	return in.With(object)
}

// WithoutCustomSettings leaves out the configuration, the binder and the flags. Any scheduler takes the rest.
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

// WithoutPolicy returns the inputs as they are once that Policy has been cleared.
func (in Inputs) WithoutPolicy() Inputs {
	in.Parts = slices.Clone(in.Parts)
	for i := range in.Parts {
		in.Parts[i].Policy = ""
	}
	return in
}

// IsManaged reports whether no object tells the operator to change nothing.
func (in Inputs) IsManaged() bool {
	return !slices.ContainsFunc(in.Parts, func(part Part) bool { return part.IsUnmanaged })
}

// Sets reports whether a setting is made anywhere.
func (in Inputs) Sets(setting Setting) bool { return in.partFor(setting).Sets(setting) }

// PlaceOf says where a setting is made, or else where it would be.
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

// Faults are those of the Parts, and the settings that are made twice.
// If either of two places won, edits to the other would do nothing.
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
