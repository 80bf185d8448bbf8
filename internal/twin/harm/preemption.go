package harm

import (
	"fmt"
	"math"

	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// lostPreemption warns of the workloads that can preempt under the running scheduler, but not under the candidate.
// Every cluster has system-critical pods, so those alone cause no warning.
func (c Comparison) lostPreemption(workloads []workload) (warnings []string) {
	lowest := int32(math.MaxInt32)
	for _, w := range workloads {
		if c.Candidate.Serves(w.profile) {
			lowest = min(lowest, corev1helpers.PodPriority(w.pods[0]))
		}
	}
	outranksAnother := func(pod *corev1.Pod) bool {
		// A pod from a template has a class name but no priority. Assume that the class raises its priority.
		isOfUnknownPriority := pod.Spec.Priority == nil && pod.Spec.PriorityClassName != ""
		mayPreempt := ptr.Deref(pod.Spec.PreemptionPolicy, "") != corev1.PreemptNever
		isHigher := isOfUnknownPriority || corev1helpers.PodPriority(pod) > lowest
		return isHigher && mayPreempt && !snapshot.IsSystemCritical(pod)
	}

	for _, profile := range c.Candidate.Config.Profiles {
		if preempts(profile) || !preempts(c.runningProfile(profile.SchedulerName)) {
			continue
		}
		if waiting := dependingOn(workloads, profile.SchedulerName, outranksAnother); len(waiting) > 0 {
			warnings = append(warnings, fmt.Sprintf(
				"the profile %s does not preempt, so in a full cluster %s would wait behind pods of lower priority",
				profile.SchedulerName, Enumerate(waiting, maxNames)))
		}
	}
	return warnings
}

// preempts reports whether a profile has preemption. Any out-of-tree PostFilter plugin is assumed to preempt.
func preempts(profile settingsv1.Profile) bool {
	for _, plugin := range schedconfig.PluginsAt(profile.Plugins, settingsv1.PostFilter) {
		if plugin == "DefaultPreemption" || !schedconfig.IsBuiltIn(plugin) {
			return true
		}
	}
	return false
}
