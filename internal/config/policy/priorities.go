package policy

import (
	"fmt"
	"maps"
	"slices"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

type priority struct {
	Name     string `json:"name"`
	Weight   int32  `json:"weight"`
	Argument struct {
		ServiceAntiAffinity *struct {
			Label string `json:"label"`
		} `json:"serviceAntiAffinity"`
		LabelPreference *struct {
			Label    string `json:"label"`
			Presence bool   `json:"presence"`
		} `json:"labelPreference"`
		Ratio *struct {
			Shape     []schedulerv1.UtilizationShapePoint `json:"shape"`
			Resources []schedulerv1.ResourceSpec          `json:"resources"`
		} `json:"requestedToCapacityRatioArguments"`
	} `json:"argument"`
}

var scorerOf = map[string]string{
	"BalancedResourceAllocation": "NodeResourcesBalancedAllocation",
	"EvenPodsSpreadPriority":     "PodTopologySpread",
	"ImageLocalityPriority":      "ImageLocality",
	"InterPodAffinityPriority":   "InterPodAffinity",
	"NodeAffinityPriority":       "NodeAffinity",
	"SelectorSpreadPriority":     "PodTopologySpread",
	"ServiceSpreadingPriority":   "PodTopologySpread",
	"TaintTolerationPriority":    "TaintToleration",
}

var strategyOf = map[string]schedulerv1.ScoringStrategyType{
	"LeastRequestedPriority": schedulerv1.LeastAllocated,
	"MostRequestedPriority":  schedulerv1.MostAllocated,
}

var gonePriorities = map[string]string{
	"EqualPriority": "gave every node the same score, so leaving it out changes nothing",
	"NodePreferAvoidPodsPriority": "has no equivalent and is left out; " +
		"the nearest is a PreferNoSchedule taint on the nodes to avoid",
	"ResourceLimitsPriority": "has no equivalent and is left out; the nearest is to set requests close to limits",
	"RequestedToCapacityRatioPriority": "has no requestedToCapacityRatioArguments and is left out; " +
		"the nearest is NodeResourcesFit with LeastAllocated",
}

// fitScore is one priority that asks for NodeResourcesFit, which has room for a single strategy.
type fitScore struct {
	path, name string
	weight     int32
	strategy   schedulerv1.ScoringStrategy
}

func (m *migration) priorities(priorities []priority) {
	weights := map[string]int32{}
	var fits []fitScore
	for i, p := range priorities {
		path := fmt.Sprintf("priorities[%d]", i)
		if p.Weight <= 0 {
			m.fail(path+".weight", "must be above 0, but is %d", p.Weight)
			continue
		}

		argument := p.Argument
		switch {
		case argument.ServiceAntiAffinity != nil:
			m.note(path, "serviceAntiAffinity (%s) has no equivalent and is left out; "+
				"the nearest is the PodTopologySpread plugin's defaultConstraints, "+
				"with the topologyKey %s", p.Name, argument.ServiceAntiAffinity.Label)
		case argument.LabelPreference != nil:
			m.note(path, "labelPreference (%s) has no equivalent and is left out; "+
				"the nearest is the NodeAffinity plugin's addedAffinity, "+
				"with a preferred term for the label %s", p.Name, argument.LabelPreference.Label)
		case argument.Ratio != nil:
			fits = append(fits, fitScore{path, p.Name, p.Weight, schedulerv1.ScoringStrategy{
				Type: schedulerv1.RequestedToCapacityRatio, Resources: argument.Ratio.Resources,
				RequestedToCapacityRatio: &schedulerv1.RequestedToCapacityRatioParam{Shape: argument.Ratio.Shape},
			}})
		case strategyOf[p.Name] != "":
			fits = append(fits, fitScore{path, p.Name, p.Weight, schedulerv1.ScoringStrategy{Type: strategyOf[p.Name]}})
		case gonePriorities[p.Name] != "":
			m.note(path, "%s %s", p.Name, gonePriorities[p.Name])
		case scorerOf[p.Name] == "":
			known := slices.Concat(
				slices.Collect(maps.Keys(scorerOf)),
				slices.Collect(maps.Keys(strategyOf)),
				slices.Collect(maps.Keys(gonePriorities)))
			m.fail(path+".name", "unknown priority %q%s", p.Name, finding.Suggest(p.Name, known))
		default:
			plugin := scorerOf[p.Name]
			if weights[plugin] > 0 {
				m.note(path, "%s and an earlier priority are both %s now, which gets the higher of their weights",
					p.Name, plugin)
			}
			weights[plugin] = max(weights[plugin], p.Weight)
		}
	}

	if len(fits) > 0 {
		weights["NodeResourcesFit"] = m.resourceScoring(fits)
	}

	spreadsReplicas := func(p priority) bool {
		return p.Name == "SelectorSpreadPriority" || p.Name == "ServiceSpreadingPriority"
	}
	if weights["PodTopologySpread"] > 0 && !slices.ContainsFunc(priorities, spreadsReplicas) {
		// EvenPodsSpreadPriority alone heeded only a pod's own constraints, and an empty list of defaults says so.
		setArgs(m, "PodTopologySpread", schedulerv1.PodTopologySpreadArgs{DefaultingType: schedulerv1.ListDefaulting})
	}

	set := schedconfig.PluginSet{Disabled: []schedconfig.Plugin{{Name: schedconfig.AllPlugins}}}
	for _, plugin := range slices.Sorted(maps.Keys(weights)) {
		set.Enabled = append(set.Enabled, schedconfig.Plugin{Name: plugin, Weight: new(weights[plugin])})
	}

	m.profile.Plugins[schedconfig.Score] = set
}

// resourceScoring keeps the heaviest of the strategies, and returns its weight.
func (m *migration) resourceScoring(fits []fitScore) int32 {
	kept := slices.MaxFunc(fits, func(a, b fitScore) int { return int(a.weight - b.weight) })
	for _, fit := range fits {
		if fit.path != kept.path {
			m.note(fit.path, "%s is left out: resources are scored by one strategy now, "+
				"and %s, with weight %d, is kept; "+
				"the nearest to both together is RequestedToCapacityRatio with a shape of your own",
				fit.name, kept.name, kept.weight)
		}
	}
	setArgs(m, "NodeResourcesFit", schedulerv1.NodeResourcesFitArgs{ScoringStrategy: &kept.strategy})
	return kept.weight
}
