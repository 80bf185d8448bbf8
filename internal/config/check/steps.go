package check

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// requiredSteps checks that a profile has a bind plugin, and exactly one queue sort that matches the first profile's.
func requiredSteps(path string, profile, first settingsv1.Profile) finding.List {
	plugins := profile.Plugins
	var findings finding.List
	refuse := func(point, format string, args ...any) {
		findings = append(findings, finding.Errorf(path+".plugins."+point, format, args...))
	}

	sorts := schedconfig.PluginsAt(plugins, settingsv1.QueueSort)
	switch {
	case len(sorts) > 1:
		refuse(settingsv1.QueueSort, "has %s, and only one plugin can sort the queue; "+
			`enable one, and list "*" under disabled`, finding.Clip(strings.Join(sorts, " and "), 200))
	case len(sorts) == 0 && !schedconfig.MayAddAt(plugins, settingsv1.QueueSort):
		refuse(settingsv1.QueueSort, "no queue sort is left, and the scheduler needs one; enable PrioritySort")
	case !isSameSet(plugins[settingsv1.QueueSort], first.Plugins[settingsv1.QueueSort]):
		refuse(settingsv1.QueueSort, "differs from that of profiles[0]; all profiles share one queue, so repeat it")
	}

	if len(schedconfig.PluginsAt(plugins, settingsv1.Bind)) == 0 && !schedconfig.MayAddAt(plugins, settingsv1.Bind) {
		refuse(settingsv1.Bind, "the scheduler needs at least one bind plugin; enable DefaultBinder")
	}
	return findings
}

func isSameSet(a, b settingsv1.PluginSet) bool {
	isSame := func(a, b settingsv1.Plugin) bool {
		return a.Name == b.Name && ptr.Deref(a.Weight, 0) == ptr.Deref(b.Weight, 0)
	}
	return slices.EqualFunc(a.Enabled, b.Enabled, isSame) && slices.EqualFunc(a.Disabled, b.Disabled, isSame)
}

// safetyFilters warns of each safety filter that a profile disables.
// It does not refuse the profile, since the twin's gate lets an administrator accept the harm.
func safetyFilters(path string, profile settingsv1.Profile) finding.List {
	var findings finding.List
	for _, filter := range schedconfig.SafetyFilters {
		if !filter.RunsIn(profile) {
			findings = append(findings, finding.Warnf(path+".plugins",
				"without %s at %s, the scheduler binds %s; switch it back on",
				filter.Name, strings.Join(filter.Points, ", "), filter.Refuses))
		}
	}
	return findings
}

func attachLimits(path string, profile settingsv1.Profile) finding.List {
	if profile.Plugins.Runs("NodeVolumeLimits", settingsv1.Filter) {
		return nil
	}
	return finding.List{finding.Warnf(path+".plugins",
		"NodeVolumeLimits is switched off, and with it the attach-limit fix: "+
			"pods can land on nodes that cannot attach their volumes")}
}

// missingSteps finds plugins that still run without the step that prepares their state.
func missingSteps(path string, profile settingsv1.Profile) finding.List {
	var findings finding.List
	for _, step := range schedconfig.Preparations {
		if broken := step.MissingIn(profile.Plugins); len(broken) > 0 {
			findings = append(findings, finding.Warnf(path+".plugins."+step.First,
				"without this step, %s will fail at %s; disable both steps or neither",
				strings.Join(broken, ", "), step.Then))
		}
	}
	return findings
}
