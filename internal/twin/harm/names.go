package harm

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// UnknownNameWarnings warns of the resources and labels that a configuration relies on, and that no node has.
func UnknownNameWarnings(config settingsv1.Configuration, cluster *snapshot.Snapshot) (warnings []string) {
	nodes := cluster.Nodes
	if len(nodes) == 0 {
		return nil
	}
	resources := sets.New[string]()
	labels := snapshot.LabelValues(nodes)
	for _, node := range nodes {
		for name, amount := range node.Status.Allocatable {
			if !amount.IsZero() {
				resources.Insert(string(name))
			}
		}
	}
	for _, class := range snapshot.Index[*resourcev1.DeviceClass](cluster) {
		if name := class.Spec.ExtendedResourceName; name != nil {
			resources.Insert(*name)
		}
	}
	resourceNames := sets.List(resources)
	labelKeys := sets.List(sets.KeySet(labels))

	for _, profile := range config.Profiles {
		warn := func(plugin, what, name string, known []string) {
			warnings = appendNew(warnings, fmt.Sprintf("%s of the profile %s names the %s %s, which no node has%s",
				plugin, profile.SchedulerName, what, finding.Clip(name, 100), finding.Suggest(name, known)))
		}
		for _, use := range resourcesOf(profile) {
			if !resources.Has(use.name) {
				warn(use.plugin, "resource", use.name, resourceNames)
			}
		}
		for _, use := range labelsOf(profile) {
			switch {
			case labels[use.name] == nil:
				warn(use.plugin, "label", use.name, labelKeys)
			case len(use.values) > 0 && !labels[use.name].HasAny(use.values...):
				warn(use.plugin, "label", use.name+"="+use.values[0], nil)
			}
		}
	}
	return warnings
}

// use is a resource name or a label key in a plugin's arguments.
type use struct {
	plugin, name string
	// values are the label values that the plugin accepts, if it lists any.
	values []string
}

func resourcesOf(profile settingsv1.Profile) (uses []use) {
	const (
		fit      = "NodeResourcesFit"
		balanced = "NodeResourcesBalancedAllocation"
	)
	strategy := schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](profile, fit).ScoringStrategy
	if strategy != nil {
		for _, resource := range strategy.Resources {
			uses = append(uses, use{plugin: fit, name: resource.Name})
		}
	}
	balance := schedconfig.ArgsOf[schedulerv1.NodeResourcesBalancedAllocationArgs](profile, balanced)
	for _, resource := range balance.Resources {
		uses = append(uses, use{plugin: balanced, name: resource.Name})
	}
	return uses
}

func labelsOf(profile settingsv1.Profile) (uses []use) {
	const (
		spread   = "PodTopologySpread"
		affinity = "NodeAffinity"
	)
	spreading := schedconfig.ArgsOf[schedulerv1.PodTopologySpreadArgs](profile, spread)
	for _, constraint := range spreading.DefaultConstraints {
		uses = append(uses, use{plugin: spread, name: constraint.TopologyKey})
	}

	// It is no mistake to exclude a label that no node has yet.
	excluding := []corev1.NodeSelectorOperator{corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpDoesNotExist}
	for _, term := range termsOf(schedconfig.ArgsOf[schedulerv1.NodeAffinityArgs](profile, affinity).AddedAffinity) {
		for _, requirement := range term.MatchExpressions {
			switch {
			case requirement.Operator == corev1.NodeSelectorOpIn:
				uses = append(uses, use{affinity, requirement.Key, requirement.Values})
			case !slices.Contains(excluding, requirement.Operator):
				uses = append(uses, use{plugin: affinity, name: requirement.Key})
			}
		}
	}
	return uses
}

func termsOf(affinity *corev1.NodeAffinity) (terms []corev1.NodeSelectorTerm) {
	if affinity == nil {
		return nil
	}
	if affinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		terms = affinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	}
	for _, preferred := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		terms = append(terms, preferred.Preference)
	}
	return terms
}
