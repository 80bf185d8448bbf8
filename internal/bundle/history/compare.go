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

// ComparedSettings is a Spec in a form in which the same settings are equal, however and wherever they were written.
type ComparedSettings struct {
	settingsv1.Spec
	// FilesSecret takes the place of the Spec's field. Records of format 1 have the name alone.
	FilesSecret string `json:"filesSecret,omitempty"`

	// Only a Record has these two.
	Files   string `json:"filesSecret content,omitempty"`
	Release string `json:"release"`
}

// SettingsOf leaves out what cannot be read.
func SettingsOf(in bundle.Inputs) ComparedSettings {
	spec := in.Spec()

	flags, _ := check.Arguments(spec.Arguments)
	spec.Arguments = map[string]apiextensionsv1.JSON{}
	for name, values := range flags {
		list, _ := json.Marshal(values) // They are text.
		spec.Arguments[name] = apiextensionsv1.JSON{Raw: list}
	}

	// The format is fixed, and the default profile is always there, so neither makes a difference.
	config, _ := schedconfig.Complete(ptr.Deref(spec.Configuration, settingsv1.Configuration{}))
	config.APIVersion = ""
	config.Kind = ""
	if !slices.Contains(config.ProfileNames(), schedconfig.DefaultProfile) {
		config.Profiles = append([]settingsv1.Profile{{SchedulerName: schedconfig.DefaultProfile}}, config.Profiles...)
	}
	spec.Configuration = &config

	return ComparedSettings{Spec: spec, FilesSecret: spec.FilesSecret.Name}
}

// ChangesTo lists what an administrator has chosen differently. A forced redeployment is no such choice.
func (s ComparedSettings) ChangesTo(later ComparedSettings) change.List {
	return change.Between(s.choices(), later.choices())
}

// HasSameChoices takes no preset for the default one.
func (s ComparedSettings) HasSameChoices(other ComparedSettings) bool {
	s.Preset = cmp.Or(s.Preset, settingsv1.LowNodeUtilization)
	other.Preset = cmp.Or(other.Preset, settingsv1.LowNodeUtilization)
	return len(s.ChangesTo(other)) == 0
}

func (s ComparedSettings) choices() ComparedSettings {
	s.ForceRedeploymentReason = ""
	return ComparedSettings{Spec: s.Spec, FilesSecret: s.FilesSecret}
}
