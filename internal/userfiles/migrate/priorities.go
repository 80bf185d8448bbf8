package migrate

import (
	"maps"
	"math"
	"slices"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

type priority struct {
	Name     string            `json:"name"`
	Weight   int64             `json:"weight"`
	Argument *priorityArgument `json:"argument"`
}

type priorityArgument struct {
	ServiceAntiAffinity *struct {
		Label string `json:"label"`
	} `json:"serviceAntiAffinity"`
	LabelPreference *struct {
		Label    string `json:"label"`
		Presence bool   `json:"presence"`
	} `json:"labelPreference"`
	Ratio *ratioArgs `json:"requestedToCapacityRatioArguments"`
}

// plugins lists the plugins that the argument configures. A valid argument configures exactly one.
func (a *priorityArgument) plugins() (names []string) {
	if a != nil && a.LabelPreference != nil {
		names = append(names, nodeLabel)
	}
	if a != nil && a.ServiceAntiAffinity != nil {
		names = append(names, serviceAffinity)
	}
	if a != nil && a.Ratio != nil {
		names = append(names, capacityRatio)
	}
	return names
}

const (
	equalPriority = "EqualPriority"
	// maxPriorityWeight is the lowest weight that Kubernetes 1.22 refused as too large.
	maxPriorityWeight = math.MaxInt64 / 10
)

// scorerOf maps each priority of Kubernetes 1.22 to the plugin that implemented it in that version.
var scorerOf = map[string]string{
	"BalancedResourceAllocation":  balanced,
	"EvenPodsSpreadPriority":      spread,
	"ImageLocalityPriority":       imageLocality,
	"InterPodAffinityPriority":    podAffinity,
	"LeastRequestedPriority":      leastAllocated,
	"MostRequestedPriority":       mostAllocated,
	"NodeAffinityPriority":        nodeAffinity,
	"NodePreferAvoidPodsPriority": preferAvoid,
	"SelectorSpreadPriority":      selectorSpread,
	"ServiceSpreadingPriority":    selectorSpread,
	"TaintTolerationPriority":     taints,
}

// prioritiesWithArgument are the three plugins that a priority's argument can configure.
// Their names were also built-in priorities.
var prioritiesWithArgument = []string{nodeLabel, serviceAffinity, capacityRatio}

func (p priority) isBuiltIn() bool {
	return scorerOf[p.Name] != "" || p.Name == equalPriority || slices.Contains(prioritiesWithArgument, p.Name)
}

// configures returns the plugin that the priority's argument configures, or "".
// The scheduler ignored the argument of a priority with a built-in name.
func (p priority) configures() string {
	plugins := p.Argument.plugins()
	if len(plugins) == 0 || p.isBuiltIn() {
		return ""
	}
	return plugins[0]
}

func (m *migration) priorities(profile *settingsv1.Profile, priorities []priority) {
	m.checkPriorities(priorities)
	if m.Notes.Refuses() {
		return
	}

	// Of two entries for one plugin, the scheduler kept the last.
	var scorers []scorer
	var ratio ratioArgs
	for i, p := range priorities {
		path := entry("priorities", i)
		plugin := scorerOf[p.Name]
		switch {
		case p.configures() == serviceAffinity:
			m.lose(path, "serviceAntiAffinity (%s) has no equivalent and is left out; "+
				"the nearest is the PodTopologySpread plugin's defaultConstraints, "+
				"with the topologyKey %s", p.Name, p.Argument.ServiceAntiAffinity.Label)
		case p.configures() == nodeLabel:
			m.lose(path, "labelPreference (%s) has no equivalent and is left out; "+
				"the nearest is the NodeAffinity plugin's addedAffinity, "+
				"with a preferred term for the label %s", p.Name, p.Argument.LabelPreference.Label)
		case p.configures() == capacityRatio:
			plugin = capacityRatio
			ratio = *p.Argument.Ratio
		case p.Name == capacityRatio:
			plugin = capacityRatio
		case p.Name == equalPriority:
			m.note(path, "%s gave every node the same score, so leaving it out changes nothing", p.Name)
		}
		if p.Argument != nil && p.isBuiltIn() {
			m.note(path+".argument", ignoredArgument, p.Name)
		}
		if p.Weight > math.MaxInt32 && plugin != "" {
			m.lose(path+".weight", "is lowered to today's limit of %d", math.MaxInt32)
		}

		if plugin != "" {
			scorers = slices.DeleteFunc(scorers, func(s scorer) bool { return s.plugin == plugin })
			scorers = append(scorers, scorer{plugin, int32(min(p.Weight, math.MaxInt32)), path, p.Name})
		}
	}

	weights := m.todaysWeights(profile, scorers, map[string]ratioArgs{capacityRatio: ratio})
	spreadsReplicas := slices.ContainsFunc(scorers, func(s scorer) bool { return s.plugin == selectorSpread })
	if weights[spread] > 0 && !spreadsReplicas {
		spreadOnlyOnRequest(profile)
	}

	set := settingsv1.PluginSet{Disabled: []settingsv1.Plugin{everyPlugin}}
	for _, plugin := range slices.Sorted(maps.Keys(weights)) {
		set.Enabled = append(set.Enabled, settingsv1.Plugin{Name: plugin, Weight: new(weights[plugin])})
	}
	profile.Plugins[settingsv1.Score] = set
}

// spreadOnlyOnRequest sets defaultingType to List, which switches off the built-in constraints of PodTopologySpread.
func spreadOnlyOnRequest(profile *settingsv1.Profile) {
	editArgs(profile, spread, func(args *schedulerv1.PodTopologySpreadArgs) {
		args.DefaultingType = schedulerv1.ListDefaulting
	})
}

// checkPriorities refuses the priorities that Kubernetes 1.22 refused.
func (m *migration) checkPriorities(priorities []priority) {
	firstWeight := map[string]int64{}
	var preferred labelRules
	for i, p := range priorities {
		path := entry("priorities", i)
		plugins := p.Argument.plugins()
		if p.Weight <= 0 {
			m.fail(path+".weight", "must be above 0, but is %d", p.Weight)
		} else if p.Weight >= maxPriorityWeight {
			m.fail(path+".weight", "must be below %d, but is %d", maxPriorityWeight, p.Weight)
		}

		isIgnored := p.Name == equalPriority && len(plugins) > 0
		switch {
		case p.Argument != nil && len(plugins) != 1 && !isIgnored:
			m.fail(path+".argument",
				"must have one of serviceAntiAffinity, labelPreference and requestedToCapacityRatioArguments")
		case p.configures() == nodeLabel:
			preferred.add(path, p.Argument.LabelPreference.Presence, []string{p.Argument.LabelPreference.Label})
		case p.configures() == capacityRatio:
			m.checkRatio(path+".argument.requestedToCapacityRatioArguments", *p.Argument.Ratio)
		case p.Argument == nil && !p.isBuiltIn():
			known := slices.Collect(maps.Keys(scorerOf))
			m.fail(path+".name", "unknown priority %q%s; Kubernetes 1.22 took a name of your own only with an argument",
				p.Name, finding.Suggest(p.Name, known))
		}
		if len(plugins) == 0 {
			continue
		}

		earlier, isRepeated := firstWeight[plugins[0]]
		switch {
		case !isRepeated:
			firstWeight[plugins[0]] = p.Weight
		case plugins[0] == capacityRatio:
			m.fail(path+".argument", "only one priority can have requestedToCapacityRatioArguments; remove one")
		case earlier != p.Weight:
			m.fail(path+".weight", "must be %d, as in the earlier priority with this kind of argument", earlier)
		}
	}
	m.findContradictions(preferred)
}

func (m *migration) checkRatio(path string, ratio ratioArgs) {
	m.Notes = append(m.Notes, check.Shape(path+".shape", ratio.Shape)...)
	for i, resource := range ratio.Resources {
		if resource.Weight < 1 {
			m.fail(entry(path+".resources", i)+".weight", "must be above 0, but is %d", resource.Weight)
		}
	}
}
