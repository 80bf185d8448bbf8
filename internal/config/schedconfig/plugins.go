package schedconfig

import (
	"slices"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// PluginsAt lists the plugins that are known to run at an extension point.
func PluginsAt(p settingsv1.Plugins, point string) (names []string) {
	for _, plugin := range p[point].Enabled {
		names = append(names, plugin.Name)
	}
	for _, plugin := range BuiltIn() {
		if slices.Contains(PointsOf(plugin), point) && p.Runs(plugin, point) {
			names = append(names, plugin)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// MayAddAt reports whether a plugin that is not built in may run at an extension point, because multiPoint enables it.
func MayAddAt(p settingsv1.Plugins, point string) bool {
	return len(addedPlugins(p)) > 0 && !p[point].Disabled.Has(settingsv1.AllPlugins)
}

// addedPlugins lists the plugins in multiPoint that are not built in.
func addedPlugins(p settingsv1.Plugins) []settingsv1.Plugin {
	return slices.DeleteFunc(slices.Clone(p[settingsv1.MultiPoint].Enabled), func(p settingsv1.Plugin) bool {
		return IsBuiltIn(p.Name)
	})
}

// Prerequisite says that some plugins fail at the extension point Then unless they also ran at First.
type Prerequisite struct {
	First, Then string
	plugins     []string
}

// Preparations lists every such dependency among the built-in plugins.
var Preparations = []Prerequisite{
	{settingsv1.PreFilter, settingsv1.Filter, []string{
		"DynamicResources", "InterPodAffinity", "NodePorts", "NodeResourcesFit", "PodTopologySpread", "VolumeBinding",
		"VolumeRestrictions",
	}},
	{settingsv1.PreFilter, "reserve", []string{"DynamicResources", "VolumeBinding"}},
	{settingsv1.PreScore, settingsv1.Score, []string{"InterPodAffinity", "PodTopologySpread", "TaintToleration"}},
}

// MissingIn lists the plugins that would fail, because they run at Then but not at First.
func (step Prerequisite) MissingIn(p settingsv1.Plugins) []string {
	return slices.DeleteFunc(slices.Clone(step.plugins), func(plugin string) bool {
		return p.Runs(plugin, step.First) || !p.Runs(plugin, step.Then)
	})
}
