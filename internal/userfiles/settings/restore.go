package settings

import (
	"cmp"
	"encoding/json"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// document is an object with nothing but settings in it.
type document[Spec any] struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   map[string]string `json:"metadata"`
	Spec       Spec              `json:"spec,omitzero"`
	Data       map[string]string `json:"data,omitempty"`
}

type schedulerSpec struct {
	Profile settingsv1.PresetName `json:"profile,omitempty"`
}

type operatorSpec struct {
	LogLevel  bundle.LogLevel `json:"logLevel,omitempty"`
	Overrides json.RawMessage `json:"unsupportedConfigOverrides,omitempty"`
}

func singleton[Spec any](apiVersion, kind string, spec Spec) string {
	return textOf(document[*Spec]{apiVersion, kind, map[string]string{"name": "cluster"}, &spec, nil})
}

func emptyObject() string {
	return singleton(settingsv1.APIVersion, settingsv1.Kind, struct{}{})
}

func textOf[Spec any](object document[Spec]) string {
	text, _ := yamldoc.Marshal(object) // It holds only text, and what was read from JSON.
	return string(text)
}

// FileFor returns a file that brings earlier settings back when it is applied to a cluster as it is now.
// So an object that has settings now and had none then is in it too, empty.
func FileFor(then history.Written, now bundle.Inputs, policy string) string {
	if now.Layout.Overlays {
		return cmp.Or(then.Object, "# There was no SchedulerSettings object. `undo --to-revision` deletes it again.\n")
	}

	var documents []string
	if then.Object != "" || now.Settings != nil {
		documents = append(documents, cmp.Or(then.Object, emptyObject()))
	}
	if then.Preset != "" || now.PlatformSets(bundle.PresetSetting) || policy != "" {
		spec := schedulerSpec{then.Preset}
		documents = append(documents, singleton(configv1.GroupVersion.String(), "Scheduler", spec))
	}

	hadOperatorSettings := then.LogLevel != "" || then.Overrides != nil
	if hadOperatorSettings || now.PlatformSets(bundle.LogLevelSetting) || now.PlatformSets(bundle.ArgumentsSetting) {
		spec := operatorSpec{then.LogLevel, then.Overrides}
		documents = append(documents, singleton(operatorv1.GroupVersion.String(), "KubeScheduler", spec))
	}

	config := cmp.Or(then.Config, schedconfig.Empty)
	if documents == nil {
		return config
	}
	if then.Config != "" || now.Config != nil {
		name := now.Layout.UserConfig
		documents = append(documents, textOf(document[*struct{}]{
			APIVersion: "v1",
			Kind:       "ConfigMap",
			Metadata:   map[string]string{"name": name.Name, "namespace": name.Namespace},
			Data:       map[string]string{bundle.ConfigKey: config},
		}))
	}

	for i := range documents {
		documents[i] = strings.TrimSuffix(documents[i], "\n") + "\n"
	}
	return strings.Join(documents, "---\n")
}
