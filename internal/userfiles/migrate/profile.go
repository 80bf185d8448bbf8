package migrate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Today's plugins.
const (
	fit           = "NodeResourcesFit"
	balanced      = "NodeResourcesBalancedAllocation"
	imageLocality = "ImageLocality"
	nodeAffinity  = "NodeAffinity"
	podAffinity   = "InterPodAffinity"
	spread        = "PodTopologySpread"
	taints        = "TaintToleration"
	volumeBinding = "VolumeBinding"
)

// Plugins that are gone.
const (
	leastAllocated  = "NodeResourcesLeastAllocated"
	mostAllocated   = "NodeResourcesMostAllocated"
	capacityRatio   = "RequestedToCapacityRatio"
	nodeLabel       = "NodeLabel"
	preferAvoid     = "NodePreferAvoidPods"
	resourceLimits  = "NodeResourceLimits"
	selectorSpread  = "SelectorSpread"
	serviceAffinity = "ServiceAffinity"
)

func entry(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

// editArgs changes a plugin's arguments, and adds its pluginConfig entry if there is none.
func editArgs[T any](profile *settingsv1.Profile, plugin string, edit func(*T)) {
	args := schedconfig.ArgsOf[T](*profile, plugin)
	edit(&args)

	i := slices.IndexFunc(profile.PluginConfig, func(c settingsv1.PluginConfig) bool { return c.Name == plugin })
	if i < 0 {
		i = len(profile.PluginConfig)
		profile.PluginConfig = append(profile.PluginConfig, settingsv1.PluginConfig{Name: plugin})
	}
	profile.PluginConfig[i].Args = marshalArgs(args)
}

// marshalArgs encodes arguments without false and null fields, which upstream's types write even when they are unset.
func marshalArgs[T any](args T) json.RawMessage {
	// Upstream's argument types are structs that always marshal.
	var fields map[string]json.RawMessage
	raw, _ := json.Marshal(args)
	_ = json.Unmarshal(raw, &fields)

	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool {
		return string(value) == "false" || string(value) == "null"
	})
	raw, _ = json.Marshal(fields)
	return raw
}

func enable(profile *settingsv1.Profile, point, plugin string) {
	set := profile.Plugins[point]
	set.Enabled = append(set.Enabled, settingsv1.Plugin{Name: plugin})
	profile.Plugins[point] = set
}

func disable(profile *settingsv1.Profile, point, plugin string) {
	set := profile.Plugins[point]
	set.Disabled = append(set.Disabled, settingsv1.Plugin{Name: plugin})
	profile.Plugins[point] = set
}

func lists(plugins []settingsv1.Plugin, name string) bool {
	return slices.ContainsFunc(plugins, func(p settingsv1.Plugin) bool { return p.Name == name })
}

var everyPlugin = settingsv1.Plugin{Name: settingsv1.AllPlugins}
