package bundle

import (
	"cmp"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Choices is all that an administrator has set, wherever it was set. It has the field names of SchedulerSettings.
type Choices struct {
	Preset        settingsv1.PresetName    `json:"preset,omitempty"`
	Configuration settingsv1.Configuration `json:"configuration"`
	Arguments     check.Flags              `json:"arguments,omitempty"`
	LogLevel      LogLevel                 `json:"logLevel,omitempty"`
	Image         string                   `json:"image,omitempty"`
	Command       []string                 `json:"command,omitempty"`
	FilesSecret   string                   `json:"filesSecret,omitempty"`

	KeepRoomAfterBindingError bool `json:"keepRoomAfterBindingError,omitempty"`
	ReplaceNodeConfiguration  bool `json:"replaceNodeConfiguration,omitempty"`
}

// Choices leaves out what cannot be read.
func (in Inputs) Choices() Choices {
	in = in.Flat()
	choices := Choices{Preset: in.Preset, FilesSecret: in.FilesSecret()}
	choices.Arguments, _ = check.Overrides(in.Overrides)
	if in.PlatformSets(LogLevelSetting) {
		choices.LogLevel = in.LogLevel
	}
	if in.Settings != nil {
		choices.Image = in.Settings.Image
		choices.Command = in.Settings.Command
		choices.KeepRoomAfterBindingError = in.Settings.KeepRoomAfterBindingError
		choices.ReplaceNodeConfiguration = in.Settings.ReplaceNodeConfiguration
	}

	// Neither of these is a choice: the format is fixed, and the default profile is always there.
	config, _ := in.parseConfig()
	config.APIVersion = ""
	config.Kind = ""
	if !slices.Contains(config.ProfileNames(), schedconfig.DefaultProfile) {
		added := settingsv1.Profile{SchedulerName: schedconfig.DefaultProfile}
		config.Profiles = slices.Insert(config.Profiles, 0, added)
	}
	choices.Configuration = config
	return choices
}

// Equal takes no preset for the default one.
func (c Choices) Equal(other Choices) bool {
	c.Preset = cmp.Or(c.Preset, settingsv1.LowNodeUtilization)
	other.Preset = cmp.Or(other.Preset, settingsv1.LowNodeUtilization)
	return len(change.Between(c, other)) == 0
}
