package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
)

// constraint is one rule, other than room, that keeps a pod off nodes.
type constraint struct {
	cause Cause
	// subject names it, as in "the node selector disk=ssd".
	subject string
	admits  func(*node) bool

	// remedy ends it, as in "Remove the node selector disk=ssd". It is "" if no one change does.
	remedy string
	// lift takes it out of a copy of the pod. It is set where that changes which nodes a spread counts.
	lift   func(*corev1.Pod)
	weight weight

	// ofNewNode is what a new node must have to meet it, as in "the label disk=ssd".
	ofNewNode        string
	excludesNewNodes bool
	// fault is set for one that holds on every node alike, and says what is wrong.
	fault string
}

// weight says how far a constraint puts a node from the pod. The nearest node's is the one at fault.
type weight int

const (
	// passing is a node's state, which is meant to end.
	passing  weight = 7
	cordoned weight = 8
	// amongPods is a rule about other pods, which binds on the very nodes that the pod is meant for.
	amongPods weight = 9
	dedicated weight = 10
	// selected is the pod's own choice of nodes. A lack of room weighs as much.
	selected weight = 11
	// These two are not to be got round while anything else helps.
	holdsData    weight = 40
	controlPlane weight = 100
)

// isOrdinary reports whether it is reasonable to lift a constraint for the sake of room.
func (c *constraint) isOrdinary() bool { return c.weight > passing && c.weight < holdsData }

// podCheck is about one pod.
type podCheck struct {
	*Cluster
	pod      *corev1.Pod
	requests amounts
	priority int32
	// self is the pod itself, if it is on a node and is to move.
	self *placedPod

	constraints []*constraint
	// taints has nil for one that the pod tolerates.
	taints map[corev1.Taint]*constraint
	// watched are the pods that the constraints depend on, which therefore must not move.
	watched map[*podGroup]bool
}

func (c *Cluster) newPodCheck(pod *corev1.Pod, self *placedPod) *podCheck {
	q := &podCheck{
		Cluster:  c,
		pod:      pod,
		requests: c.resources.amountsOf(requestsOf(pod)),
		priority: schedulinghelper.PodPriority(pod),
		self:     self,
		taints:   map[corev1.Taint]*constraint{},
		watched:  map[*podGroup]bool{},
	}
	q.constraints = slices.Concat(q.claimConstraints(), q.cordon(), q.nodeSelector(), q.nodeAffinity())
	if c.Permissions.AllPods {
		q.constraints = slices.Concat(q.constraints,
			q.hostPorts(), q.spreads(), q.podAffinity(), q.podAntiAffinity())
	}
	return q
}

// nodeResult is how a pod fares on one node.
type nodeResult struct {
	*node
	failed []*constraint
	// short is nil if there is room, or if that is not known.
	short amounts
}

func (q *podCheck) try(n *node) nodeResult {
	t := nodeResult{node: n, failed: q.untolerated(n)}
	for _, c := range q.constraints {
		if !c.admits(n) {
			t.failed = append(t.failed, c)
		}
	}
	if q.Permissions.AllPods {
		t.short = n.lacks(q.requests, q.priority)
	}
	return t
}

func (t nodeResult) isAllowed() bool { return len(t.failed) == 0 }
func (t nodeResult) fits() bool      { return t.isAllowed() && t.short == nil }

// distance adds up what stands between the pod and the node.
func (t nodeResult) distance() (distance weight) {
	for _, failed := range t.failed {
		distance += failed.weight
	}
	if t.short != nil {
		distance += selected
	}
	return distance
}
