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

// NoSettings is the Bundle that lays nothing over a node's own manifest.
func NoSettings() Bundle {
	plain := Bundle{PodConfigMap: {noSettingsKey: "true"}}
	plain[PodConfigMap][HashKey] = plain.contentHash()
	return plain
}

// NoSettingsHash is its hash.
var NoSettingsHash = NoSettings().Hash()

// HasNoSettings reports whether the Bundle is that one.
func (b Bundle) HasNoSettings() bool { return b[PodConfigMap][noSettingsKey] != "" }

// Wanted is Render, except that an overlay needs a SchedulerSettings object.
func Wanted(in Inputs) (Bundle, finding.List) {
	if in.HasNoSettings() {
		return NoSettings(), nil
	}
	return Render(in)
}

// OfNodeFile stands in for a scheduler that reads a file on its node. It is for trials, and never stored.
func OfNodeFile(layout *distribution.Layout, file []byte) (Bundle, error) {
	if err := yaml.Unmarshal(file, &settingsv1.Configuration{}); err != nil {
		return nil, fmt.Errorf("it is not a scheduler's configuration: %w", err)
	}
	b, _ := Render(Inputs{Layout: layout}) // With no settings, nothing can be refused.
	b[ConfigConfigMap][ConfigKey] = string(file)
	return b, nil
}

// WithPod returns the Bundle with a pod that names its own image and command. It is for trials, and never stored.
func (b Bundle) WithPod(pod *corev1.Pod, version string) Bundle {
	result := maps.Clone(b)
	result[PodConfigMap] = maps.Clone(b[PodConfigMap])
	maps.Copy(result[PodConfigMap], map[string]string{PodKey: PodText(pod), schedulerKey: version, customKey: "true"})
	return result
}

// Volumes returns those of the Bundle's pod.
func (b Bundle) Volumes() []corev1.Volume {
	pod := b.pod()
	if pod == nil {
		return nil
	}
	return pod.Spec.Volumes
}

// RevisionData returns an overlay's files by their keys alone, which is how a revision stores them.
func (b Bundle) RevisionData() map[string]string {
	data := maps.Clone(b[PodConfigMap])
	maps.Copy(data, b[ConfigConfigMap])
	return data
}

// FromRevisionData undoes RevisionData. It returns nil for what is not a whole Bundle.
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

// RevisionConfigMap is the name, before its number, of the one config map that holds an overlay's revision.
const RevisionConfigMap = "revision"
