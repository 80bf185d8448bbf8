package check

import (
	"fmt"
	"slices"
	"strings"

	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

// ignoredResources finds resources that nothing would count: neither the scheduler nor an extender.
func ignoredResources(path string, profile schedconfig.Profile, extenders []schedconfig.Extender) finding.List {
	var managed, managedGroups []string
	for _, extender := range extenders {
		for _, resource := range extender.ManagedResources {
			group, _, _ := strings.Cut(resource.Name, "/")
			managed, managedGroups = append(managed, resource.Name), append(managedGroups, group)
		}
	}

	entry := slices.IndexFunc(profile.PluginConfig, func(c schedconfig.PluginConfig) bool { return c.Name == fit })
	var findings finding.List
	warn := func(field string, names, excused []string) {
		for i, name := range names {
			if !slices.Contains(excused, name) {
				place := fmt.Sprintf("%s.pluginConfig[%d].args.%s[%d]", path, entry, field, i)
				findings = append(findings, finding.Warnf(place,
					"no extender manages %q, so pods that ask for it can land on nodes that have none left; "+
						"remove it, or list it in an extender's managedResources", name))
			}
		}
	}
	args := schedconfig.ArgsOf[schedulerv1.NodeResourcesFitArgs](profile, fit)
	warn("ignoredResources", args.IgnoredResources, managed)
	warn("ignoredResourceGroups", args.IgnoredResourceGroups, managedGroups)
	return findings
}
