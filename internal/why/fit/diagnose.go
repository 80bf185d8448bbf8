package fit

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// maxNearest is how many of the nearest nodes a Diagnosis lists.
const maxNearest = 3

// evaluation is a podCheck with its result on every node, or for a DaemonSet's pod only on its own node.
type evaluation struct {
	*podCheck
	// ownNode is "" unless the pod is a DaemonSet's.
	ownNode string
	all     []nodeResult
	// large are the nodes that could hold the pod if they were empty, the nearest first.
	large []nodeResult
}

func (c *Cluster) evaluate(pod *corev1.Pod) evaluation {
	h := evaluation{podCheck: c.newPodCheck(pod, nil), ownNode: OwnNode(pod)}
	for _, n := range c.nodes {
		if h.ownNode != "" && n.Name != h.ownNode {
			continue
		}
		t := h.try(n)
		h.all = append(h.all, t)
		if n.isLargeEnough(h.requests) {
			h.large = append(h.large, t)
		}
	}
	slices.SortStableFunc(h.large, func(a, b nodeResult) int {
		return cmp.Or(cmp.Compare(a.distance(), b.distance()), cmp.Compare(h.shortfall(a), h.shortfall(b)))
	})
	return h
}

// shortfall is the share of the pod's requests that a node lacks.
func (h evaluation) shortfall(t nodeResult) (share float64) {
	for resource, amount := range t.short {
		if amount > 0 {
			share += float64(amount) / float64(h.requests[resource])
		}
	}
	return share
}

// Diagnose explains a pod that the scheduler has found no node for.
func (c *Cluster) Diagnose(pod *corev1.Pod) Diagnosis {
	h := c.evaluate(pod)
	for _, faulty := range h.constraints {
		if faulty.fault != "" {
			return h.ofFault(faulty)
		}
	}

	switch {
	case !c.Permissions.Nodes:
		return Diagnosis{}
	case len(h.all) == 0 && h.ownNode != "":
		return Diagnosis{Cause: NoNodes, Detail: "Its node " + h.ownNode + " does not exist."}
	case len(h.all) == 0:
		return Diagnosis{Cause: NoNodes, Detail: "The cluster has no node.", Help: h.newNode(true)}
	case len(h.large) == 0:
		return h.tooLarge()
	case !slices.ContainsFunc(h.large, nodeResult.isAllowed):
		return h.ofConstraint()
	case !c.Permissions.AllPods, c.Permissions.HasGaps && h.large[0].fits():
		return Diagnosis{}
	case h.large[0].fits():
		return Diagnosis{Cause: FitsNow, Detail: "As things stand now, it fits on " + h.large[0].Name + "."}
	}
	return h.ofRoom()
}

func (h evaluation) ofFault(faulty *constraint) Diagnosis {
	help, isEnough := h.withoutConstraint(faulty)
	if !isEnough {
		text := faulty.remedy + ". More may then be in its way."
		help = Help{Action: LiftConstraint, Constraint: faulty.subject, Text: text}
	}
	return Diagnosis{Cause: VolumeClaim, Detail: faulty.fault, Constraint: faulty.subject, Help: []Help{help}}
}

func (h evaluation) tooLarge() Diagnosis {
	d := Diagnosis{Cause: TooLarge, Detail: "It is too large for any node, even an empty one."}
	if h.ownNode != "" {
		d.Detail = "It is too large for its node " + h.ownNode + ", even if that were empty."
	}

	if slices.ContainsFunc(h.all, func(t nodeResult) bool { return h.requests.less(t.allocatable).isZero() }) {
		d.Detail += " DaemonSets' and static pods take the rest."
	}

	// If no single resource is too large for every node, the combination is, so list each that is too large for some.
	exceeds := func(resource int) func(nodeResult) bool {
		return func(t nodeResult) bool { return h.requests[resource] > t.size(resource) }
	}
	d.Resources = h.numbers(h.all, func(resource int) bool { return all(h.all, exceeds(resource)) })
	if d.Resources == nil {
		d.Resources = h.numbers(h.all, func(resource int) bool { return slices.ContainsFunc(h.all, exceeds(resource)) })
	}
	d.Help = append(h.requestingLess(), h.newNode(true)...)
	return d
}

// ofConstraint blames the heaviest constraint of the nearest node.
func (h evaluation) ofConstraint() Diagnosis {
	blocking := slices.MaxFunc(h.large[0].failed, func(a, b *constraint) int { return cmp.Compare(a.weight, b.weight) })
	d := Diagnosis{
		Cause:      blocking.cause,
		Constraint: blocking.subject,
		Detail:     fmt.Sprintf("It is kept off %s by %s.", h.describeNodes(h.excludedBy(blocking)), blocking.subject),
		Nearest:    h.nearest(),
	}

	help, isEnough := h.withoutConstraint(blocking)
	switch {
	case isEnough && blocking.weight == holdsData:
		d.Help = append(h.newNode(true), help)
	case isEnough:
		d.Help = []Help{help}
	default:
		if d.Help = h.oneToRemove(); d.Help == nil {
			d.Help = h.newNode(true)
		}
	}
	return d
}

