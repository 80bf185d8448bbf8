package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/util/version"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/schedconfig"
)

// builtIn lists upstream's plugins. An image may have more, so a name that is merely absent is not refused.
var builtIn = []string{
	"DefaultBinder", "DefaultPreemption", "DynamicResources", "GangScheduling", "ImageLocality", "InterPodAffinity",
	"NodeAffinity", "NodeDeclaredFeatures", "NodeName", "NodePorts", "NodeResourcesBalancedAllocation",
	"NodeResourcesFit", "NodeUnschedulable", "NodeVolumeLimits", "PodTopologySpread", "PrioritySort",
	"SchedulingGates", "TaintToleration", "VolumeBinding", "VolumeRestrictions", "VolumeZone",
}

var scoring = []string{
	"DynamicResources", "ImageLocality", "InterPodAffinity", "NodeAffinity", "NodeResourcesBalancedAllocation",
	"NodeResourcesFit", "PodTopologySpread", "TaintToleration", "VolumeBinding",
}

var removed = map[string]struct {
	minor     uint
	successor string
}{
	"AzureDiskLimits":             {32, "NodeVolumeLimits"},
	"CinderLimits":                {32, "NodeVolumeLimits"},
	"EBSLimits":                   {32, "NodeVolumeLimits"},
	"GCEPDLimits":                 {32, "NodeVolumeLimits"},
	"NodeLabel":                   {23, "NodeAffinity"},
	"NodePreferAvoidPods":         {23, "TaintToleration"},
	"NodeResourcesLeastAllocated": {23, "NodeResourcesFit"},
	"NodeResourcesMostAllocated":  {23, "NodeResourcesFit"},
	"RequestedToCapacityRatio":    {23, "NodeResourcesFit"},
	"SelectorSpread":              {28, "PodTopologySpread"},
	"ServiceAffinity":             {23, "InterPodAffinity"},
}

func pluginLists(path string, profile schedconfig.Profile, scheduler *version.Version) finding.List {
	var findings finding.List
	for _, point := range slices.Sorted(maps.Keys(profile.Plugins)) {
		set := profile.Plugins[point]
		for i, plugin := range set.Enabled {
			entry := fmt.Sprintf("%s.plugins.%s.enabled[%d]", path, point, i)
			findings = append(findings, enabledName(entry+".name", plugin.Name, scheduler)...)
			findings = append(findings, weight(entry+".weight", point, plugin)...)
		}
		for i, plugin := range set.Disabled {
			entry := fmt.Sprintf("%s.plugins.%s.disabled[%d]", path, point, i)
			switch known := slices.Contains(builtIn, plugin.Name); {
			case plugin.Name == schedconfig.AllPlugins:
			case !known:
				findings = append(findings, finding.Warnf(entry+".name", "%q is not a built-in plugin, so disabling it does nothing%s",
					plugin.Name, finding.Suggest(plugin.Name, builtIn)))
			case point == schedconfig.Score && !slices.Contains(scoring, plugin.Name):
				findings = append(findings, finding.Warnf(entry+".name", "%s does not score, so disabling it here does nothing", plugin.Name))
			}
		}
	}
	return findings
}

func enabledName(path, name string, scheduler *version.Version) finding.List {
	if slices.Contains(builtIn, name) {
		return nil
	}
	if gone, ok := removed[name]; ok {
		if scheduler != nil && scheduler.Minor() < gone.minor {
			return nil
		}
		return finding.List{finding.Errorf(path, "%s is gone from Kubernetes 1.%d on; use %s", name, gone.minor, gone.successor)}
	}
	near, ok := finding.Nearest(name, builtIn)
	if ok && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(near)) <= 2 {
		return finding.List{finding.Errorf(path, "unknown plugin %q (did you mean %q?)", name, near)}
	}
	if name == "" || name == schedconfig.AllPlugins {
		return finding.List{finding.Errorf(path, "must name one plugin, but is %q", name)}
	}
	return finding.List{finding.Warnf(path, "%q is not a built-in plugin; it works only if the scheduler's image adds it", name)}
}

