package harm

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// filter is a check that a scheduler makes before it binds a pod.
type filter struct {
	schedconfig.FilterPlugin
	// gate is a feature gate without which the plugin does nothing.
	gate string
	// resource is set for NodeResourcesFit's check of one extended resource, which can be switched off by itself.
	resource corev1.ResourceName
	// isNeededBy reports whether a pod depends on the filter.
	// It is nil for a safety filter, on which every pod depends.
	isNeededBy func(*corev1.Pod) bool
}

// lostFilters returns each filter that the running scheduler has, the candidate lacks, and a workload depends on.
// A new profile is compared with the default one.
func (c Comparison) lostFilters(workloads []workload) (misplaced []Misplaced) {
	filters := filtersFor(c.Cluster, c.Candidate.Config)
	for _, profile := range c.Candidate.Config.Profiles {
		before := c.runningProfile(profile.SchedulerName)
		for _, f := range filters {
			if !f.runsIn(c.Running.Scheduler, before) || f.runsIn(c.Candidate.Scheduler, profile) {
				continue
			}

			lost := Misplaced{Profile: profile.SchedulerName, Pod: f.Refuses, Plugin: f.Name}
			isSafetyFilter := f.isNeededBy == nil
			if !isSafetyFilter {
				lost.Workloads = dependingOn(workloads, profile.SchedulerName, f.isNeededBy)
			}
			if isSafetyFilter || len(lost.Workloads) > 0 {
				misplaced = append(misplaced, lost)
			}
		}
	}
	return misplaced
}

func (c Comparison) runningProfile(name string) settingsv1.Profile {
	if profile, isServed := c.Running.Config.Profile(name); isServed {
		return profile
	}
	profile, _ := c.Running.Config.Profile(schedconfig.DefaultProfile) // The zero value has every default plugin.
	return profile
}

func (f filter) runsIn(scheduler twin.Scheduler, profile settingsv1.Profile) bool {
	if f.resource != "" {
		isLeftToExtender := slices.ContainsFunc(scheduler.Config.Extenders, func(e settingsv1.Extender) bool {
			return e.FilterVerb != "" && managedResources(e).Has(f.resource)
		})
		return isLeftToExtender || !ignores(scheduler.Config, profile, string(f.resource))
	}
	return f.RunsIn(profile) && !scheduler.SwitchesOff(f.gate)
}

func ignores(config settingsv1.Configuration, profile settingsv1.Profile, resource string) bool {
	for _, extender := range config.Extenders {
		ignored := settingsv1.ManagedResource{Name: resource, IgnoredByScheduler: true}
		if slices.Contains(extender.ManagedResources, ignored) {
			return true
		}
	}
	args := schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](profile, "NodeResourcesFit")
	group, _, _ := strings.Cut(resource, "/")
	return slices.Contains(args.IgnoredResources, resource) || slices.Contains(args.IgnoredResourceGroups, group)
}

func managedResources(extenders ...settingsv1.Extender) sets.Set[corev1.ResourceName] {
	managed := sets.New[corev1.ResourceName]()
	for _, extender := range extenders {
		for _, resource := range extender.ManagedResources {
			managed.Insert(corev1.ResourceName(resource.Name))
		}
	}
	return managed
}
