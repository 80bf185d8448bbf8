package schedconfig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

// The one format that is accepted, and the profile that every cluster needs.
const (
	APIVersion     = "kubescheduler.config.k8s.io/v1"
	Kind           = "KubeSchedulerConfiguration"
	DefaultProfile = "default-scheduler"
)

// PolicyKind is the format that Kubernetes 1.23 removed, and PolicyKey is where a config map held it.
const (
	PolicyKind = "Policy"
	PolicyKey  = "policy.cfg"
)

// PolicyVersions are those that a Policy could have.
var PolicyVersions = []string{"v1", APIVersion}

// Extension points that the operator treats specially.
const (
	MultiPoint = "multiPoint"
	QueueSort  = "queueSort"
	PreFilter  = "preFilter"
	Filter     = "filter"
	PreScore   = "preScore"
	Score      = "score"
	Bind       = "bind"
)

// AllPlugins stands for every default plugin in a list of disabled ones.
const AllPlugins = "*"

// Empty is a file that sets nothing.
const Empty = "apiVersion: " + APIVersion + "\nkind: " + Kind + "\n"

// ArgsOf returns a plugin's arguments in a profile that has been parsed, or the zero value.
func ArgsOf[T any](profile Profile, plugin string) (args T) {
	for _, config := range profile.PluginConfig {
		if config.Name == plugin {
			_ = json.Unmarshal(config.Args, &args) // Parsing has checked the types.
		}
	}
	return args
}

// HasVerb reports whether the scheduler ever calls the extender.
func (e Extender) HasVerb() bool {
	return cmp.Or(e.FilterVerb, e.PrioritizeVerb, e.PreemptVerb, e.BindVerb) != ""
}

// ProfileNames lists the scheduler names that are served.
func (c Config) ProfileNames() []string {
	var names []string
	for _, profile := range c.Profiles {
		names = append(names, profile.SchedulerName)
	}
	return names
}

// Profile returns the one of a name.
func (c Config) Profile(name string) (_ Profile, isServed bool) {
	i := slices.Index(c.ProfileNames(), name)
	if i < 0 {
		return Profile{}, false
	}
	return c.Profiles[i], true
}

// ArgsMention reports whether some plugin's arguments hold a text.
func (c Config) ArgsMention(text string) bool {
	mentions := func(config PluginConfig) bool { return bytes.Contains(config.Args, []byte(text)) }
	hasMention := func(profile Profile) bool { return slices.ContainsFunc(profile.PluginConfig, mentions) }
	return slices.ContainsFunc(c.Profiles, hasMention)
}
