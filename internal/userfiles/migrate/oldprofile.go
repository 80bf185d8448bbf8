package migrate

import (
	"maps"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const postFilter = "postFilter"

// oldProfile converts one profile in place.
type oldProfile struct {
	*migration
	*settingsv1.Profile
	version apiVersion
	// prefix is the profile's path in the input, with a dot.
	prefix string
	// goneArgs has the arguments of removed plugins.
	goneArgs settingsv1.Profile
}

func (p *oldProfile) path(point string) string { return p.prefix + "plugins." + point }

func (p *oldProfile) convert(defaults []scorer) {
	if p.Plugins == nil {
		p.Plugins = settingsv1.Plugins{}
	}
	p.convertArgs()
	p.renamePoints()

	old := maps.Clone(p.Plugins)
	for _, point := range slices.Sorted(maps.Keys(old)) {
		p.Plugins[point] = settingsv1.PluginSet{
			Enabled:  p.enabledAt(point, old[point].Enabled),
			Disabled: p.disabledAt(point, old[point].Disabled),
		}
	}
	p.convertLabels(old)
	p.convertScores(old, defaults)
	p.addSteps()

	maps.DeleteFunc(p.Plugins, func(_ string, set settingsv1.PluginSet) bool {
		return len(set.Enabled)+len(set.Disabled) == 0
	})
}

func (p *oldProfile) renamePoints() {
	if set, isThere := p.Plugins[postFilter]; isThere && p.version == v1alpha1 {
		p.note(p.path(postFilter), "is called preScore now")
		p.Plugins[settingsv1.PreScore] = set
		delete(p.Plugins, postFilter)
	}
	if len(p.Plugins["unreserve"].Enabled) > 0 {
		p.note(p.path("unreserve"), "is left out: a plugin that is enabled at reserve also unreserves now")
	}
	delete(p.Plugins, "unreserve")

	known := schedconfig.ExtensionPoints()
	for _, point := range slices.Sorted(maps.Keys(p.Plugins)) {
		switch {
		case slices.Contains(known, point):
		case p.version == v1alpha1:
			p.note(p.path(point), "is no extension point, so the scheduler ignored it; it is left out")
			delete(p.Plugins, point)
		default:
			p.fail(p.path(point), "unknown extension point%s", finding.Suggest(point, known))
		}
	}
}

// canonicalName maps DefaultPodTopologySpread, the plugin's name until Kubernetes 1.18, to SelectorSpread.
func canonicalName(plugin string) string {
	if plugin == "DefaultPodTopologySpread" {
		return selectorSpread
	}
	return plugin
}

func isGone(plugin string) bool {
	return plugin == resourceLimits || schedconfig.Removed[canonicalName(plugin)].Successor != ""
}

// enabledAt converts the list of enabled plugins at an extension point.
// It drops removed plugins, or replaces them with their successors. convertScores deals with weights.
func (p *oldProfile) enabledAt(point string, old []settingsv1.Plugin) (enabled []settingsv1.Plugin) {
	var successors []string
	for i, plugin := range old {
		path := entry(p.path(point)+".enabled", i)
		gone := schedconfig.Removed[plugin.Name]
		switch {
		case gone.Successor == "NodeVolumeLimits":
			p.note(path, "%s is left out: NodeVolumeLimits counts every driver's volumes now", plugin.Name)
			successors = []string{gone.Successor}
		case plugin.Name == serviceAffinity && point != settingsv1.PreFilter:
			p.lose(path, "%s has no equivalent and is left out; the nearest is podAffinity in the pods, "+
				"or the PodTopologySpread plugin's defaultConstraints", plugin.Name)
		case !isGone(plugin.Name):
			if plugin.Weight != nil && *plugin.Weight == 0 {
				plugin.Weight = nil // --write-config-to writes weight 0 for plugins that have none.
			}
			enabled = append(enabled, plugin)
		}
	}

	for _, successor := range successors {
		if !lists(enabled, successor) && lists(p.Plugins[point].Disabled, settingsv1.AllPlugins) {
			enabled = append(enabled, settingsv1.Plugin{Name: successor})
		}
	}
	return enabled
}

func (p *oldProfile) disabledAt(point string, old []settingsv1.Plugin) (disabled []settingsv1.Plugin) {
	for i, plugin := range old {
		if schedconfig.Removed[plugin.Name].Successor == "NodeVolumeLimits" {
			p.note(entry(p.path(point)+".disabled", i),
				"%s is gone; NodeVolumeLimits, which counts every driver's volumes now, is not disabled for it",
				plugin.Name)
		}
		if !isGone(plugin.Name) {
			disabled = append(disabled, settingsv1.Plugin{Name: plugin.Name})
		}
	}
	return disabled
}

// convertLabels converts the filter of the NodeLabel plugin to the addedAffinity of NodeAffinity.
func (p *oldProfile) convertLabels(old settingsv1.Plugins) {
	enablesAt := func(point string) bool {
		return lists(old[point].Enabled, nodeLabel) || lists(old[settingsv1.MultiPoint].Enabled, nodeLabel)
	}
	if enablesAt(settingsv1.Score) {
		p.lose(p.path(settingsv1.Score), "NodeLabel's preferences have no equivalent and are left out; "+
			"the nearest is the NodeAffinity plugin's addedAffinity, with preferred terms")
	}
	if !enablesAt(settingsv1.Filter) {
		return
	}

	args := schedconfig.ArgsOf[nodeLabelArgs](p.goneArgs, nodeLabel)
	path := p.path(settingsv1.Filter)
	var rules labelRules
	rules.add(path, true, args.PresentLabels)
	rules.add(path, false, args.AbsentLabels)
	if p.requireLabels(p.Profile, rules) && !p.Plugins.Runs(nodeAffinity, settingsv1.Filter) {
		enable(p.Profile, settingsv1.Filter, nodeAffinity)
		p.note(path, "NodeAffinity is enabled for NodeLabel's sake, and so heeds the pods' own selectors too")
	}
}

// addSteps enables plugins at the extension points that they need in v1, if an older file's lists leave those out.
func (p *oldProfile) addSteps() {
	add := func(point, plugin string) {
		enable(p.Profile, point, plugin)
		p.note(p.path(point), "%s is enabled here too, since it needs this step now", plugin)
	}
	if p.version == v1 {
		return
	}

	for _, step := range schedconfig.Preparations {
		for _, plugin := range step.MissingIn(p.Plugins) {
			add(step.First, plugin)
		}
	}
	// Until Kubernetes 1.18 the scheduler bound volumes by itself.
	for _, point := range []string{"reserve", "preBind"} {
		bindsVolumes := p.version <= v1alpha2 && p.Plugins.Runs(volumeBinding, settingsv1.Filter)
		if bindsVolumes && !p.Plugins.Runs(volumeBinding, point) {
			add(point, volumeBinding)
		}
	}
}
