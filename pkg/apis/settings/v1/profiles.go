package v1

import (
	"bytes"
	"cmp"
	"slices"
)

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

// HasVerb reports whether the extender has any verb. Without one, the scheduler never calls it.
func (e Extender) HasVerb() bool {
	return cmp.Or(e.FilterVerb, e.PrioritizeVerb, e.PreemptVerb, e.BindVerb) != ""
}

// ProfileNames lists the schedulerName of each profile.
func (c Configuration) ProfileNames() []string {
	var names []string
	for _, profile := range c.Profiles {
		names = append(names, profile.SchedulerName)
	}
	return names
}

// Profile returns the profile with the given schedulerName.
func (c Configuration) Profile(name string) (_ Profile, isServed bool) {
	i := slices.Index(c.ProfileNames(), name)
	if i < 0 {
		return Profile{}, false
	}
	return c.Profiles[i], true
}

// ArgsMention reports whether the JSON arguments of any plugin contain the text.
func (c Configuration) ArgsMention(text string) bool {
	mentions := func(config PluginConfig) bool { return bytes.Contains(config.Args, []byte(text)) }
	hasMention := func(profile Profile) bool { return slices.ContainsFunc(profile.PluginConfig, mentions) }
	return slices.ContainsFunc(c.Profiles, hasMention)
}

// Extension points other than Filter at which a plugin may have to run to keep pods off unsuitable nodes.
const (
	PreEnqueue = "preEnqueue"
	PostFilter = "postFilter"
	Reserve    = "reserve"
	PreBind    = "preBind"
)

// Runs reports whether a plugin that is on by default still runs at an extension point.
func (p Plugins) Runs(plugin, point string) bool {
	switchedOff := func(set PluginSet) bool { return set.Disabled.Has(plugin) || set.Disabled.Has(AllPlugins) }
	if p[point].Enabled.Has(plugin) {
		return true
	}
	runsByMultiPoint := p[MultiPoint].Enabled.Has(plugin) || !switchedOff(p[MultiPoint])
	return runsByMultiPoint && !switchedOff(p[point])
}

// Enables reports whether any extension point lists the plugin as enabled.
func (p Plugins) Enables(plugin string) bool {
	for _, set := range p {
		if set.Enabled.Has(plugin) {
			return true
		}
	}
	return false
}

// Has reports whether the list names a plugin.
func (l PluginList) Has(name string) bool {
	return slices.ContainsFunc(l, func(p Plugin) bool { return p.Name == name })
}
