package harm

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// workload is the pods of one controller that name one profile. A Deployment that is changing its profile is two.
type workload struct {
	name    string
	profile string
	pods    []*corev1.Pod
}

// workloadsOf groups pods into workloads, sorted by name.
// It leaves out static pods, and bare pods that were created with a nodeName.
func workloadsOf(pods []*corev1.Pod) (workloads []workload) {
	byName := snapshot.ByWorkload(slices.DeleteFunc(slices.Clone(pods), bypassesScheduler))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		byProfile := map[string][]*corev1.Pod{}
		for _, pod := range byName[name] {
			byProfile[pod.Spec.SchedulerName] = append(byProfile[pod.Spec.SchedulerName], pod)
		}
		for _, profile := range slices.Sorted(maps.Keys(byProfile)) {
			workloads = append(workloads, workload{name, profile, byProfile[profile]})
		}
	}
	return workloads
}

func bypassesScheduler(pod *corev1.Pod) bool {
	return snapshot.IsStatic(pod) || snapshot.IsPinned(pod) && snapshot.IsBare(pod)
}

// dependingOn names the workloads of a profile that have a pod with some property.
func dependingOn(workloads []workload, profile string, has func(*corev1.Pod) bool) (names []string) {
	isPlacedWithIt := func(pod *corev1.Pod) bool { return needsScheduler(pod) && has(pod) }
	for _, w := range workloads {
		if w.profile == profile && slices.ContainsFunc(w.pods, isPlacedWithIt) {
			names = append(names, w.name)
		}
	}
	return names
}

// withoutProfile finds the workloads whose profile is gone. That needs no trial, and holds in a full cluster too.
func (c Comparison) withoutProfile(workloads []workload) (stranded []Stranded) {
	for _, w := range workloads {
		isLost := c.Running.Serves(w.profile) && !c.Candidate.Serves(w.profile)
		if isLost && slices.ContainsFunc(w.pods, needsScheduler) {
			stranded = append(stranded, Stranded{w.name, twin.NoProfile(w.profile)})
		}
	}
	return stranded
}

// needsScheduler reports whether a scheduler places a pod, which it does not if the pod was created with a nodeName.
func needsScheduler(pod *corev1.Pod) bool { return !snapshot.IsPinned(pod) }

// HasWorkloadsFor reports whether a cluster has anything that a scheduler places, and so anything to judge.
func HasWorkloadsFor(cluster *snapshot.Snapshot, scheduler twin.Scheduler) bool {
	isPlacedByIt := func(pod *corev1.Pod) bool {
		return !snapshot.IsStatic(pod) && scheduler.Serves(pod.Spec.SchedulerName)
	}
	cluster = cluster.WithoutTerminatingPods()
	return slices.ContainsFunc(cluster.Pods, isPlacedByIt) || slices.ContainsFunc(cluster.IdlePods(), isPlacedByIt)
}
