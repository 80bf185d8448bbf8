package migrate

import (
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/wrapper"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// policyLocation is the file or config map from which a v1alpha1 configuration loads a Policy.
type policyLocation struct {
	File *struct {
		Path string `json:"path"`
	} `json:"file"`
	ConfigMap *struct {
		Namespace string `json:"namespace"`
		Name      string `json:"name"`
	} `json:"configMap"`
}

func (l policyLocation) String() string {
	switch {
	case l.File != nil:
		return "the file " + l.File.Path
	case l.ConfigMap != nil:
		return "the config map " + l.ConfigMap.Namespace + "/" + l.ConfigMap.Name
	}
	return "an unknown place"
}

// isLoader reports whether a configuration is a loader: one that names a Policy in algorithmSource.
func isLoader(candidate wrapper.Candidate) bool {
	// A candidate that cannot be parsed is not a loader.
	unwrapped, _ := candidate.Unwrap()
	root, _ := yamldoc.SingleMapping([]byte(unwrapped.Text))
	return yamldoc.Child(root, "algorithmSource", "policy") != nil
}

func convertLoader(raw []byte) Result {
	root, _ := yamldoc.SingleMapping(raw) // isLoader has read it.
	m := &migration{policyFollows: true}
	m.configuration(root)
	return m.result()
}

// join merges a converted loader and its converted Policy into one configuration.
func join(loader, policy Result) Result {
	joined := Result{
		Config: loader.Config,
		Lost:   slices.Concat(loader.Lost, policy.Lost),
		Notes:  slices.Concat(loader.Notes, policy.Notes),
		Advice: slices.Concat(loader.Advice, policy.Advice),
	}
	if joined.Notes.Refuses() {
		return Result{Notes: joined.Notes.Only(finding.Error)}
	}

	// A loader is v1alpha1, so it has one profile.
	own := loader.Config.Profiles[0]
	its := &policy.Config.Profiles[0]
	name := own.SchedulerName
	own.SchedulerName = schedconfig.DefaultProfile

	// Old schedulers preferred the Policy's arguments to the loader's.
	// But if the loader sets the weight of NodeResourcesFit, its scoring strategy must come from the loader too.
	if lists(own.Plugins[settingsv1.Score].Enabled, fit) {
		its.PluginConfig = withoutArgs(its.PluginConfig, []settingsv1.PluginConfig{{Name: fit}})
	}
	own.PluginConfig = withoutArgs(own.PluginConfig, its.PluginConfig)

	// Merge can fail only if both have arguments for the same plugin, and those have been removed above.
	merged, _ := schedconfig.Merge(policy.Config, settingsv1.Configuration{Profiles: []settingsv1.Profile{own}})
	merged.Profiles[0].SchedulerName = name
	joined.Config.Profiles = merged.Profiles
	joined.Config.Extenders = policy.Config.Extenders
	return joined
}

// withoutArgs returns configs without the entries for plugins that also have an entry in others.
func withoutArgs(configs, others []settingsv1.PluginConfig) []settingsv1.PluginConfig {
	return slices.DeleteFunc(slices.Clone(configs), func(c settingsv1.PluginConfig) bool {
		return slices.ContainsFunc(others, func(other settingsv1.PluginConfig) bool { return other.Name == c.Name })
	})
}
