package check

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// argsHeader checks the apiVersion and kind inside a plugin's arguments.
// An old apiVersion stays there when a user updates only the file's top-level one.
func argsHeader(path string, config settingsv1.PluginConfig) finding.List {
	var header metav1.TypeMeta
	_ = json.Unmarshal(config.Args, &header) // Parsing has checked the types.

	switch {
	case header.APIVersion != "" && header.APIVersion != schedconfig.APIVersion:
		return finding.List{finding.Errorf(path+".apiVersion", "must be %s, but is %q; "+
			"remove it", schedconfig.APIVersion, header.APIVersion).NeedsMigration()}
	case header.Kind != "" && header.Kind != config.Name+"Args":
		return finding.List{finding.Errorf(path+".kind", "must be %sArgs, but is %q", config.Name, header.Kind)}
	}
	return nil
}

// argsValues finds the values that a built-in plugin refuses.
func argsValues(path, plugin string, profile settingsv1.Profile) finding.List {
	switch plugin {
	case "DefaultPreemption":
		return preemption(path, schedconfig.ArgsOf[schedulerv1.DefaultPreemptionArgs](profile, plugin))
	case "InterPodAffinity":
		args := schedconfig.ArgsOf[schedulerv1.InterPodAffinityArgs](profile, plugin)
		return percentage(path+".hardPodAffinityWeight", args.HardPodAffinityWeight)
	case "NodeAffinity":
		return addedAffinity(path+".addedAffinity", affinityOf(profile))
	case "NodeResourcesBalancedAllocation":
		return balanced(path, schedconfig.ArgsOf[schedulerv1.NodeResourcesBalancedAllocationArgs](profile, plugin))
	case "PodTopologySpread":
		return defaultSpread(path, schedconfig.ArgsOf[schedulerv1.PodTopologySpreadArgs](profile, plugin))
	case "VolumeBinding":
		return volumeBinding(path, schedconfig.ArgsOf[schedulerv1.VolumeBindingArgs](profile, plugin))
	}
	return nil
}

func volumeBinding(path string, args schedulerv1.VolumeBindingArgs) (findings finding.List) {
	if seconds := ptr.Deref(args.BindTimeoutSeconds, 0); seconds < 0 {
		findings = append(findings,
			finding.Errorf(path+".bindTimeoutSeconds", "must not be negative, but is %d", seconds))
	}
	if len(args.Shape) > 0 {
		findings = append(findings, Shape(path+".shape", args.Shape)...)
		findings = append(findings, finding.Warnf(path+".shape",
			"the scheduler refuses this unless the feature gate StorageCapacityScoring is on"))
	}
	return findings
}

func preemption(path string, args schedulerv1.DefaultPreemptionArgs) finding.List {
	share := ptr.Deref(args.MinCandidateNodesPercentage, 10)
	count := ptr.Deref(args.MinCandidateNodesAbsolute, 100)
	findings := percentage(path+".minCandidateNodesPercentage", &share)
	if count < 0 || count == 0 && share == 0 {
		findings = append(findings, finding.Errorf(path+".minCandidateNodesAbsolute",
			"must be above 0, or 0 beside a percentage that is not, but is %d", count))
	}
	return findings
}

func affinityOf(profile settingsv1.Profile) corev1.NodeAffinity {
	args := schedconfig.ArgsOf[schedulerv1.NodeAffinityArgs](profile, "NodeAffinity")
	return ptr.Deref(args.AddedAffinity, corev1.NodeAffinity{})
}

func addedAffinity(path string, affinity corev1.NodeAffinity) finding.List {
	_, err := nodeaffinity.NewPreferredSchedulingTerms(affinity.PreferredDuringSchedulingIgnoredDuringExecution)
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil && err == nil {
		_, err = nodeaffinity.NewNodeSelector(required)
	}
	if err != nil {
		return finding.List{finding.Errorf(path, "%v", err)}
	}
	return nil
}

func balanced(path string, args schedulerv1.NodeResourcesBalancedAllocationArgs) (findings finding.List) {
	seen := map[string]bool{}
	for i, resource := range args.Resources {
		entry := fmt.Sprintf("%s.resources[%d]", path, i)
		if seen[resource.Name] {
			findings = append(findings, finding.Errorf(entry+".name", "%q is listed twice; remove one", resource.Name))
		}
		if resource.Weight != 0 && resource.Weight != 1 {
			findings = append(findings, finding.Errorf(entry+".weight", "must be 1, but is %d", resource.Weight))
		}
		seen[resource.Name] = true
	}
	return findings
}

func defaultSpread(path string, args schedulerv1.PodTopologySpreadArgs) (findings finding.List) {
	kind := args.DefaultingType
	switch {
	case kind != "" && kind != schedulerv1.ListDefaulting && kind != schedulerv1.SystemDefaulting:
		findings = append(findings, finding.Errorf(path+".defaultingType", "must be List or System, but is %q", kind))
	case kind != schedulerv1.ListDefaulting && len(args.DefaultConstraints) > 0:
		findings = append(findings,
			finding.Errorf(path+".defaultingType", "must be List when there are defaultConstraints"))
	}

	seen := map[string]bool{}
	for i, constraint := range args.DefaultConstraints {
		refuse := func(field, format string, args ...any) {
			entry := fmt.Sprintf("%s.defaultConstraints[%d].%s", path, i, field)
			findings = append(findings, finding.Errorf(entry, format, args...))
		}
		key := constraint.TopologyKey
		action := constraint.WhenUnsatisfiable

		if constraint.LabelSelector != nil {
			refuse("labelSelector", "cannot be set in a default constraint, which takes each pod's own; remove it")
		}
		if constraint.MaxSkew <= 0 {
			refuse("maxSkew", "must be above 0, but is %d", constraint.MaxSkew)
		}
		if action != corev1.DoNotSchedule && action != corev1.ScheduleAnyway {
			refuse("whenUnsatisfiable", "must be DoNotSchedule or ScheduleAnyway, but is %q", action)
		}
		if !isLabelKey(key) {
			refuse("topologyKey", "must be the key of a node label, but is %q", key)
		} else if seen[key+string(action)] {
			refuse("topologyKey", "%q is listed twice with %s; remove one", key, action)
		}
		seen[key+string(action)] = true
	}
	return findings
}

// Shape checks the points of a RequestedToCapacityRatio.
func Shape(path string, shape []schedulerv1.UtilizationShapePoint) (findings finding.List) {
	if len(shape) == 0 {
		return finding.List{finding.Errorf(path, "needs at least one point, such as {utilization: 100, score: 10}")}
	}
	for i, point := range shape {
		entry := fmt.Sprintf("%s[%d]", path, i)
		findings = append(findings, percentage(entry+".utilization", &point.Utilization)...)
		if i > 0 && point.Utilization <= shape[i-1].Utilization {
			findings = append(findings, finding.Errorf(entry+".utilization", "must be above that of the point before"))
		}
		if point.Score < 0 || point.Score > 10 {
			findings = append(findings, finding.Errorf(entry+".score", "must be from 0 to 10, but is %d", point.Score))
		}
	}
	return findings
}

func isLabelKey(name string) bool { return len(validation.IsQualifiedName(name)) == 0 }
