package check

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// implicitConstraints warns of arguments that exclude nodes for pods whose own specs have no such constraint.
func implicitConstraints(path, plugin string, profile settingsv1.Profile) (findings finding.List) {
	if !schedconfig.TakesArgs(plugin) || !profile.Plugins.Runs(plugin, settingsv1.Filter) {
		return nil
	}

	isRequired := affinityOf(profile).RequiredDuringSchedulingIgnoredDuringExecution != nil
	if plugin == "NodeAffinity" && isRequired && profile.SchedulerName == schedconfig.DefaultProfile {
		findings = append(findings, finding.Warnf(path+".addedAffinity",
			"the DaemonSet controller does not know of addedAffinity, so its pods for other nodes stay Pending; "+
				"put it in a profile of its own, or taint those nodes"))
	}

	if plugin != "PodTopologySpread" {
		return findings
	}
	args := schedconfig.ArgsOf[schedulerv1.PodTopologySpreadArgs](profile, plugin)
	for i, constraint := range args.DefaultConstraints {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule && constraint.TopologyKey != corev1.LabelHostname {
			findings = append(findings, finding.Warnf(fmt.Sprintf("%s.defaultConstraints[%d]", path, i),
				"rules out nodes without the label %q for every pod of a ReplicaSet, StatefulSet or Service that has "+
					"no constraints of its own; label every node, or use ScheduleAnyway", constraint.TopologyKey))
		}
	}
	return findings
}
