package migrate

import (
	"cmp"
	"maps"
	"slices"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// defaultWeights are those of the last scheduler that read each version.
func defaultWeights(version apiVersion) map[string]int32 {
	weights := map[string]int32{balanced: 1, imageLocality: 1, nodeAffinity: 1, podAffinity: 1, taints: 1, spread: 2}
	switch version {
	case v1alpha1, v1alpha2:
		maps.Copy(weights, map[string]int32{leastAllocated: 1, preferAvoid: 10000, spread: 1, selectorSpread: 1})
	case v1beta1:
		maps.Copy(weights, map[string]int32{leastAllocated: 1, preferAvoid: 10000})
	case v1beta2:
		weights[fit] = 1
	default:
		maps.Copy(weights, map[string]int32{fit: 1, nodeAffinity: 2, podAffinity: 2, taints: 3})
	}
	return weights
}

func scorersOf(weights map[string]int32) (scorers []scorer) {
	for _, plugin := range slices.Sorted(maps.Keys(weights)) {
		scorers = append(scorers, scorer{plugin: plugin, weight: weights[plugin]})
	}
	return scorers
}

// defaultScorers goes by the version, and by the provider or Policy that v1alpha1 could name.
func (m *migration) defaultScorers(old oldConfig, version apiVersion) []scorer {
	source := old.AlgorithmSource
	scorers := scorersOf(defaultWeights(version))
	switch {
	case m.policyFollows:
		return scorersOf(defaultWeights(v1)) // They change nothing, which leaves it to the Policy.
	case source.Policy != nil:
		m.lose("algorithmSource.policy", "names a Policy in %s, which is not part of the result; "+
			"give both files to migrate", source.Policy)
	case source.Provider == "ClusterAutoscalerProvider":
		i := slices.IndexFunc(scorers, func(s scorer) bool { return s.plugin == leastAllocated })
		scorers[i] = scorer{mostAllocated, 1, "algorithmSource.provider", mostAllocated}
	case source.Provider != "" && source.Provider != "DefaultProvider":
		m.fail("algorithmSource.provider", "must be DefaultProvider or ClusterAutoscalerProvider, but is %q",
			source.Provider)
	}
	return scorers
}

// scorersUnder applies a profile's lists to the defaults, as a scheduler does. What the profile lists comes first.
func (p *oldProfile) scorersUnder(plugins settingsv1.Plugins, scorers []scorer) []scorer {
	for _, point := range []string{settingsv1.MultiPoint, settingsv1.Score} {
		var listed []scorer
		replaced := map[string]bool{}
		for i, plugin := range plugins[point].Enabled {
			name := lastName(plugin.Name)
			if point == settingsv1.Score || isKnownToScore(name) {
				weight := cmp.Or(ptr.Deref(plugin.Weight, 0), 1)
				listed = append(listed, scorer{name, weight, entry(p.path(point)+".enabled", i), plugin.Name})
				replaced[name] = true
			}
		}
		for _, plugin := range plugins[point].Disabled {
			replaced[lastName(plugin.Name)] = true
		}

		// A file may have had only its version changed, and still swap the plugin that once was the default.
		swapsStrategy := replaced[leastAllocated] &&
			slices.ContainsFunc(listed, func(s scorer) bool { return strategyOf[s.plugin] != "" })
		scorers = slices.Concat(listed, slices.DeleteFunc(slices.Clone(scorers), func(s scorer) bool {
			isFormerDefault := s.plugin == fit && s.name == "" && swapsStrategy
			return replaced[s.plugin] || replaced[settingsv1.AllPlugins] || isFormerDefault
		}))
	}
	return scorers
}

func isKnownToScore(plugin string) bool {
	isGoneScorer := strategyOf[plugin] != "" || plugin == selectorSpread || plugin == preferAvoid
	return isGoneScorer || defaultWeights(v1)[plugin] > 0
}

// convertScores lists under score whatever must differ from today's defaults for the same plugins to weigh the same.
func (p *oldProfile) convertScores(old settingsv1.Plugins, defaults []scorer) {
	scorers := p.scorersUnder(old, defaults)
	args := map[string]ratioArgs{}
	for plugin := range strategyOf {
		args[plugin] = schedconfig.ArgsOf[ratioArgs](p.goneArgs, plugin)
	}
	for i := range scorers {
		scorers[i].path = cmp.Or(scorers[i].path, p.path(settingsv1.Score))
	}
	wanted := p.todaysWeights(p.Profile, scorers, args)

	present := map[string]int32{}
	for _, s := range p.scorersUnder(p.Plugins, scorersOf(defaultWeights(v1))) {
		present[s.plugin] = s.weight
	}

	set := p.Plugins[settingsv1.Score]
	isPinned := false
	for _, plugin := range slices.Sorted(maps.Keys(defaultWeights(v1))) {
		switch wanted[plugin] {
		case present[plugin]:
		case 0:
			set.Disabled = append(set.Disabled, settingsv1.Plugin{Name: plugin})
		default:
			set.Enabled = slices.DeleteFunc(set.Enabled, func(p settingsv1.Plugin) bool { return p.Name == plugin })
			set.Enabled = append(set.Enabled, settingsv1.Plugin{Name: plugin, Weight: new(wanted[plugin])})
			isPinned = isPinned || slices.ContainsFunc(scorers, func(s scorer) bool {
				return s.plugin == plugin && s.name == ""
			})
		}
	}
	p.Plugins[settingsv1.Score] = set
	if isPinned {
		p.note(p.path(settingsv1.Score), "this version had other default weights, which are now written out; "+
			"remove them to score as today's scheduler does")
	}

	p.convertDefaultSpread(scorers, wanted[spread] > 0)
}

// convertDefaultSpread keeps the replicas of a workload spread exactly where they were.
func (p *oldProfile) convertDefaultSpread(scorers []scorer, spreadScores bool) {
	spreadsReplicas := slices.ContainsFunc(scorers, func(s scorer) bool { return s.plugin == selectorSpread })
	hadNoDefaultSpread := p.version <= v1alpha2 && !p.policyFollows && spreadScores && !spreadsReplicas
	spreadArgs := schedconfig.ArgsOf[schedulerv1.PodTopologySpreadArgs](*p.Profile, spread)
	// Until v1beta2, default constraints needed no defaultingType.
	isImplied := p.version <= v1beta1 && len(spreadArgs.DefaultConstraints) > 0 && spreadArgs.DefaultingType == ""
	if hadNoDefaultSpread || isImplied {
		spreadOnlyOnRequest(p.Profile)
	}

	hasNoDefaults := spreadArgs.DefaultingType == schedulerv1.ListDefaulting && len(spreadArgs.DefaultConstraints) == 0
	if spreadsReplicas && hasNoDefaults {
		p.note(p.path(settingsv1.Score), "PodTopologySpread gets its built-in constraints, in SelectorSpread's place")
		editArgs(p.Profile, spread, func(args *schedulerv1.PodTopologySpreadArgs) {
			args.DefaultingType = schedulerv1.SystemDefaulting
		})
	}
}
