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

// defaultWeights returns the default score weights of the last scheduler that read a configuration version.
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

// defaultScorers returns the plugins that scored by default.
// They depend on the version, and in v1alpha1 on algorithmSource.
func (m *migration) defaultScorers(old oldConfig, version apiVersion) []scorer {
	source := old.AlgorithmSource
	scorers := scorersOf(defaultWeights(version))
	switch {
	case m.policyFollows:
		return scorersOf(defaultWeights(v1)) // v1's defaults add no entries, so the Policy decides.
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

// scorersUnder returns the plugins that score once a profile's lists are applied to the defaults, as a scheduler
// applies them. Those that the profile lists come first.
func (p *oldProfile) scorersUnder(plugins settingsv1.Plugins, scorers []scorer) []scorer {
	for _, point := range []string{settingsv1.MultiPoint, settingsv1.Score} {
		var listed []scorer
		replaced := map[string]bool{}
		for i, plugin := range plugins[point].Enabled {
			name := canonicalName(plugin.Name)
			if point == settingsv1.Score || isKnownToScore(name) {
				weight := cmp.Or(ptr.Deref(plugin.Weight, 0), 1)
				listed = append(listed, scorer{name, weight, entry(p.path(point)+".enabled", i), plugin.Name})
				replaced[name] = true
			}
		}
		for _, plugin := range plugins[point].Disabled {
			replaced[canonicalName(plugin.Name)] = true
		}

		// A file whose apiVersion alone was updated may still replace NodeResourcesLeastAllocated, the old default.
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

// convertScores adds to plugins.score the entries that make a v1 scheduler use the old plugins and weights.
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

// convertDefaultSpread sets the defaultingType of PodTopologySpread, so that pods without constraints of their own are
// spread if, and only if, the old scheduler spread them.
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
