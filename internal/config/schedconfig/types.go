// Package schedconfig parses, merges and writes the scheduler's configuration file.
//
// Its types mirror KubeSchedulerConfiguration v1 with every field optional. The upstream types
// write empty fields, and a scheduler exits on an empty field that is newer than itself.
package schedconfig

import (
	"cmp"
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// The one format that is accepted, and the profile that every cluster needs.
const (
	APIVersion     = "kubescheduler.config.k8s.io/v1"
	Kind           = "KubeSchedulerConfiguration"
	DefaultProfile = "default-scheduler"
)

// Config is a KubeSchedulerConfiguration.
type Config struct {
	APIVersion                string           `json:"apiVersion"`
	Kind                      string           `json:"kind"`
	Parallelism               *int32           `json:"parallelism,omitempty"`
	LeaderElection            LeaderElection   `json:"leaderElection,omitzero"`
	ClientConnection          ClientConnection `json:"clientConnection,omitzero"`
	EnableProfiling           *bool            `json:"enableProfiling,omitempty"`
	EnableContentionProfiling *bool            `json:"enableContentionProfiling,omitempty"`
	PercentageOfNodesToScore  *int32           `json:"percentageOfNodesToScore,omitempty"`
	PodInitialBackoffSeconds  *int64           `json:"podInitialBackoffSeconds,omitempty"`
	PodMaxBackoffSeconds      *int64           `json:"podMaxBackoffSeconds,omitempty"`
	Profiles                  []Profile        `json:"profiles,omitempty"`
	Extenders                 []Extender       `json:"extenders,omitempty"`
	DelayCacheUntilActive     bool             `json:"delayCacheUntilActive,omitempty"`
}

// LeaderElection decides which of the schedulers binds pods.
type LeaderElection struct {
	LeaderElect       *bool           `json:"leaderElect,omitempty"`
	LeaseDuration     metav1.Duration `json:"leaseDuration,omitzero"`
	RenewDeadline     metav1.Duration `json:"renewDeadline,omitzero"`
	RetryPeriod       metav1.Duration `json:"retryPeriod,omitzero"`
	ResourceLock      string          `json:"resourceLock,omitempty"`
	ResourceName      string          `json:"resourceName,omitempty"`
	ResourceNamespace string          `json:"resourceNamespace,omitempty"`
}

// ClientConnection is how the scheduler talks to the API server.
type ClientConnection struct {
	Kubeconfig         string  `json:"kubeconfig,omitempty"`
	AcceptContentTypes string  `json:"acceptContentTypes,omitempty"`
	ContentType        string  `json:"contentType,omitempty"`
	QPS                float32 `json:"qps,omitempty"`
	Burst              int32   `json:"burst,omitempty"`
}

// Profile serves the pods that name it in spec.schedulerName.
type Profile struct {
	SchedulerName            string         `json:"schedulerName,omitempty"`
	PercentageOfNodesToScore *int32         `json:"percentageOfNodesToScore,omitempty"`
	Plugins                  Plugins        `json:"plugins,omitempty"`
	PluginConfig             []PluginConfig `json:"pluginConfig,omitempty"`
}

// Plugins maps an extension point to its plugins.
type Plugins map[string]PluginSet

// Extension points that the operator treats specially.
const (
	MultiPoint = "multiPoint"
	PreFilter  = "preFilter"
	Filter     = "filter"
	PreScore   = "preScore"
	Score      = "score"
)

// These upstream types write only what was set, so they serve as they are.
type (
	// PluginSet is one extension point's lists.
	PluginSet = schedulerv1.PluginSet
	// Plugin is an entry of such a list.
	Plugin = schedulerv1.Plugin
)

// AllPlugins stands for every default plugin in a list of disabled ones.
const AllPlugins = "*"

// PluginConfig holds one plugin's arguments.
type PluginConfig struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args,omitempty"`
}

// ArgsOf returns a plugin's arguments in a profile that has been parsed, or the zero value.
func ArgsOf[T any](profile Profile, plugin string) (args T) {
	for _, config := range profile.PluginConfig {
		if config.Name == plugin {
			_ = json.Unmarshal(config.Args, &args) // Parsing has checked the types.
		}
	}
	return args
}

// Extender is a web hook that takes part in scheduling.
type Extender struct {
	schedulerv1.Extender
	HTTPTimeout metav1.Duration `json:"httpTimeout,omitzero"`
}

// HasVerb reports whether the scheduler ever calls the extender.
func (e Extender) HasVerb() bool {
	return cmp.Or(e.FilterVerb, e.PrioritizeVerb, e.PreemptVerb, e.BindVerb) != ""
}

// YAML writes the fields that are set.
func (c Config) YAML() ([]byte, error) { return yamldoc.Marshal(c) }

// ProfileNames lists the scheduler names that are served.
func (c Config) ProfileNames() []string {
	var names []string
	for _, profile := range c.Profiles {
		names = append(names, profile.SchedulerName)
	}
	return names
}

// Runs reports whether a plugin that is on by default still runs at an extension point.
func (p Plugins) Runs(plugin, point string) bool {
	switchedOff := func(set PluginSet) bool { return has(set.Disabled, plugin) || has(set.Disabled, AllPlugins) }
	if has(p[point].Enabled, plugin) {
		return true
	}
	runsByMultiPoint := has(p[MultiPoint].Enabled, plugin) || !switchedOff(p[MultiPoint])
	return runsByMultiPoint && !switchedOff(p[point])
}

// Enables reports whether any extension point lists the plugin as enabled.
func (p Plugins) Enables(plugin string) bool {
	for _, set := range p {
		if has(set.Enabled, plugin) {
			return true
		}
	}
	return false
}

func has(plugins []Plugin, name string) bool {
	return slices.ContainsFunc(plugins, func(p Plugin) bool { return p.Name == name })
}
