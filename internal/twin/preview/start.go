package preview

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// start is the cluster from which every replay begins.
type start struct {
	// cluster has the pods that are to be placed without their nodes, and in their order.
	cluster  *snapshot.Snapshot
	replayed int
	// foreign names the schedulers that the baseline does not stand for.
	foreign sets.Set[string]
}

func newStart(cluster *snapshot.Snapshot, planned []*corev1.Pod, baseline twin.Scheduler) start {
	s := start{cluster: new(*cluster), foreign: sets.New[string]()}
	var staying, daemons, others []*corev1.Pod
	for _, pod := range cluster.Pods[:len(cluster.Pods)-len(planned)] {
		hasNode := pod.Spec.NodeName != ""
		switch {
		case pod.DeletionTimestamp != nil:
		case hasNode && belongsToNode(pod):
			staying = append(staying, pod)
		case hasNode && !baseline.Serves(pod.Spec.SchedulerName):
			staying = append(staying, pod)
			s.foreign.Insert(pod.Spec.SchedulerName)
		case snapshot.IsDaemon(pod):
			// It has only its one node, which it would have reached before any other pod.
			daemons = append(daemons, pod)
		default:
			others = append(others, snapshot.OnNode(pod, ""))
		}
	}
	slices.SortStableFunc(others, func(a, b *corev1.Pod) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})

	s.cluster.Pods = slices.Concat(staying, daemons, others, planned)
	for _, pod := range s.cluster.Pods {
		if pod.Spec.NodeName == "" {
			s.replayed++
		}
	}
	return s
}

func belongsToNode(pod *corev1.Pod) bool { return snapshot.IsStatic(pod) || snapshot.IsDaemon(pod) }

// after is the cluster with its pods where a replay has put them.
func (s start) after(placements map[string]string) *snapshot.Snapshot {
	cluster := *s.cluster
	cluster.Pods = nil
	for _, pod := range s.cluster.Pods {
		cluster.Pods = append(cluster.Pods, snapshot.OnNode(pod, placements[snapshot.Key(pod)]))
	}
	return &cluster
}

// notModelled names what the twin leaves out of this cluster and these configurations.
func (p Preview) notModelled(start start, runs []Run, results []twin.Result) []string {
	notes := append([]string{}, p.Cluster.Notes...)
	noteAny := func(format string, names []string) {
		if len(names) > 0 {
			notes = append(notes, fmt.Sprintf(format, harm.Enumerate(names, 6)))
		}
	}

	var withExtenders []string
	for i, configuration := range p.Configurations {
		if len(configuration.Config.Extenders) > 0 {
			withExtenders = append(withExtenders, configuration.Name)
		}
		notes = append(notes, runs[i].Harm.Notes...)
	}
	emptyKinds := sets.New[string]()
	for _, result := range results {
		emptyKinds.Insert(result.EmptyKinds...)
	}

	noteAny("No extender is called, so those of %s neither filter nor score.", withExtenders)
	noteAny("The pods of the scheduler %s stay where they are.", sets.List(start.foreign))
	noteAny("The scheduler asks for %s, and is told that there are none.", sets.List(emptyKinds))
	return append(notes, "Nothing but the scheduler acts: no admission, quota, autoscaler, descheduler or kubelet.")
}
