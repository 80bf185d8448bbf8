package migrate

import (
	"cmp"
	"slices"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// scorer is a plugin that scored in the old scheduler.
type scorer struct {
	plugin string
	weight int32
	// path and name are as in the input. The name is empty for a default.
	path, name string
}

var strategyOf = map[string]schedulerv1.ScoringStrategyType{
	leastAllocated: schedulerv1.LeastAllocated,
	mostAllocated:  schedulerv1.MostAllocated,
	capacityRatio:  schedulerv1.RequestedToCapacityRatio,
}

const avoidIsGone = "has no equivalent, so the nodes' preferAvoidPods annotation is ignored; " +
	"the nearest is a PreferNoSchedule taint on the nodes to avoid"

// todaysWeights returns the weights of the v1 plugins that replace the scorers, and puts their arguments in profile.
func (m *migration) todaysWeights(
	profile *settingsv1.Profile, scorers []scorer, args map[string]ratioArgs,
) map[string]int32 {
	weights := map[string]int32{}
	var fits []fitScore
	var replicas *scorer
	for _, s := range scorers {
		score := fitScore{path: s.path, name: cmp.Or(s.name, s.plugin), weight: s.weight}
		switch s.plugin {
		case fit:
			score.strategy = schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](*profile, fit).ScoringStrategy
			fits = append(fits, score)
		case leastAllocated, mostAllocated, capacityRatio:
			if s.name != "" || len(args[s.plugin].Resources) > 0 {
				score.strategy = args[s.plugin].strategy(strategyOf[s.plugin])
			}
			fits = append(fits, score)
		case selectorSpread:
			replicas = &s
		case preferAvoid:
			if s.name == "" {
				m.note(s.path, "%s, which scored by default, %s", preferAvoid, avoidIsGone)
			} else {
				m.lose(s.path, "%s %s", s.name, avoidIsGone)
			}
		case resourceLimits:
			m.lose(s.path, "%s has no equivalent and is left out; the nearest is requests close to limits", s.name)
		case nodeLabel, serviceAffinity: // convertLabels and enabledAt report these as lost.
		default:
			weights[s.plugin] = s.weight
		}
	}

	if len(fits) > 0 {
		weights[fit] = m.scoreResources(profile, fits)
	}
	if replicas != nil {
		weights[spread] = cmp.Or(weights[spread], replicas.weight)
		m.noteReplicas(*replicas, weights[spread], slices.ContainsFunc(scorers, isSpread))
	}
	return weights
}

func isSpread(s scorer) bool { return s.plugin == spread }

func (m *migration) noteReplicas(replicas scorer, weight int32, isShared bool) {
	switch {
	case replicas.name == "":
	case isShared && replicas.weight != weight:
		m.note(replicas.path, "%s is part of PodTopologySpread now, which keeps its own weight of %d",
			replicas.name, weight)
	default:
		m.note(replicas.path, "%s is part of PodTopologySpread now", replicas.name)
	}
}
