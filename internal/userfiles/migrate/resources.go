package migrate

import (
	"cmp"
	"math"
	"slices"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const maxResourceWeight = 100

// ratioArgs are the arguments of RequestedToCapacityRatio. The least and most allocated plugins had only Resources.
type ratioArgs struct {
	Shape     []schedulerv1.UtilizationShapePoint `json:"shape"`
	Resources []schedulerv1.ResourceSpec          `json:"resources"`
}

func (r ratioArgs) strategy(kind schedulerv1.ScoringStrategyType) *schedulerv1.ScoringStrategy {
	strategy := &schedulerv1.ScoringStrategy{Type: kind, Resources: r.Resources}
	if kind == schedulerv1.RequestedToCapacityRatio {
		strategy.RequestedToCapacityRatio = &schedulerv1.RequestedToCapacityRatioParam{Shape: r.Shape}
	}
	return strategy
}

// fitScore is one old plugin's way of scoring resources. NodeResourcesFit supports only one at a time.
type fitScore struct {
	path, name string
	weight     int32
	// strategy is nil for the default.
	strategy *schedulerv1.ScoringStrategy
}

// scoreResources gives NodeResourcesFit the strategy with the highest weight, and returns that weight.
// In a tie the first one wins. The others are reported as lost.
func (m *migration) scoreResources(profile *settingsv1.Profile, fits []fitScore) int32 {
	kept := slices.MaxFunc(fits, func(a, b fitScore) int { return cmp.Compare(a.weight, b.weight) })
	for _, other := range fits {
		if other.name != kept.name {
			m.lose(other.path, "%s is left out: resources are scored by one strategy now, "+
				"and %s, with weight %d, is kept; "+
				"the nearest to both together is RequestedToCapacityRatio with a shape of your own",
				other.name, kept.name, kept.weight)
		}
	}

	present := schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](*profile, fit).ScoringStrategy
	if kept.strategy != nil {
		m.scaleWeights(kept.path, kept.strategy.Resources)
	}
	if kept.strategy != nil || present != nil {
		editArgs(profile, fit, func(args *schedulerv1.NodeResourcesFitArgs) { args.ScoringStrategy = kept.strategy })
	}
	return kept.weight
}

// scaleWeights scales resource weights down to at most maxResourceWeight. Only their ratio matters.
func (m *migration) scaleWeights(path string, resources []schedulerv1.ResourceSpec) {
	var heaviest, divisor int64
	for _, resource := range resources {
		heaviest = max(heaviest, resource.Weight)
		divisor = gcd(divisor, max(resource.Weight, 1))
	}
	if heaviest <= maxResourceWeight {
		return
	}

	isExact := heaviest/divisor <= maxResourceWeight
	for i, resource := range resources {
		weight := max(resource.Weight, 1)
		if isExact {
			resources[i].Weight = weight / divisor
		} else {
			resources[i].Weight = max(1, int64(math.Round(float64(weight)/float64(heaviest)*maxResourceWeight)))
		}
	}
	if isExact {
		m.note(path, "the resources' weights are divided by %d, since the limit is now 100", divisor)
	} else {
		m.lose(path, "the resources' weights are scaled into 1 to 100, which rounds their ratio")
	}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		rest := a % b
		a = b
		b = rest
	}
	return a
}
