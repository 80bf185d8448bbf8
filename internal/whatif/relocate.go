package whatif

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// Move is what becomes of one pod. Pods are named as namespace/name.
type Move struct {
	Pod      string `json:"pod"`
	Workload string `json:"workload"`
	// From is empty for a new pod, and To for one that gets no node.
	From string `json:"from,omitempty"`
	To   string `json:"to"`
	// Preempts are the pods that it displaces, and PreemptedBy is the one that has displaced it.
	Preempts    []string `json:"preempts,omitempty"`
	PreemptedBy string   `json:"preemptedBy,omitempty"`

	pod *corev1.Pod
	// message is the scheduler's, if it has found no node.
	message string
	// isNeverEvicted says that the pod stays on a lost node, and so gets no replacement.
	isNeverEvicted bool
}

// scenario is one course of events, from today's cluster on.
type scenario struct {
	*simulation
	// changedNodes have been cordoned or lost.
	changedNodes []*corev1.Node
	moves        []*Move
	byPod        map[string]*Move
	mayPreempt   bool
}

// begin takes the twin back to today's cluster, but for some nodes, which then take no more pods.
func (s *simulation) begin(ctx context.Context, changedNodes []*corev1.Node) (*scenario, error) {
	change := twin.Change{Reset: true}
	for _, node := range changedNodes {
		change.Nodes = append(change.Nodes, snapshot.ClosedToPods(node))
	}
	_, err := s.twin.Apply(ctx, change)
	return &scenario{simulation: s, changedNodes: changedNodes, byPod: map[string]*Move{}}, err
}

func (s *simulation) cordoned(names []string) (nodes []*corev1.Node) {
	for _, name := range names {
		node := *s.nodes[name]
		node.Spec.Unschedulable = true
		nodes = append(nodes, &node)
	}
	return nodes
}

func isOfStatefulSet(pod *corev1.Pod) bool {
	return strings.HasPrefix(snapshot.Workload(pod), "StatefulSet ")
}

// followsUnreadyReplica reports whether a StatefulSet's pod comes after one that is not ready.
func (s *simulation) followsUnreadyReplica(pod *corev1.Pod) bool {
	replicas := s.replicas[snapshot.Workload(pod)]
	return isOfStatefulSet(pod) && slices.ContainsFunc(replicas, func(other *corev1.Pod) bool {
		// The names differ only in their ordinals.
		isEarlier := cmp.Or(cmp.Compare(len(other.Name), len(pod.Name)), cmp.Compare(other.Name, pod.Name)) < 0
		return isEarlier && !snapshot.IsReady(other)
	})
}

func priorityOf(pod *corev1.Pod) int32 { return corev1helpers.PodPriority(pod) }

// moveOf returns the pod's Move, which it adds if there is none.
func (c *scenario) moveOf(pod *corev1.Pod) *Move {
	key := snapshot.Key(pod)
	if c.byPod[key] == nil {
		c.byPod[key] = &Move{Pod: key, Workload: snapshot.Workload(pod), From: pod.Spec.NodeName, pod: pod}
		c.moves = append(c.moves, c.byPod[key])
	}
	return c.byPod[key]
}

// isPlacedAgain reports whether a pod that is gone gets a replacement that this scheduler places.
func (s *simulation) isPlacedAgain(pod *corev1.Pod) bool {
	return isRecreated(pod) && s.Scheduler.Serves(pod.Spec.SchedulerName)
}

// isRecreated reports whether a pod that is gone gets a replacement that may go to another node.
func isRecreated(pod *corev1.Pod) bool {
	return !snapshot.IsBare(pod) && !snapshot.BelongsToNode(pod) && !snapshot.IsPinnedByController(pod)
}

// evict deletes pods together, and places their replacements.
func (c *scenario) evict(ctx context.Context, pods []*corev1.Pod) error {
	if len(pods) == 0 {
		return nil
	}
	return c.replace(ctx, pods, twin.Change{Delete: snapshot.Keys(pods)})
}

// replace applies a change that removes some pods, and places their replacements.
func (c *scenario) replace(ctx context.Context, pods []*corev1.Pod, removal twin.Change) error {
	var replaced []*corev1.Pod
	for _, pod := range pods {
		c.moveOf(pod)
		if c.isPlacedAgain(pod) {
			replaced = append(replaced, pod)
		}
	}
	if _, err := c.twin.Apply(ctx, removal); err != nil {
		return err
	}
	return c.place(ctx, replaced)
}

// place offers pods in their order, whatever their priorities, since a scheduler places each as soon as it appears.
// Those that find no node then preempt, the highest priority first, and their victims are placed in turn.
func (c *scenario) place(ctx context.Context, pods []*corev1.Pod) error {
	if len(pods) == 0 {
		return nil
	}
	if _, err := c.offer(ctx, twin.Change{Place: pods}); err != nil || !c.mayPreempt {
		return err
	}
	waiting := slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return c.moveOf(pod).To != "" })
	slices.SortStableFunc(waiting, func(a, b *corev1.Pod) int { return cmp.Compare(priorityOf(b), priorityOf(a)) })
	var victims []*corev1.Pod
	for _, pod := range waiting {
		displaced, err := c.preemptFor(ctx, pod)
		if err != nil {
			return err
		}
		victims = append(victims, displaced...)
	}
	return c.place(ctx, victims)
}

func (c *scenario) offer(ctx context.Context, change twin.Change) (twin.Effect, error) {
	effect, err := c.twin.Apply(ctx, c.withFreshEphemeralVolumes(change))
	for _, pod := range change.Place {
		answer := effect.Answers[snapshot.Key(pod)]
		move := c.moveOf(pod)
		move.To = answer.Node
		move.message = answer.Message
	}
	return effect, err
}

// preemptFor offers one pod alone, so that any victims are known to be its own. It returns those that come back.
func (c *scenario) preemptFor(ctx context.Context, pod *corev1.Pod) (replaced []*corev1.Pod, _ error) {
	if priorityOf(pod) <= c.lowestPriority {
		return nil, nil
	}
	effect, err := c.offer(ctx, twin.Change{Place: []*corev1.Pod{pod}, MayPreempt: true})

	preemptor := c.moveOf(pod)
	for _, key := range effect.Victims {
		victim := c.pods[key]
		move := c.moveOf(victim)
		move.To = ""
		move.PreemptedBy = preemptor.Pod
		preemptor.Preempts = append(preemptor.Preempts, key)
		if c.isPlacedAgain(victim) {
			replaced = append(replaced, victim)
		}
	}
	return replaced, err
}

// retryUnplaced is the scheduler's next attempt, after later moves have changed what affinities and spreads count.
func (c *scenario) retryUnplaced(ctx context.Context) error {
	var waiting []*corev1.Pod
	for _, move := range c.stranded() {
		if c.isPlacedAgain(move.pod) && !move.isNeverEvicted {
			waiting = append(waiting, move.pod)
		}
	}
	return c.place(ctx, waiting)
}

// stranded lists the moves that end on no node, for whatever reason.
func (c *scenario) stranded() []*Move {
	return slices.DeleteFunc(slices.Clone(c.moves), func(move *Move) bool { return move.To != "" })
}

// nodeOf returns where a pod is at this point of the scenario.
func (c *scenario) nodeOf(pod *corev1.Pod) string {
	if move := c.byPod[snapshot.Key(pod)]; move != nil {
		return move.To
	}
	return pod.Spec.NodeName
}
