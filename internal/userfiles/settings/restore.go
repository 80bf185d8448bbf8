package settings

import (
	"cmp"
	"strings"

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

func singleton[Spec any](apiVersion, kind string, spec Spec) string {
	return textOf(document[*Spec]{apiVersion, kind, map[string]string{"name": "cluster"}, &spec, nil})
}

func emptyObject() string {
	return singleton(settingsv1.APIVersion, settingsv1.Kind, struct{}{})
}

func textOf[Spec any](object document[Spec]) string {
	text, _ := yamldoc.Marshal(object) // Strings and decoded JSON always marshal.
	return string(text)
}

// RestoreFile returns a file that restores earlier settings when it is applied to the cluster in its current state.
// An object that has gained settings since then is included empty, so that applying the file clears them.
func (f Format) RestoreFile(then history.Written, now bundle.Inputs) string {
	if len(f.Kinds) == 0 && !f.Layout.HasUserConfig() {
		return cmp.Or(then.Object, "# There was no SchedulerSettings object. `undo --to-revision` deletes it again.\n")
	}

	var documents []string
	if _, hasObject := now.Object(); hasObject || then.Object != "" {
		documents = append(documents, cmp.Or(then.Object, emptyObject()))
	}
	for _, kind := range f.Kinds {
		current, _ := now.Part(kind.Source)
		if spec := kind.SpecFor(then); len(spec) > 0 || !current.IsEmpty() {
			documents = append(documents, singleton(kind.Resource.GroupVersion().String(), kind.Name, spec))
		}
	}

	config := cmp.Or(then.Config, schedconfig.Empty)
	if documents == nil {
		return config
	}
	if _, hasConfigMap := now.Part(f.Layout.Sources.Config); hasConfigMap || then.Config != "" {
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
