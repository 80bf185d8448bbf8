package schedconfig

import (
	"encoding/json"
	"fmt"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Preset returns the configuration that a preset's name stands for.
func Preset(
	name settingsv1.PresetName, kubeconfig string, election settingsv1.LeaderElection,
) (settingsv1.Configuration, error) {
	profile := settingsv1.Profile{SchedulerName: DefaultProfile}
	switch name {
	case "", settingsv1.LowNodeUtilization:
	case settingsv1.HighNodeUtilization:
		profile.Plugins = settingsv1.Plugins{settingsv1.Score: {
			Enabled:  []settingsv1.Plugin{{Name: "NodeResourcesFit", Weight: new(int32(5))}},
			Disabled: []settingsv1.Plugin{{Name: "NodeResourcesBalancedAllocation"}},
		}}
		profile.PluginConfig = []settingsv1.PluginConfig{{
			Name: "NodeResourcesFit",
			Args: json.RawMessage(`{"scoringStrategy":{"type":"MostAllocated"}}`),
		}}
	case settingsv1.NoScoring:
		profile.Plugins = settingsv1.Plugins{
			settingsv1.PreScore: {Disabled: []settingsv1.Plugin{{Name: settingsv1.AllPlugins}}},
			settingsv1.Score:    {Disabled: []settingsv1.Plugin{{Name: settingsv1.AllPlugins}}},
		}
	default:
		return settingsv1.Configuration{}, fmt.Errorf("%q is not a profile; choose %s, %s or %s",
			name, settingsv1.LowNodeUtilization, settingsv1.HighNodeUtilization, settingsv1.NoScoring)
	}
	return settingsv1.Configuration{
		APIVersion:                APIVersion,
		Kind:                      Kind,
		LeaderElection:            election,
		ClientConnection:          settingsv1.ClientConnection{Kubeconfig: kubeconfig},
		EnableProfiling:           new(false),
		EnableContentionProfiling: new(false),
		Profiles:                  []settingsv1.Profile{profile},
	}, nil
}
