package bundle

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Setting is a field of the Spec that a platform's own objects can set too.
type Setting string

// These are the fields' names in the Spec.
const (
	PresetSetting    Setting = "preset"
	ConfigSetting    Setting = "configuration"
	ArgumentsSetting Setting = "arguments"
	LogLevelSetting  Setting = "logLevel"
)

// SharedSettings lists every Setting.
var SharedSettings = []Setting{PresetSetting, ConfigSetting, ArgumentsSetting, LogLevelSetting}

// Part is the settings that one object holds.
type Part struct {
	// Source names the object in messages.
	Source string
	Spec   settingsv1.Spec
	// Fields has the object's own path for each Setting that it can hold. The empty path is the whole object.
	Fields map[Setting]string
	// Faults are the errors that kept some of the object from being read into Spec. Any of them refuses the settings.
	Faults finding.List

	// Text is a configuration file as it was written, and Lines has the line of each of its fields.
	Text  string
	Lines yamldoc.Lines `json:"-"`
	// Policy is the name of a scheduler Policy, which Kubernetes 1.23 removed.
	Policy string
	// IsUnmanaged says that the object tells the operator to change nothing.
	IsUnmanaged bool
}

// ObjectPart returns the Part of a SchedulerSettings object.
func ObjectPart(spec settingsv1.Spec) Part {
	part := Part{Source: settingsv1.Source, Spec: spec, Fields: map[Setting]string{}}
	for _, setting := range SharedSettings {
		part.Fields[setting] = "spec." + string(setting)
	}
	return part
}

// ConfigMapPart returns the Part of a config map that holds a configuration file.
func ConfigMapPart(source string, configMap *corev1.ConfigMap) Part {
	raw, faults := FileIn(configMap, ConfigKey)
	if faults != nil {
		return Part{Source: source, Fields: map[Setting]string{ConfigSetting: ""}, Faults: faults}
	}
	return FilePart(source, raw)
}

// FilePart returns the Part of a configuration file. A file with only apiVersion and kind sets nothing.
func FilePart(source string, raw []byte) Part {
	config, lines, faults := schedconfig.Parse(raw)
	text, _ := yamldoc.Text(raw) // Parse has reported an invalid encoding.
	part := Part{
		Source: source,
		Fields: map[Setting]string{ConfigSetting: ""},
		Faults: faults,
		Text:   string(text),
		Lines:  lines,
	}

	headerOnly := settingsv1.Configuration{APIVersion: config.APIVersion, Kind: config.Kind}
	if !reflect.DeepEqual(config, headerOnly) {
		part.Spec.Configuration = &config
	}
	return part
}

// FileIn returns the file under one key of a config map.
// It also looks in binaryData, where `kubectl create configmap` puts a UTF-16 file.
func FileIn(configMap *corev1.ConfigMap, key string) ([]byte, finding.List) {
	if text, ok := configMap.Data[key]; ok {
		return []byte(text), nil
	}
	if raw, ok := configMap.BinaryData[key]; ok {
		return raw, nil
	}

	keys := slices.Concat(slices.Sorted(maps.Keys(configMap.Data)), slices.Sorted(maps.Keys(configMap.BinaryData)))
	missing := finding.Errorf("data", "has no key %s (its keys are %q); store the file under that name", key, keys)
	return nil, finding.List{missing}
}

// ConfigMapOf returns a config map that holds a configuration's text under ConfigKey.
func ConfigMapOf(text string) *corev1.ConfigMap {
	return &corev1.ConfigMap{Data: map[string]string{ConfigKey: text}}
}

// IsObject reports whether the Part is that of the SchedulerSettings object.
func (p Part) IsObject() bool { return p.Source == settingsv1.Source }

// Sets reports whether the Part gives the setting a value.
func (p Part) Sets(setting Setting) bool {
	var only settingsv1.Spec
	setting.copy(&only, p.Spec)
	return only.Preset != "" || only.Configuration != nil || len(only.Arguments) > 0 || only.LogLevel != ""
}

// IsEmpty reports whether the object holds no Setting, not even one that is refused.
func (p Part) IsEmpty() bool {
	return !slices.ContainsFunc(SharedSettings, p.Sets) && p.Faults == nil && p.Policy == ""
}

func (s Setting) copy(to *settingsv1.Spec, from settingsv1.Spec) {
	switch s {
	case PresetSetting:
		to.Preset = from.Preset
	case ConfigSetting:
		to.Configuration = from.Configuration
	case ArgumentsSetting:
		to.Arguments = from.Arguments
	case LogLevelSetting:
		to.LogLevel = from.LogLevel
	}
}

// Place is a field of an object, or a whole object if Field is empty.
type Place struct{ Source, Field string }

func (p Place) String() string {
	if p.Field == "" {
		return "the " + p.Source
	}
	return p.Field + " of " + p.Source
}

func (p Part) placeOf(setting Setting) Place { return Place{p.Source, p.Fields[setting]} }

// locate takes findings whose fields are relative to a setting, and points them at the Part's object.
func (p Part) locate(setting Setting, findings finding.List) finding.List {
	located := p.Lines.Locate(findings).From(p.Source)
	for i := range located {
		path := slices.DeleteFunc([]string{p.Fields[setting], located[i].Field}, func(s string) bool { return s == "" })
		located[i].Field = strings.Join(path, ".")
	}
	return located
}