func weight(path, point string, plugin schedconfig.Plugin) finding.List {
	weighs := point == schedconfig.MultiPoint || strings.HasSuffix(point, "Score") && point != schedconfig.PreScore || point == schedconfig.Score
	switch {
	case plugin.Weight == nil:
		return nil
	case *plugin.Weight < 0:
		return finding.List{finding.Errorf(path, "must not be negative, but is %d", *plugin.Weight)}
	case *plugin.Weight > 0 && !weighs:
		return finding.List{finding.Warnf(path, "is ignored at %s; weights count under score and multiPoint", point)}
	case *plugin.Weight == 0 && point == schedconfig.Score:
		return finding.List{finding.Warnf(path, "the scheduler reads 0 as 1; to stop %s from scoring, list it under disabled", plugin.Name)}
	}
	return nil
}

func attachLimits(path string, profile schedconfig.Profile) finding.List {
	if profile.Plugins.Runs("NodeVolumeLimits", schedconfig.Filter) {
		return nil
	}
	return finding.List{finding.Warnf(path+".plugins",
		"NodeVolumeLimits is switched off, and with it the attach-limit fix: pods can land on nodes that cannot attach their volumes")}
}

func pluginArgs(path string, profile schedconfig.Profile) finding.List {
	var findings finding.List
	seen := map[string]bool{}
	for i, config := range profile.PluginConfig {
		entry := fmt.Sprintf("%s.pluginConfig[%d]", path, i)
		known := slices.Contains(builtIn, config.Name)
		runs := profile.Plugins.Enables(config.Name) || known && profile.Plugins.Runs(config.Name, schedconfig.MultiPoint)
		switch {
		case seen[config.Name]:
			findings = append(findings, finding.Errorf(entry+".name", "%q is a duplicate; merge the two entries", config.Name))
		case !runs:
			hint := ""
			if !known {
				hint = finding.Suggest(config.Name, builtIn)
			}
			findings = append(findings, finding.Warnf(entry+".name", "no plugin %q is enabled, so its arguments are ignored%s", config.Name, hint))
		case known && !schedconfig.TakesArgs(config.Name):
			findings = append(findings, finding.Warnf(entry+".name", "%s takes no arguments, so these are ignored", config.Name))
		case config.Name == "NodeResourcesFit":
			findings = append(findings, scoringStrategy(entry+".args.scoringStrategy", config.Args)...)
		}
		seen[config.Name] = true
	}
	return findings
}

func scoringStrategy(path string, raw json.RawMessage) finding.List {
	var args schedulerv1.NodeResourcesFitArgs
	if json.Unmarshal(raw, &args) != nil || args.ScoringStrategy == nil {
		return nil
	}
	var findings finding.List
	switch strategy := args.ScoringStrategy.Type; strategy {
	case "", schedulerv1.RequestedToCapacityRatio:
	case schedulerv1.LeastAllocated, schedulerv1.MostAllocated:
		if args.ScoringStrategy.RequestedToCapacityRatio != nil {
			findings = append(findings, finding.Warnf(path+".requestedToCapacityRatio", "is ignored when the type is %s", strategy))
		}
	default:
		findings = append(findings, finding.Errorf(path+".type", "must be LeastAllocated, MostAllocated or RequestedToCapacityRatio, but is %q", strategy))
	}
	for i, resource := range args.ScoringStrategy.Resources {
		if resource.Weight < 0 || resource.Weight > 100 {
			findings = append(findings, finding.Errorf(fmt.Sprintf("%s.resources[%d].weight", path, i), "must be from 1 to 100, but is %d", resource.Weight))
		}
	}
	return findings
}

// IdleScoring warns of scoring settings that a merged profile, whose preset switches scoring off, never uses.
func IdleScoring(merged schedconfig.Profile) finding.List {
	for _, config := range merged.PluginConfig {
		if config.Name == "NodeResourcesFit" && strings.Contains(string(config.Args), `"scoringStrategy"`) && !merged.Plugins.Runs(config.Name, schedconfig.Score) {
			return finding.List{finding.Warnf("profiles", "NodeResourcesFit does not score in %s, so its scoringStrategy is ignored; see spec.profile and plugins.score", merged.SchedulerName)}
		}
	}
	return nil
}
