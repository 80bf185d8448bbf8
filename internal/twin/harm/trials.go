package harm

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// This file asks whether every workload still finds room when it is created again.
//
// Each replica is offered its current node first, where there is known to be room if the candidate allows that node.
// A replica that must go elsewhere keeps the room that it finds, so workloads compete for it.
// A failure is harm only if the running scheduler does better, with all other pods where the candidate left them.
// So a full cluster, the order of creation and ties cannot by themselves make a candidate fail.

// trialPlan is the Trials for a candidate.
type trialPlan struct {
	// cluster also has the pods that are generated for idle workloads, and the stand-ins from onEmptyNodes.
	cluster *snapshot.Snapshot
	trials  []twin.Trial
	// workloads[i] is the workload of trials[i].
	workloads []string
	// keptOffSmallNodes are the trials in which a node affinity stands in for the pod's requests.
	keptOffSmallNodes []int
}

// maxReplicasAtOnce splits a huge workload, which would otherwise use up a time limit and give no answer.
const maxReplicasAtOnce = 200

// planTrials plans the Trials for the workloads. It skips profiles whose filters have not changed, since their pods fit
// where they did before. An idle workload is always tried, since no replay would show a scoring error on it.
func (c Comparison) planTrials(workloads []workload, idle []*corev1.Pod) trialPlan {
	hasOtherFilters := map[string]bool{}
	for _, profile := range c.Running.Config.ProfileNames() {
		hasOtherFilters[profile] = !filtersAlike(c.Running.Scheduler, c.Candidate.Scheduler, profile)
	}
	isIdle := sets.New(idle...)
	workloads = slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool {
		isServedByBoth := c.Running.Serves(w.profile) && c.Candidate.Serves(w.profile)
		return !isServedByBoth || !hasOtherFilters[w.profile] && !isIdle.Has(w.pods[0])
	})

	plan := trialPlan{cluster: c.Cluster.WithPods(slices.Clone(c.Cluster.Pods))}
	var laterParts trialPlan
	claims := c.Cluster.Claims()
	zones := zonesOf(c.Cluster.Nodes)
	today := sync.OnceValue(func() room { return roomOf(c.Cluster) })
	for _, w := range inTrialOrder(workloads, sets.New(c.TryFirst...)) {
		var running, pending, next []*corev1.Pod
		for _, pod := range w.pods {
			switch {
			case isIdle.Has(pod):
				next = append(next, claims.WithoutUnknown(pod))
			case pod.Spec.NodeName == "":
				pending = append(pending, pod)
			case needsScheduler(pod):
				running = append(running, pod)
			}
		}

		into := &plan
		for part := range slices.Chunk(spreadOut(running, zones), maxReplicasAtOnce) {
			into.add(w.name, twin.Trial{Pods: placementsOf(part)})
			into = &laterParts
		}
		plan.cluster.Pods = append(plan.cluster.Pods, next...)
		for _, waiting := range [][]*corev1.Pod{pending, next} {
			if len(waiting) > 0 {
				plan.addWaiting(w.name, waiting, today())
			}
		}
	}
	plan.trials = append(plan.trials, laterParts.trials...)
	plan.workloads = append(plan.workloads, laterParts.workloads...)
	return plan
}

func (p *trialPlan) add(workload string, trial twin.Trial) {
	if len(trial.Pods) > 0 {
		p.trials = append(p.trials, trial)
		p.workloads = append(p.workloads, workload)
	}
}

// addWaiting adds the Trials for pods that have no node. The pods themselves are tried only if there is room for them
// now: otherwise the candidate's moves might make some, and it could be blamed for a full cluster. A stand-in is always
// tried as if the nodes were empty, since full nodes may have room later.
func (p *trialPlan) addWaiting(workload string, pods []*corev1.Pod, today room) {
	if today.isFreeFor(pods[0]) {
		p.add(workload, twin.Trial{Pods: placementsOf(pods), IsTemporary: true})
	}
	standIn, isKeptOff := today.onEmptyNodes(pods[0])
	if isKeptOff {
		p.keptOffSmallNodes = append(p.keptOffSmallNodes, len(p.trials))
	}
	p.cluster.Pods = append(p.cluster.Pods, standIn)
	p.add(workload, twin.Trial{Pods: placementsOf([]*corev1.Pod{standIn}), IsTemporary: true})
}

func placementsOf(pods []*corev1.Pod) (placements []twin.Placement) {
	for _, pod := range pods {
		placements = append(placements, twin.Placement{Pod: snapshot.Key(pod), Node: pod.Spec.NodeName})
	}
	return placements
}

