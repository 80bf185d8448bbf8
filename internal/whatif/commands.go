package whatif

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/eviction"
)

// commandsFor returns what carries a plan out, and the workloads that have no ready replica at some point of it.
// Where a workload has all its replicas on the plan's nodes and no budget, the commands wait for it between evictions.
func (s *simulation) commandsFor(p plan) (commands, interrupted []string) {
	w := commandWriter{
		simulation:    s,
		endangered:    sets.New(s.withNoReplicaElsewhere(p.nodes)...),
		evicted:       sets.New[*corev1.Pod](),
		evictedSingly: sets.New[*corev1.Pod](),
		awaited:       sets.New[*corev1.Pod](),
		interrupted:   sets.New[string](),
		commands:      []string{s.Client.OnNodes("cordon", p.nodes...)},
	}

	var singly []eviction.Pod
	for _, pod := range p.singly {
		singly = append(singly, eviction.PodOf(pod))
	}
	for i, step := range s.budgets.Steps(singly) {
		w.addEviction(p.singly[i], step)
	}

	for _, node := range p.nodes {
		arguments := []string{node, "--ignore-daemonsets"}
		if slices.ContainsFunc(s.movable[node], mayHaveEmptyDir) {
			arguments = append(arguments, "--delete-emptydir-data")
		}
		arguments = append(arguments, "--timeout=30m")
		w.add(slices.DeleteFunc(slices.Clone(s.movable[node]), w.evicted.Has), s.Client.OnNodes("drain", arguments...))
	}
	return w.commands, sets.List(w.interrupted)
}

func mayHaveEmptyDir(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.EmptyDir != nil })
}

type commandWriter struct {
	*simulation
	// endangered are the workloads with no ready replica outside the plan's nodes.
	endangered  sets.Set[string]
	evicted     sets.Set[*corev1.Pod]
	interrupted sets.Set[string]
	// evictedSingly and awaited are among the evicted. Some command waits for the replacements of the awaited.
	evictedSingly sets.Set[*corev1.Pod]
	awaited       sets.Set[*corev1.Pod]
	commands      []string
}

// addEviction evicts one pod. A StatefulSet replaces a pod only once that has ended,
// so the commands wait for it, or later pods would take the room that the plan has for it.
func (w *commandWriter) addEviction(pod *corev1.Pod, step eviction.Step) {
	w.add([]*corev1.Pod{pod}, w.Client.Evict(step)...)
	w.evictedSingly.Insert(pod)
	if isOfStatefulSet(pod) {
		w.awaitReplacements(snapshot.Workload(pod))
	}
}

// awaitReplacements waits for those of a workload's evicted pods, and reports whether some command can do that.
func (w *commandWriter) awaitReplacements(workload string) bool {
	kind, key, _ := strings.Cut(workload, " ")
	if kind != "Deployment" && kind != "StatefulSet" {
		return false
	}
	for _, pod := range w.replicas[workload] {
		if !w.evicted.Has(pod) || w.awaited.Has(pod) {
			continue
		}
		w.awaited.Insert(pod)
		// A drain waits for that itself. Until then, the old pod could be taken for its replacement.
		if w.evictedSingly.Has(pod) {
			w.commands = append(w.commands, w.Client.AwaitGone(eviction.PodOf(pod), pod.Spec.NodeName))
		}
		if kind == "StatefulSet" {
			w.commands = append(w.commands, w.Client.AwaitRecreated(eviction.PodOf(pod))...)
		}
	}
	if kind == "Deployment" {
		namespace, name, _ := strings.Cut(key, "/")
		w.commands = append(w.commands, w.Client.AwaitRollout(namespace, name))
	}
	return true
}

// add takes commands that evict some pods together.
func (w *commandWriter) add(pods []*corev1.Pod, commands ...string) {
	unguarded := sets.New[string]()
	for _, pod := range pods {
		if workload := snapshot.Workload(pod); w.endangered.Has(workload) && !w.budgets.Covers(eviction.PodOf(pod)) {
			unguarded.Insert(workload)
		}
	}

	for _, workload := range sets.List(unguarded) {
		replicas := w.replicas[workload]
		staysUp := func(pod *corev1.Pod) bool {
			return snapshot.IsReady(pod) && !w.evicted.Has(pod) && !slices.Contains(pods, pod)
		}
		if slices.ContainsFunc(replicas, staysUp) {
			continue
		}

		// These are its last old replicas, so the replacements of the others must be ready first.
		hasReplacements := slices.ContainsFunc(replicas, w.evicted.Has)
		if !hasReplacements || !w.awaitReplacements(workload) {
			w.interrupted.Insert(workload)
		}
	}
	w.commands = append(w.commands, commands...)
	w.evicted.Insert(pods...)
}
