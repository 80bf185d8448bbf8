package harm

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// lostOutOfTreeFilters warns of the out-of-tree filter plugins and the extenders that the candidate drops.
// That is only a warning, since the twin cannot tell which workloads depend on them.
func (c Comparison) lostOutOfTreeFilters(workloads []workload) (warnings []string) {
	for _, profile := range c.Candidate.Config.Profiles {
		isInUse := slices.ContainsFunc(workloads, func(w workload) bool { return w.profile == profile.SchedulerName })
		before, wasServed := c.Running.Config.Profile(profile.SchedulerName)
		lost := sets.List(outOfTreeFilters(before).Difference(outOfTreeFilters(profile)))
		if isInUse && wasServed && len(lost) > 0 {
			warnings = append(warnings, fmt.Sprintf(
				"the profile %s no longer filters with %s; it is not known which workloads depend on that",
				profile.SchedulerName, Enumerate(lost, maxNames)))
		}
	}

	return append(warnings, c.lostExtenders(workloads)...)
}

func (c Comparison) lostExtenders(workloads []workload) (warnings []string) {
	before := c.Running.Config.Extenders
	after := c.Candidate.Config.Extenders
	if countFilteringEveryPod(after) < countFilteringEveryPod(before) {
		warnings = append(warnings,
			"an extender no longer filters every pod; it is not known which workloads depend on that")
	}

	users := resourceUsers(workloads, c.Candidate.Scheduler)
	unmanaged := managedResources(before...).Difference(managedResources(after...))
	unfiltered := managedResources(withFilterVerb(before)...).Difference(managedResources(withFilterVerb(after)...))
	for _, resource := range sets.List(unmanaged.Union(unfiltered)) {
		verb := "filters for"
		if unmanaged.Has(resource) {
			verb = "manages"
		}
		if len(users[resource]) > 0 {
			warnings = append(warnings, fmt.Sprintf("no extender %s %s any longer, which pods of %s ask for",
				verb, resource, Enumerate(users[resource], maxNames)))
		}
	}
	return warnings
}

func withFilterVerb(extenders []settingsv1.Extender) []settingsv1.Extender {
	return slices.DeleteFunc(slices.Clone(extenders), func(e settingsv1.Extender) bool { return e.FilterVerb == "" })
}

func countFilteringEveryPod(extenders []settingsv1.Extender) (count int) {
	for _, extender := range withFilterVerb(extenders) {
		if len(extender.ManagedResources) == 0 {
			count++
		}
	}
	return count
}

// outOfTreeFilters names the plugins of a profile that are not built in, and that may filter.
func outOfTreeFilters(profile settingsv1.Profile) sets.Set[string] {
	names := sets.New[string]()
	plugins := profile.Plugins
	for _, plugin := range slices.Concat(plugins[settingsv1.MultiPoint].Enabled, plugins[settingsv1.Filter].Enabled) {
		if !schedconfig.IsBuiltIn(plugin.Name) && plugins.Runs(plugin.Name, settingsv1.Filter) {
			names.Insert(plugin.Name)
		}
	}
	return names
}

// resourceUsers names, for each extended resource, the workloads of a scheduler that ask for it.
func resourceUsers(workloads []workload, scheduler twin.Scheduler) map[corev1.ResourceName][]string {
	users := map[corev1.ResourceName][]string{}
	for _, w := range workloads {
		if scheduler.Serves(w.profile) {
			for resource := range extendedResourcesOf(w.pods...) {
				users[resource] = append(users[resource], w.name)
			}
		}
	}
	return users
}

func extendedResourcesOf(pods ...*corev1.Pod) sets.Set[corev1.ResourceName] {
	resources := sets.New[corev1.ResourceName]()
	for _, pod := range pods {
		for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
			for i := range containers {
				for name := range containers[i].Resources.Requests {
					if snapshot.IsExtended(name) {
						resources.Insert(name)
					}
				}
			}
		}
	}
	return resources
}
