package bundle

import (
	"encoding/json"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Setting is a field of SchedulerSettings' spec that a platform's own objects can set too.
type Setting string

// The settings that have two places.
const (
	PresetSetting    Setting = "preset"
	ConfigSetting    Setting = "configuration"
	ArgumentsSetting Setting = "arguments"
	LogLevelSetting  Setting = "logLevel"
)

// Place is a field of an object, or a whole object if Field is empty.
type Place struct{ Source, Field string }

func (p Place) String() string {
	if p.Field == "" {
		return "the " + p.Source
	}
	return p.Field + " of " + p.Source
}

func (s Setting) inObject() Place { return Place{settingsv1.Source, "spec." + string(s)} }

func (in Inputs) onPlatform(setting Setting) Place {
	sources := in.Layout.Sources
	return map[Setting]Place{
		PresetSetting:    {sources.Preset, "spec.profile"},
		ConfigSetting:    {Source: sources.Config},
		ArgumentsSetting: {sources.Operator, check.ArgumentsField},
		LogLevelSetting:  {sources.Operator, "spec.logLevel"},
	}[setting]
}

// TwoPlaced lists every Setting.
var TwoPlaced = []Setting{PresetSetting, ConfigSetting, ArgumentsSetting, LogLevelSetting}

// ObjectSets reports whether SchedulerSettings makes a setting.
func (in Inputs) ObjectSets(setting Setting) bool {
	spec := in.Settings
	return spec != nil && map[Setting]bool{
		PresetSetting:    spec.Preset != "",
		ConfigSetting:    spec.Configuration != nil,
		ArgumentsSetting: len(spec.Arguments) > 0,
		LogLevelSetting:  spec.LogLevel != "",
	}[setting]
}

// PlatformSets reports whether the platform's own objects make a setting.
func (in Inputs) PlatformSets(setting Setting) bool {
	switch setting {
	case PresetSetting:
		return in.Preset != ""
	case ConfigSetting:
		config, faults := in.parseConfig()
		config.APIVersion = ""
		config.Kind = ""
		return faults != nil || !reflect.ValueOf(config).IsZero()
	case ArgumentsSetting:
		flags, faults := check.Overrides(in.Overrides)
		return len(flags) > 0 || faults != nil
	default:
		return in.LogLevel != "" && in.LogLevel != "Normal" // The API server fills that in.
	}
}

// Sets reports whether a setting is made anywhere.
func (in Inputs) Sets(setting Setting) bool {
	return in.ObjectSets(setting) || in.PlatformSets(setting)
}

// SetsIn reports whether one object makes a setting.
func (in Inputs) SetsIn(source string, setting Setting) bool {
	if source == settingsv1.Source {
		return in.ObjectSets(setting)
	}
	return source == in.onPlatform(setting).Source && in.PlatformSets(setting)
}

// PlaceOf says where a setting is made.
func (in Inputs) PlaceOf(setting Setting) Place {
	isLeftToObject := in.Settings != nil && !in.PlatformSets(setting)
	if in.ObjectSets(setting) || isLeftToObject {
		return setting.inObject()
	}
	return in.onPlatform(setting)
}

// ParsedConfig reads the configuration from wherever it is set. It is empty if there is none.
func (in Inputs) ParsedConfig() (settingsv1.Configuration, finding.List) {
	config, faults := in.Flat().parseConfig()
	return config, append(in.relocate(faults.From(in.Layout.Sources.Config)), in.conflictsOver(ConfigSetting)...)
}

func (in Inputs) parseConfig() (settingsv1.Configuration, finding.List) {
	if in.Config == nil {
		return settingsv1.Configuration{}, nil
	}

	raw, faults := FileIn(in.Config, ConfigKey)
	if faults != nil {
		return settingsv1.Configuration{}, faults
	}
	config, _, faults := schedconfig.Parse(raw)
	return config, faults
}

// conflictsOver refuses a setting that is made twice. If either place won, edits to the other would do nothing.
func (in Inputs) conflictsOver(settings ...Setting) finding.List {
	var findings finding.List
	for _, setting := range settings {
		if in.ObjectSets(setting) && in.PlatformSets(setting) {
			findings = append(findings, finding.Errorf(setting.inObject().Field,
				"is also set in %s; remove it from one of the two", in.onPlatform(setting)))
		}
	}
	return findings.From(settingsv1.Source)
}

// Flat returns the inputs with each Setting of the object moved to the platform's field for it.
func (in Inputs) Flat() Inputs {
	if in.Settings == nil {
		return in
	}

	spec := *in.Settings
	if in.ObjectSets(PresetSetting) {
		in.Preset = spec.Preset
	}
	if in.ObjectSets(LogLevelSetting) {
		in.LogLevel = LogLevel(spec.LogLevel)
	}
	if in.ObjectSets(ArgumentsSetting) {
		// These were read from JSON.
		in.Overrides, _ = json.Marshal(map[string]map[string]apiextensionsv1.JSON{"arguments": spec.Arguments})
	}
	if in.ObjectSets(ConfigSetting) {
		in.Config = ConfigMapOf(string(fileOf(*spec.Configuration)))
	}

	in.ForceRedeploymentReason += spec.ForceRedeploymentReason

	spec.ForceRedeploymentReason = ""
	spec.Preset = ""
	spec.LogLevel = ""
	spec.Arguments = nil
	spec.Configuration = nil
	in.Settings = &spec
	return in
}

// fileOf fills in what SchedulerSettings may leave out.
func fileOf(config settingsv1.Configuration) []byte {
	if config.APIVersion == "" {
		config.APIVersion = schedconfig.APIVersion
	}
	if config.Kind == "" {
		config.Kind = schedconfig.Kind
	}

	text, _ := yamldoc.Marshal(config) // It was read from JSON.
	return text
}

// ConfigMapOf wraps a configuration's text.
func ConfigMapOf(text string) *corev1.ConfigMap {
	return &corev1.ConfigMap{Data: map[string]string{ConfigKey: text}}
}

// relocate points the findings about Flat inputs at the object's fields that they came from.
func (in Inputs) relocate(findings finding.List) finding.List {
	for _, setting := range TwoPlaced {
		if !in.ObjectSets(setting) {
			continue
		}

		from := in.onPlatform(setting)
		to := setting.inObject()
		for i, f := range findings {
			rest, isInside := strings.CutPrefix(f.Field, from.Field)
			if f.Source == from.Source && isInside {
				field := strings.TrimSuffix(to.Field+"."+strings.TrimPrefix(rest, "."), ".")
				findings[i].Source = to.Source
				findings[i].Field = field
				findings[i].Line = 0
			}
		}
	}
	return findings
}
