package schedconfig

import "slices"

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

// PluginsAt lists the plugins that are known to run at an extension point.
func PluginsAt(p Plugins, point string) (names []string) {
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

// MayAddAt reports whether an image's own plugin may run at an extension point, by way of multiPoint.
func MayAddAt(p Plugins, point string) bool {
	return len(addedPlugins(p)) > 0 && !has(p[point].Disabled, AllPlugins)
}

// addedPlugins lists the plugins in multiPoint that are not built in.
func addedPlugins(p Plugins) []Plugin {
	return slices.DeleteFunc(slices.Clone(p[MultiPoint].Enabled), func(p Plugin) bool { return IsBuiltIn(p.Name) })
}

// Preparation is a step without which some plugins fail at a later one.
type Preparation struct {
	First, Then string
	plugins     []string
}

// Preparations lists them all.
var Preparations = []Preparation{
	{PreFilter, Filter, []string{
		"DynamicResources", "InterPodAffinity", "NodePorts", "NodeResourcesFit", "PodTopologySpread", "VolumeBinding",
		"VolumeRestrictions",
	}},
	{PreFilter, "reserve", []string{"DynamicResources", "VolumeBinding"}},
	{PreScore, Score, []string{"InterPodAffinity", "PodTopologySpread", "TaintToleration"}},
}

// MissingIn lists the plugins that would fail for lack of the step.
func (step Preparation) MissingIn(p Plugins) []string {
	return slices.DeleteFunc(slices.Clone(step.plugins), func(plugin string) bool {
		return p.Runs(plugin, step.First) || !p.Runs(plugin, step.Then)
	})
}
