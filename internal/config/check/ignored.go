package check

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// ignoredResources finds resources that nothing would count: neither the scheduler nor an extender.
func ignoredResources(path string, profile settingsv1.Profile, extenders []settingsv1.Extender) finding.List {
	var managed, managedGroups, replacement []string
	for _, extender := range extenders {
		for _, resource := range extender.ManagedResources {
			group, _, _ := strings.Cut(resource.Name, "/")
			managed = append(managed, resource.Name)
			managedGroups = append(managedGroups, group)
			if resource.IgnoredByScheduler {
				replacement = append(replacement, resource.Name)
			}
		}
	}

	entry := slices.IndexFunc(profile.PluginConfig, func(c settingsv1.PluginConfig) bool { return c.Name == fit })
	var findings finding.List
	warn := func(field string, names, isExempt []string) {
		for i, name := range names {
			if !slices.Contains(isExempt, name) {
				place := fmt.Sprintf("%s.pluginConfig[%d].args.%s[%d]", path, entry, field, i)
				findings = append(findings, finding.Warnf(place,
					"no extender manages %q, so pods that ask for it can land on nodes that have none left; "+
						"remove it, or list it in an extender's managedResources", name))
			}
		}
	}
	args := schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](profile, fit)
	if replacement == nil {
		warn("ignoredResources", args.IgnoredResources, managed)
	} else if counted := missingFrom(replacement, args.IgnoredResources); len(counted) > 0 {
		findings = append(findings, finding.Warnf(fmt.Sprintf("%s.pluginConfig[%d].args.ignoredResources", path, entry),
			"the scheduler replaces this list with the extenders' ignoredByScheduler resources, so it counts %q "+
				"after all; list that in an extender's managedResources, or use ignoredResourceGroups", counted[0]))
	}
	warn("ignoredResourceGroups", args.IgnoredResourceGroups, managedGroups)
	return findings
}

func missingFrom(list, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), sets.New(list...).Has)
}

func ignoredNames(path string, profile settingsv1.Profile) finding.List {
	var findings finding.List
	args := schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](profile, fit)
	for i, name := range args.IgnoredResources {
		if !isLabelKey(name) {
			findings = append(findings, finding.Errorf(fmt.Sprintf("%s.ignoredResources[%d]", path, i),
				"must be a resource's name, such as example.com/licence, but is %q", name))
		}
	}
	for i, name := range args.IgnoredResourceGroups {
		if !isLabelKey(name) || strings.Contains(name, "/") {
			findings = append(findings, finding.Errorf(fmt.Sprintf("%s.ignoredResourceGroups[%d]", path, i),
				"must be the part of a resource's name before its slash, but is %q", name))
		}
	}
	return findings
}
