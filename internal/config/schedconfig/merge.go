package schedconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Merge returns a user's configuration merged over a preset, and modifies neither. Fields that the operator owns come
// from the preset: leader election, the kubeconfig, profiling and delayCacheUntilActive.
func Merge(preset, user settingsv1.Configuration) (settingsv1.Configuration, error) {
	merged := user
	merged.APIVersion = preset.APIVersion
	merged.Kind = preset.Kind
	merged.LeaderElection = preset.LeaderElection
	merged.ClientConnection.Kubeconfig = preset.ClientConnection.Kubeconfig
	merged.EnableProfiling = preset.EnableProfiling
	merged.EnableContentionProfiling = preset.EnableContentionProfiling
	merged.DelayCacheUntilActive = preset.DelayCacheUntilActive

	profiles := user.Profiles
	if len(profiles) > 0 && !slices.Contains(user.ProfileNames(), DefaultProfile) {
		profiles = append(slices.Clip(profiles), DefaultProfileSortingLike(profiles[0]))
	}

	merged.Profiles = slices.Clone(preset.Profiles)
	for _, profile := range profiles {
		i := slices.Index(preset.ProfileNames(), profile.SchedulerName)
		if i < 0 {
			merged.Profiles = append(merged.Profiles, profile)
			continue
		}
		base := preset.Profiles[i]
		args, err := mergePluginConfig(base.PluginConfig, profile.PluginConfig)
		if err != nil {
			return settingsv1.Configuration{}, err
		}
		profile.Plugins = mergePlugins(base.Plugins, profile.Plugins)
		profile.PluginConfig = args
		merged.Profiles[i] = profile
	}
	return merged, nil
}

// DefaultProfileSortingLike returns a default-scheduler profile with the queue sort of another profile.
// All profiles share one queue, so they must sort it in the same way.
func DefaultProfileSortingLike(other settingsv1.Profile) settingsv1.Profile {
	profile := settingsv1.Profile{SchedulerName: DefaultProfile, Plugins: settingsv1.Plugins{}}
	if set := other.Plugins[settingsv1.QueueSort]; len(set.Enabled)+len(set.Disabled) > 0 {
		profile.Plugins[settingsv1.QueueSort] = set
	}

	const builtInSort = "PrioritySort"
	var everywhere settingsv1.PluginSet
	hasOwnSort := !other.Plugins.Runs(builtInSort, settingsv1.QueueSort)
	if hasOwnSort && profile.Plugins.Runs(builtInSort, settingsv1.QueueSort) {
		everywhere.Disabled = []settingsv1.Plugin{{Name: builtInSort}}
	}
	if len(PluginsAt(other.Plugins, settingsv1.QueueSort)) == 0 {
		everywhere.Enabled = addedPlugins(other.Plugins) // Any of these may be the queue sort.
	}
	if len(everywhere.Enabled)+len(everywhere.Disabled) > 0 {
		profile.Plugins[settingsv1.MultiPoint] = everywhere
	}

	profile.PluginConfig = slices.Clone(other.PluginConfig)
	profile.PluginConfig = slices.DeleteFunc(profile.PluginConfig, func(config settingsv1.PluginConfig) bool {
		return !profile.Plugins.Enables(config.Name)
	})
	return profile
}

// mergePlugins merges a user's plugin lists over a preset's.
// A preset's entry is kept unless the user lists the same plugin, at the same extension point or in multiPoint.
func mergePlugins(preset, user settingsv1.Plugins) settingsv1.Plugins {
	merged := settingsv1.Plugins{}
	maps.Copy(merged, user)
	for point, base := range preset {
		if point == settingsv1.PreScore && len(user[settingsv1.Score].Enabled) > 0 {
			continue // Some plugins fail to score without their preScore step.
		}
		set := user[point]
		everywhere := user[settingsv1.MultiPoint]
		isMentioned := func(p settingsv1.Plugin) bool {
			return slices.Concat(set.Enabled, set.Disabled, everywhere.Enabled, everywhere.Disabled).Has(p.Name)
		}
		keptOn := slices.DeleteFunc(slices.Clone(base.Enabled), isMentioned)
		if slices.Concat(set.Disabled, everywhere.Disabled).Has(settingsv1.AllPlugins) {
			keptOn = nil
		}
		keptOff := slices.DeleteFunc(slices.Clone(base.Disabled), func(p settingsv1.Plugin) bool {
			if p.Name == settingsv1.AllPlugins {
				return set.Disabled.Has(settingsv1.AllPlugins)
			}
			return isMentioned(p)
		})
		enabled := slices.Clone(set.Enabled)
		for i := range enabled {
			j := slices.IndexFunc(base.Enabled, func(p settingsv1.Plugin) bool { return p.Name == enabled[i].Name })
			if j >= 0 {
				enabled[i].Weight = cmp.Or(enabled[i].Weight, base.Enabled[j].Weight)
			}
		}
		merged[point] = settingsv1.PluginSet{
			Enabled:  slices.Concat(keptOn, enabled),
			Disabled: slices.Concat(keptOff, set.Disabled),
		}
	}
	maps.DeleteFunc(merged, func(_ string, set settingsv1.PluginSet) bool {
		return len(set.Enabled)+len(set.Disabled) == 0
	})
	return merged
}

// mergePluginConfig merges arguments as a JSON merge patch does: mappings key by key, lists whole.
func mergePluginConfig(preset, user []settingsv1.PluginConfig) ([]settingsv1.PluginConfig, error) {
	merged := slices.Clone(preset)
	for _, config := range user {
		i := slices.IndexFunc(preset, func(c settingsv1.PluginConfig) bool { return c.Name == config.Name })
		switch {
		case i < 0:
			merged = append(merged, config)
		case config.Args != nil:
			args, err := jsonpatch.MergePatch(preset[i].Args, config.Args)
			if err != nil {
				return nil, fmt.Errorf("cannot merge the arguments of %s: %w", config.Name, err)
			}
			merged[i].Args = args
		}
	}
	return merged, nil
}
