package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const fit = "NodeResourcesFit"

func pluginArgs(path string, profile settingsv1.Profile, scheduler Scheduler) finding.List {
	var findings finding.List
	seen := map[string]bool{}
	for i, config := range profile.PluginConfig {
		entry := fmt.Sprintf("%s.pluginConfig[%d]", path, i)
		known := slices.Contains(builtIn, config.Name)
		runsByDefault := known && profile.Plugins.Runs(config.Name, settingsv1.MultiPoint)
		runs := runsByDefault || profile.Plugins.Enables(config.Name)

		// The scheduler validates these arguments whether or not the plugin runs.
		if schedconfig.TakesArgs(config.Name) && !seen[config.Name] {
			findings = append(findings, argsHeader(entry+".args", config)...)
			findings = append(findings, argsValues(entry+".args", config.Name, profile)...)
		}

		gone := schedconfig.Removed[config.Name]
		switch {
		case gone.RefusesArgs && gone.IsGoneFrom(scheduler.Version):
			findings = append(findings, finding.Errorf(entry+".name", "%s", goneMessage(config.Name)).NeedsMigration())
		case gone.Successor != "" && !runs:
			findings = append(findings, finding.Warnf(entry+".name",
				"these arguments are ignored: %s", goneMessage(config.Name)).NeedsMigration())
		case seen[config.Name]:
			findings = append(findings, finding.Errorf(entry+".name",
				"%q is a duplicate; merge the two entries", config.Name))
		case !runs:
			hint := ""
			if !known {
				hint = finding.Suggest(config.Name, builtIn)
			}
			findings = append(findings, finding.Warnf(entry+".name",
				"no plugin %q is enabled, so its arguments are ignored%s", config.Name, hint))
		case known && !schedconfig.TakesArgs(config.Name):
			findings = append(findings, finding.Warnf(entry+".name",
				"%s takes no arguments, so these are ignored", config.Name))
		case config.Name == fit:
			strategy := strategyOf(config.Args)
			findings = append(findings, scoringStrategy(entry+".args.scoringStrategy", strategy, scheduler)...)
			findings = append(findings, ignoredNames(entry+".args", profile)...)
		default:
			findings = append(findings, implicitConstraints(entry+".args", config.Name, profile)...)
		}
		seen[config.Name] = true
	}
	return findings
}

func strategyOf(raw json.RawMessage) *schedulerv1.ScoringStrategy {
	var args schedulerv1.NodeResourcesFitArgs
	_ = json.Unmarshal(raw, &args) // Parsing has checked the types.
	return args.ScoringStrategy
}

func unusedRatio(path string, strategy schedulerv1.ScoringStrategyType, scheduler Scheduler) finding.Finding {
	if scheduler.Version != nil && scheduler.Version.Minor() >= 36 {
		return finding.Errorf(path, "must not be set when the type is %s; remove it", strategy)
	}
	return finding.Warnf(path, "is ignored when the type is %s, and Kubernetes 1.36 refuses it; remove it", strategy)
}

func scoringStrategy(path string, strategy *schedulerv1.ScoringStrategy, scheduler Scheduler) finding.List {
	if strategy == nil {
		return nil
	}

	var findings finding.List
	ratio := strategy.RequestedToCapacityRatio
	switch strategy.Type {
	case "":
	case schedulerv1.RequestedToCapacityRatio:
		ratio = cmp.Or(ratio, &schedulerv1.RequestedToCapacityRatioParam{})
	case schedulerv1.LeastAllocated, schedulerv1.MostAllocated:
		if ratio != nil {
			findings = append(findings, unusedRatio(path+".requestedToCapacityRatio", strategy.Type, scheduler))
		}
	default:
		findings = append(findings, finding.Errorf(path+".type",
			"must be LeastAllocated, MostAllocated or RequestedToCapacityRatio, but is %q", strategy.Type))
	}

	if ratio != nil {
		findings = append(findings, Shape(path+".requestedToCapacityRatio.shape", ratio.Shape)...)
	}

	standard := []string{"cpu", "memory", "ephemeral-storage"}
	for i, resource := range strategy.Resources {
		entry := fmt.Sprintf("%s.resources[%d]", path, i)
		if resource.Weight < 0 || resource.Weight > 100 {
			findings = append(findings, finding.Errorf(entry+".weight",
				"must be from 1 to 100, but is %d", resource.Weight))
		}

		name := resource.Name
		isDevice := strings.Contains(name, "/")
		isBuiltIn := slices.Contains(standard, name) || strings.HasPrefix(name, "hugepages-")
		if !isBuiltIn && !isDevice {
			findings = append(findings, finding.Warnf(entry+".name",
				"%q is not scored%s; a device's name has a domain, as in nvidia.com/gpu",
				name, finding.Suggest(name, standard)))
		}
	}
	return findings
}

// AfterMerge finds the faults that appear only after the user's configuration has been merged over the preset.
func AfterMerge(user, merged settingsv1.Configuration) finding.List {
	var findings finding.List
	isFit := func(c settingsv1.PluginConfig) bool { return c.Name == fit }
	for i, written := range user.Profiles {
		j := slices.IndexFunc(written.PluginConfig, isFit)
		if j < 0 || strategyOf(written.PluginConfig[j].Args) == nil {
			continue
		}

		profile := merged.Profiles[slices.Index(merged.ProfileNames(), written.SchedulerName)]
		mergedFit := profile.PluginConfig[slices.IndexFunc(profile.PluginConfig, isFit)]
		strategy := strategyOf(mergedFit.Args)

		path := fmt.Sprintf("profiles[%d].pluginConfig[%d].args.scoringStrategy", i, j)
		if strategy == nil || strategy.Type == "" {
			findings = append(findings, finding.Errorf(path+".type",
				"is required: LeastAllocated, MostAllocated or RequestedToCapacityRatio"))
		} else if !profile.Plugins.Runs(fit, settingsv1.Score) {
			findings = append(findings, finding.Warnf(path,
				"is ignored, because NodeResourcesFit does not score; see the preset and plugins.score"))
		}
	}
	return findings
}
