package harm

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// rule is one that only some pods have, and that one filter upholds. A cluster with no such pod may do without it.
type rule struct {
	plugin, description string
	isUsedBy            func(*corev1.Pod) bool
}

func rulesIn(cluster *snapshot.Snapshot) []rule {
	claims := snapshot.Index[*corev1.PersistentVolumeClaim](cluster)
	hasExclusiveClaim := func(pod *corev1.Pod) bool {
		return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
			claim := claims[snapshot.KeyOf(pod.Namespace, snapshot.ClaimName(pod, &volume))]
			return claim != nil && slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteOncePod)
		})
	}
	return []rule{
		{"InterPodAffinity", "required pod affinity or anti-affinity", requiresPodAffinity},
		{"PodTopologySpread", "required spread", requiresSpread},
		{"VolumeRestrictions", "ReadWriteOncePod claims", hasExclusiveClaim},
		{"DynamicResources", "device claims", func(pod *corev1.Pod) bool { return len(pod.Spec.ResourceClaims) > 0 }},
	}
}

// ignoredRules finds the workloads whose own rules a profile would not uphold.
func ignoredRules(config schedconfig.Config, cluster *snapshot.Snapshot) (warnings []string) {
	for _, rule := range rulesIn(cluster) {
		for _, profile := range config.Profiles {
			if profile.Plugins.Runs(rule.plugin, schedconfig.Filter) {
				continue
			}
			workloads := sets.New[string]()
			for _, pod := range cluster.Pods {
				if pod.Spec.SchedulerName == profile.SchedulerName && rule.isUsedBy(pod) {
					workloads.Insert(snapshot.Workload(pod))
				}
			}
			if workloads.Len() > 0 {
				warnings = append(warnings, fmt.Sprintf(
					"the profile %s does not filter with %s, and so ignores the %s of %s",
					profile.SchedulerName, rule.plugin, rule.description, Enumerate(sets.List(workloads), 3)))
			}
		}
	}
	return warnings
}

func requiresPodAffinity(pod *corev1.Pod) bool {
	affinity := pod.Spec.Affinity
	if affinity == nil {
		return false
	}
	near, apart := affinity.PodAffinity, affinity.PodAntiAffinity
	mustBeNear := near != nil && len(near.RequiredDuringSchedulingIgnoredDuringExecution) > 0
	mustBeApart := apart != nil && len(apart.RequiredDuringSchedulingIgnoredDuringExecution) > 0
	return mustBeNear || mustBeApart
}

func requiresSpread(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable == corev1.DoNotSchedule
	})
}