// spreadOut interleaves pods by zone and by node. In that order, a hard topology spread lets each return to its node.
func spreadOut(pods []*corev1.Pod, zones map[string]string) []*corev1.Pod {
	byNode := interleave(pods, func(pod *corev1.Pod) string { return pod.Spec.NodeName })
	return interleave(byNode, func(pod *corev1.Pod) string { return zones[pod.Spec.NodeName] })
}

// interleave puts the first item of each group first, then the second of each, and so on.
func interleave[Item any, Group comparable](items []Item, groupOf func(Item) Group) []Item {
	var turns [][]Item
	seen := map[Group]int{}
	for _, item := range items {
		group := groupOf(item)
		turn := seen[group]
		seen[group]++
		if turn == len(turns) {
			turns = append(turns, nil)
		}
		turns[turn] = append(turns[turn], item)
	}
	return slices.Concat(turns...)
}

// inTrialOrder sorts the workloads of tryFirst first, and then larger pods before smaller ones, which find room more
// easily. One workload of each podShape comes before the second of any, so that a time limit cuts the least variety.
func inTrialOrder(workloads []workload, tryFirst sets.Set[*corev1.Pod]) []workload {
	requests := map[*corev1.Pod]corev1.ResourceList{}
	for _, w := range workloads {
		requests[w.pods[0]] = requestsOf(w.pods[0])
	}
	slices.SortStableFunc(workloads, func(a, b workload) int {
		first := requests[a.pods[0]]
		second := requests[b.pods[0]]
		return cmp.Or(second.Cpu().Cmp(*first.Cpu()), second.Memory().Cmp(*first.Memory()))
	})

	var first, others []workload
	for _, w := range interleave(workloads, podShape) {
		if tryFirst.HasAny(w.pods...) {
			first = append(first, w)
		} else {
			others = append(others, w)
		}
	}
	return append(first, others...)
}

// podShape returns a digest that is equal for workloads whose pods have the same requests and scheduling rules.
func podShape(w workload) snapshot.Digest {
	spec := w.pods[0].Spec
	spec.NodeName = ""
	spec.InitContainers = withoutNames(spec.InitContainers)
	spec.Containers = withoutNames(spec.Containers)
	return snapshot.DigestOf(&corev1.Pod{Spec: spec})
}

func withoutNames(containers []corev1.Container) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		containers[i].Name = ""
		containers[i].Image = ""
	}
	return containers
}

// controlTask returns the Task in which the running scheduler repeats the candidate's failed Trials, with all other
// pods where the candidate left them. Its Trial i repeats candidate.Failed[i].
func (p trialPlan) controlTask(candidate twin.Result) twin.Task {
	movedTo := map[string]string{}
	for _, moved := range candidate.Moved {
		for _, placement := range moved.Placed {
			movedTo[placement.Pod] = placement.Node
		}
	}
	task := twin.Task{Cluster: p.cluster.WithPods(slices.Clone(p.cluster.Pods))}
	for i, pod := range task.Cluster.Pods {
		if node, hasMoved := movedTo[snapshot.Key(pod)]; hasMoved {
			task.Cluster.Pods[i] = snapshot.OnNode(pod, node)
		}
	}

	for _, failed := range candidate.Failed {
		pods := slices.Concat(failed.Placed, failed.Unplaced)
		task.Trials = append(task.Trials, twin.Trial{Pods: pods, IsTemporary: true})
	}
	return task
}

// stranded finds the candidate's failures in which the running scheduler placed more pods.
func (p trialPlan) stranded(candidate, running twin.Result) (stranded []Stranded) {
	controls := map[int]twin.Outcome{}
	for _, failed := range running.Failed {
		controls[failed.Trial] = failed
	}
	for i, failed := range candidate.Failed {
		control, hasFailedToo := controls[i]
		if hasFailedToo && len(control.Placed) <= len(failed.Placed) {
			continue
		}
		message := failed.Message
		if slices.Contains(p.keptOffSmallNodes, failed.Trial) {
			message = "with the nodes that are too small counted under the pod's node affinity, " + message
		}
		stranded = append(stranded, Stranded{p.workloads[failed.Trial], message})
	}
	return stranded
}

func (p trialPlan) sampleNotes(candidate twin.Result) []string {
	if candidate.Tried == len(p.trials) {
		return nil
	}
	return []string{fmt.Sprintf(
		"The twin had time to create only %d of %d groups of replicas again, the most unusual and the largest first.",
		candidate.Tried, len(p.trials))}
}
