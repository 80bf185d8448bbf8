package schedconfig

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The rows of "How the file is merged" in docs/configuration.md.
func TestMergeRules(t *testing.T) {
	const (
		fit         = `"pluginConfig":[{"name":"NodeResourcesFit","args":{"scoringStrategy":{"type":"MostAllocated"}}}]`
		presetScore = `"plugins":{"score":{"enabled":[{"name":"NodeResourcesFit","weight":5}],` +
			`"disabled":[{"name":"NodeResourcesBalancedAllocation"}]}}`
	)
	lighterScore := strings.Replace(presetScore, "5", "2", 1)
	for user, want := range map[string]string{
		`{schedulerName: packer}`: presetScore + "," + fit + `},{"schedulerName":"packer"`,
		`{plugins: {score: {enabled: [{name: NodeResourcesBalancedAllocation}]}}}`: `"plugins":{"score":{"enabled":[` +
			`{"name":"NodeResourcesFit","weight":5},` +
			`{"name":"NodeResourcesBalancedAllocation"}]}},` + fit,
		`{plugins: {score: {enabled: [{name: NodeResourcesFit, weight: 2}]}}}`: lighterScore + "," + fit,
		`{plugins: {score: {enabled: [{name: NodeResourcesFit}]}}}`:            presetScore + "," + fit,
		`{plugins: {score: {disabled: [{name: "*"}]}}}`: `"plugins":{"score":{"disabled":[` +
			`{"name":"NodeResourcesBalancedAllocation"},{"name":"*"}]}},` + fit,
		`{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {resources: [{name: cpu}]}}}]}`: presetScore +
			"," + strings.Replace(fit, `"type"`, `"resources":[{"name":"cpu"}],"type"`, 1),
	} {
		text := fmt.Appendf(nil, "{apiVersion: %s, kind: %s, profiles: [%s]}", APIVersion, Kind, user)
		config, _, findings := Parse(text)
		if findings != nil {
			t.Fatal(findings)
		}
		merged := must(Merge(must(Preset(settingsv1.HighNodeUtilization, "/k", election)), config))
		got := string(must(json.Marshal(merged.Profiles)))
		diff := cmp.Diff(`[{"schedulerName":"default-scheduler",`+want+"}]", got)
		if diff != "" {
			t.Errorf("%s (-want +got):\n%s", user, diff)
		}
	}
}

func TestAScorerOverNoScoringGetsItsPreScoreStep(t *testing.T) {
	scorer := settingsv1.Plugins{settingsv1.Score: {Enabled: []settingsv1.Plugin{{Name: "TaintToleration"}}}}
	user := settingsv1.Configuration{Profiles: []settingsv1.Profile{{SchedulerName: DefaultProfile, Plugins: scorer}}}
	plugins := must(Merge(must(Preset(settingsv1.NoScoring, "/k", election)), user)).Profiles[0].Plugins
	runsBothSteps := plugins.Runs("TaintToleration", settingsv1.PreScore) &&
		plugins.Runs("TaintToleration", settingsv1.Score)
	if !runsBothSteps || plugins.Runs("ImageLocality", settingsv1.Score) {
		t.Errorf("got %v", plugins)
	}
}

var election = settingsv1.LeaderElection{LeaderElect: new(true), ResourceName: "lease"}

func randomConfig(random *rand.Rand) settingsv1.Configuration {
	some := func(all ...string) []string {
		return slices.DeleteFunc(all, func(string) bool { return random.IntN(2) == 0 })
	}
	config := settingsv1.Configuration{
		Parallelism:      new(random.Int32N(9)),
		EnableProfiling:  new(true),
		LeaderElection:   settingsv1.LeaderElection{LeaderElect: new(false)},
		ClientConnection: settingsv1.ClientConnection{Kubeconfig: "/mine", Burst: random.Int32N(9)},
	}
	for _, name := range some("first", DefaultProfile, "last") {
		profile := settingsv1.Profile{SchedulerName: name, Plugins: settingsv1.Plugins{}}
		for _, point := range some(settingsv1.MultiPoint, settingsv1.PreScore, settingsv1.Score, settingsv1.Filter) {
			set := settingsv1.PluginSet{Disabled: []settingsv1.Plugin{{Name: "NodePorts"}}}
			for _, plugin := range some("NodeResourcesFit", "NodeResourcesBalancedAllocation", "ImageLocality") {
				if random.IntN(2) == 0 {
					weight := 1 + random.Int32N(4)
					set.Enabled = append(set.Enabled, settingsv1.Plugin{Name: plugin, Weight: &weight})
				} else {
					set.Disabled = append(set.Disabled, settingsv1.Plugin{Name: plugin})
				}
			}
			for _, all := range some(settingsv1.AllPlugins) {
				set.Disabled = append(set.Disabled, settingsv1.Plugin{Name: all})
			}
			profile.Plugins[point] = set
		}
		for _, plugin := range some("NodeResourcesFit") {
			args := json.RawMessage(`{"ignoredResources":["a"]}`)
			profile.PluginConfig = append(profile.PluginConfig, settingsv1.PluginConfig{Name: plugin, Args: args})
		}
		config.Profiles = append(config.Profiles, profile)
	}
	return config
}

func TestMergeProperties(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		name := []settingsv1.PresetName{"", settingsv1.HighNodeUtilization, settingsv1.NoScoring}[random.IntN(3)]
		preset := must(Preset(name, "/k", election))
		user := randomConfig(random)
		text := func(c settingsv1.Configuration) string { return string(must(json.Marshal(c))) }
		before := text(preset) + text(user)
		merged := must(Merge(preset, user))
		holds := func(property string, ok bool) {
			if !ok {
				t.Fatalf("seed %d: not true that %s\nuser:   %s\nmerged: %s", seed, property, text(user), text(merged))
			}
		}
		holds("the inputs are unchanged", text(preset)+text(user) == before)
		keepsElection := cmp.Equal(merged.LeaderElection, election)
		keepsKubeconfig := merged.ClientConnection.Kubeconfig == "/k"
		holds("the operator keeps its fields", keepsElection && keepsKubeconfig && !*merged.EnableProfiling)

		keepsBurst := merged.ClientConnection.Burst == user.ClientConnection.Burst
		holds("the user keeps the others", *merged.Parallelism == *user.Parallelism && keepsBurst)

		names := merged.ProfileNames()
		defaultIsFirst := slices.Index(names, DefaultProfile) == 0
		holds("default-scheduler is served once", defaultIsFirst && !slices.Contains(names[1:], DefaultProfile))

		holds("merging again changes nothing", text(must(Merge(preset, merged))) == text(merged))
		for _, profile := range user.Profiles {
			result := merged.Profiles[slices.Index(merged.ProfileNames(), profile.SchedulerName)]
			isDefault := profile.SchedulerName == DefaultProfile
			holds("other profiles stay as written", isDefault || cmp.Equal(profile, result))
			for point, set := range profile.Plugins {
				for _, plugin := range set.Enabled {
					isAnother := func(p settingsv1.Plugin) bool { return p.Name != plugin.Name }
					same := slices.DeleteFunc(slices.Clone(result.Plugins[point].Enabled), isAnother)
					isThereOnce := cmp.Equal(same, settingsv1.PluginList{plugin})
					holds("what the user enables is there once, with the user's weight", isThereOnce)
				}
				for _, plugin := range set.Disabled {
					isBlanket := plugin.Name == settingsv1.AllPlugins || point == settingsv1.MultiPoint
					holds("what the user disables does not run", isBlanket || !result.Plugins.Runs(plugin.Name, point))
				}
			}
		}
	}
}
