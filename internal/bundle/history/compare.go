package history

import (
	"cmp"
	"encoding/json"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// ComparedSettings is a normalized Spec: the same settings compare equal, however and wherever they were written.
type ComparedSettings struct {
	settingsv1.Spec
	// FilesSecret shadows the Spec's field, because format 1 of a Record stores the Secret's name as a plain string.
	FilesSecret string `json:"filesSecret,omitempty"`

	// Files and Release are set only in a Record.
	Files   string `json:"filesSecret content,omitempty"`
	Release string `json:"release"`
}

// SettingsOf returns the inputs' settings in normalized form. Settings that cannot be parsed are left out.
func SettingsOf(in bundle.Inputs) ComparedSettings {
	spec := in.Spec()
	spec.Suspend = nil // It says when settings are rolled out, and is not one of them.

	flags, _ := check.Arguments(spec.Arguments)
	spec.Arguments = map[string]apiextensionsv1.JSON{}
	for name, values := range flags {
		list, _ := json.Marshal(values) // Strings always marshal.
		spec.Arguments[name] = apiextensionsv1.JSON{Raw: list}
	}

	// apiVersion and kind are fixed, and the default profile always exists, so writing them out is not a change.
	config, _ := schedconfig.Complete(ptr.Deref(spec.Configuration, settingsv1.Configuration{}))
	config.APIVersion = ""
	config.Kind = ""
	if !slices.Contains(config.ProfileNames(), schedconfig.DefaultProfile) {
		config.Profiles = append([]settingsv1.Profile{{SchedulerName: schedconfig.DefaultProfile}}, config.Profiles...)
	}
	spec.Configuration = &config

	return ComparedSettings{Spec: spec, FilesSecret: spec.FilesSecret.Name}
}

// ChangesTo lists the settings that differ in later. It ignores Files, Release and forceRedeploymentReason.
func (s ComparedSettings) ChangesTo(later ComparedSettings) change.List {
	return change.Between(s.choices(), later.choices())
}

// HasSameChoices reports whether ChangesTo finds nothing, with an empty preset counted as the default one.
func (s ComparedSettings) HasSameChoices(other ComparedSettings) bool {
	s.Preset = cmp.Or(s.Preset, settingsv1.LowNodeUtilization)
	other.Preset = cmp.Or(other.Preset, settingsv1.LowNodeUtilization)
	return len(s.ChangesTo(other)) == 0
}

func (s ComparedSettings) choices() ComparedSettings {
	s.ForceRedeploymentReason = ""
	return ComparedSettings{Spec: s.Spec, FilesSecret: s.FilesSecret}
}