func (h evaluation) excludedBy(blocking *constraint) int {
	return count(h.all, func(t nodeResult) bool { return slices.Contains(t.failed, blocking) })
}

func (h evaluation) describeNodes(number int) string {
	switch {
	case h.ownNode != "":
		return "its node " + h.ownNode
	case number == len(h.all):
		return "every node"
	}
	return fmt.Sprintf("%d of %d nodes", number, len(h.all))
}

func (h evaluation) ofRoom() Diagnosis {
	allowed := slices.DeleteFunc(slices.Clone(h.all), func(t nodeResult) bool { return !t.isAllowed() })
	isShort := func(resource int) func(nodeResult) bool {
		return func(t nodeResult) bool { return t.short.at(resource) > 0 }
	}
	isExhausted := func(resource int) bool {
		total, _ := h.freeOn(allowed, resource)
		return total < h.requests[resource]
	}

	d := Diagnosis{Cause: Full, Nearest: h.nearest(), Resources: h.numbers(allowed, isExhausted)}
	switch {
	case h.ownNode != "":
		d.Detail = "Its node " + h.ownNode + " is full."
	case d.Resources != nil:
		d.Detail = "The nodes that it may use have too little free, even taken together."
	default:
		d.Cause = Fragmented
		d.Detail = "Enough is free in all, but on no one node."
		d.Resources = h.numbers(allowed, func(resource int) bool { return all(allowed, isShort(resource)) })
	}
	if d.Resources == nil {
		isShortSomewhere := func(resource int) bool { return slices.ContainsFunc(allowed, isShort(resource)) }
		d.Resources = h.numbers(allowed, isShortSomewhere)
	}

	moves, isExhaustive := h.moving()
	d.Help = slices.Concat(h.waiting(), moves, h.oneToRemove())
	placesPod := func(help Help) bool { return help.Action != NoSafeMove }
	if !slices.ContainsFunc(d.Help, placesPod) {
		d.Help = slices.Concat(d.Help, h.requestingLess(), h.newNode(isExhaustive && moves == nil))
	}
	if d.Cause == Fragmented {
		d.Help = append(d.Help, packing(d.Resources))
	}
	return d
}

func (h evaluation) freeOn(results []nodeResult, resource int) (total, most int64) {
	for _, t := range results {
		free := max(0, t.free(resource, h.priority))
		total += free
		most = max(most, free)
	}
	return total, most
}

// numbers returns the figures, across the given nodes, of each requested resource that isOfInterest accepts.
func (h evaluation) numbers(results []nodeResult, isOfInterest func(resource int) bool) (numbers []Resource) {
	for resource, request := range h.requests {
		if request == 0 || !isOfInterest(resource) {
			continue
		}
		format := func(amount int64) string { return h.resources.format(resource, amount) }

		var largest int64
		for _, t := range results {
			largest = max(largest, t.size(resource))
		}
		r := Resource{
			Name:    string(h.resources.names[resource]),
			Request: format(request),
			Nodes:   len(results),
			Largest: format(largest),
		}
		if h.Permissions.AllPods {
			total, most := h.freeOn(results, resource)
			r.TotalFree = format(total)
			r.MostFree = format(most)
		}
		numbers = append(numbers, r)
	}
	return numbers
}

// Request returns what a pod requests of one resource, with no figures about nodes. It is false if that is nothing.
func (c *Cluster) Request(pod *corev1.Pod, name corev1.ResourceName) (Resource, bool) {
	requests := c.resources.amountsOf(requestsOf(pod))
	resource, isKnown := c.resources.index[name]
	if !isKnown || requests.at(resource) == 0 {
		return Resource{}, false
	}
	return Resource{Name: string(name), Request: c.resources.format(resource, requests[resource])}, true
}

// Subjects names a pod's constraints that have one of the causes, for a caller who cannot tell which is at fault.
func (c *Cluster) Subjects(pod *corev1.Pod, causes ...Cause) (subjects []string) {
	q := c.newPodCheck(pod, nil)
	own := slices.Concat(q.nodeSelector(), q.nodeAffinity(), q.hostPorts(), q.spreads(), q.podAffinity(),
		q.podAntiAffinity())
	for _, name := range claimsOf(pod) {
		own = append(own, &constraint{cause: VolumeClaim, subject: "the claim " + name})
	}

	for _, constraint := range own {
		if slices.Contains(causes, constraint.cause) {
			subjects = append(subjects, constraint.subject)
		}
	}
	return subjects
}

func (h evaluation) nearest() (nearest []Near) {
	for _, t := range h.large[:min(len(h.large), maxNearest)] {
		near := Near{Node: t.Name}
		for _, failed := range t.failed {
			near.Obstacles = append(near.Obstacles, failed.subject)
		}
		if t.short != nil {
			near.Obstacles = append(near.Obstacles, "short of "+h.resources.list(t.short))
		}
		nearest = append(nearest, near)
	}
	return nearest
}

func count(results []nodeResult, holds func(nodeResult) bool) (number int) {
	for _, t := range results {
		if holds(t) {
			number++
		}
	}
	return number
}

func all(results []nodeResult, holds func(nodeResult) bool) bool {
	return count(results, holds) == len(results)
}
