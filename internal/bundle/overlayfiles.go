package bundle

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// OverlayConfigFile is where an overlay's scheduler finds its configuration.
const OverlayConfigFile = check.ResourceDir + "/" + ConfigSubdir + "/" + ConfigKey

// ConfigSubdir holds the configuration in a revision's folder.
const ConfigSubdir = "configmaps/" + ConfigConfigMap

const noSettingsKey = "plain"

// NoSettings returns the Bundle that leaves a node's own manifest unchanged.
func NoSettings() Bundle {
	plain := Bundle{PodConfigMap: {noSettingsKey: "true"}}
	plain[PodConfigMap][HashKey] = plain.contentHash()
	return plain
}

// NoSettingsHash is the hash of the NoSettings Bundle.
var NoSettingsHash = NoSettings().Hash()

// HasNoSettings reports whether the Bundle is the NoSettings Bundle.
func (b Bundle) HasNoSettings() bool { return b[PodConfigMap][noSettingsKey] != "" }

// RenderOrNoSettings returns the Bundle to roll out: NoSettings if the inputs have no settings, and otherwise what
// Render returns.
func RenderOrNoSettings(in Inputs) (Bundle, finding.List) {
	if in.HasNoSettings() {
		return NoSettings(), nil
	}
	return Render(in)
}

// OfNodeFile returns a Bundle whose configuration is a node's own --config file. It is for rehearsals, never stored.
func OfNodeFile(layout *distribution.Layout, file []byte) (Bundle, error) {
	if err := yaml.Unmarshal(file, &settingsv1.Configuration{}); err != nil {
		return nil, fmt.Errorf("it is not a scheduler's configuration: %w", err)
	}
	b, _ := Render(Inputs{Layout: layout}) // With no settings, nothing can be refused.
	b[ConfigConfigMap][ConfigKey] = string(file)
	return b, nil
}

// WithPod returns a copy of the Bundle with the given pod, whose image and command count as a custom Program.
// The result is for rehearsals, and is never stored.
func (b Bundle) WithPod(pod *corev1.Pod, version string) Bundle {
	result := maps.Clone(b)
	result[PodConfigMap] = maps.Clone(b[PodConfigMap])
	maps.Copy(result[PodConfigMap], map[string]string{PodKey: PodText(pod), schedulerKey: version, customKey: "true"})
	return result
}

// Volumes returns the volumes of the Bundle's pod.
func (b Bundle) Volumes() []corev1.Volume {
	pod := b.pod()
	if pod == nil {
		return nil
	}
	return pod.Spec.Volumes
}

// RevisionData flattens an overlay's Bundle into the data of the one config map that stores its revision.
func (b Bundle) RevisionData() map[string]string {
	data := maps.Clone(b[PodConfigMap])
	maps.Copy(data, b[ConfigConfigMap])
	return data
}

// FromRevisionData undoes RevisionData. It returns nil if the data has no hash, or does not match its hash.
func FromRevisionData(data map[string]string) Bundle {
	b := Bundle{PodConfigMap: maps.Clone(data)}
	if config, hasConfig := data[ConfigKey]; hasConfig {
		delete(b[PodConfigMap], ConfigKey)
		b[ConfigConfigMap] = map[string]string{ConfigKey: config}
	}

	if b.Stock() || !b.Intact() {
		return nil
	}
	return b
}

// RevisionConfigMap is the name, without the revision number, of the config map that holds an overlay's revision.
const RevisionConfigMap = "revision"
