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
		simulation:  s,
		endangered:  sets.New(s.withNoReplicaElsewhere(p.nodes)...),
		evicted:     sets.New[*corev1.Pod](),
		interrupted: sets.New[string](),
		commands:    []string{s.Client.OnNodes("cordon", p.nodes...)},
	}

	var first []eviction.Pod
	for _, pod := range p.first {
		first = append(first, eviction.PodOf(pod))
	}
	for i, step := range s.budgets.Steps(first) {
		w.add(p.first[i:i+1], s.Client.Evict(step)...)
	}

	for _, node := range p.nodes {
		arguments := []string{node, "--ignore-daemonsets"}
		if slices.ContainsFunc(s.movable[node], mayHaveEmptyDir) {
			arguments = append(arguments, "--delete-emptydir-data")
		}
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
	commands    []string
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
		kind, key, _ := strings.Cut(workload, " ")
		namespace, name, _ := strings.Cut(key, "/")
		wait, canWait := w.Client.AwaitReady(kind, namespace, name)
		if canWait && slices.ContainsFunc(replicas, w.evicted.Has) {
			w.commands = append(w.commands, wait)
		} else {
			w.interrupted.Insert(workload)
		}
	}
	w.commands = append(w.commands, commands...)
	w.evicted.Insert(pods...)
}
