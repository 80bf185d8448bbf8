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
	e := evaluation{podCheck: c.newPodCheck(pod, nil), ownNode: DaemonSetNode(pod)}
	for _, n := range c.nodes {
		if e.ownNode != "" && n.Name != e.ownNode {
			continue
		}
		r := e.try(n)
		e.all = append(e.all, r)
		if n.isLargeEnough(e.requests) {
			e.large = append(e.large, r)
		}
	}
	slices.SortStableFunc(e.large, func(a, b nodeResult) int {
		return cmp.Or(cmp.Compare(a.distance(), b.distance()), cmp.Compare(e.shortfall(a), e.shortfall(b)))
	})
	return e
}

// shortfall is the share of the pod's requests that a node lacks.
func (e evaluation) shortfall(r nodeResult) (share float64) {
	for resource, amount := range r.short {
		if amount > 0 {
			share += float64(amount) / float64(e.requests[resource])
		}
	}
	return share
}

// Diagnose explains a pod that the scheduler has found no node for.
func (c *Cluster) Diagnose(pod *corev1.Pod) Diagnosis {
	e := c.evaluate(pod)
	for _, faulty := range e.constraints {
		if faulty.fault != "" {
			return e.ofFault(faulty)
		}
	}

	switch {
	case !c.Permissions.Nodes:
		return Diagnosis{}
	case len(e.all) == 0 && e.ownNode != "":
		return Diagnosis{Cause: NoNodes, Detail: "Its node " + e.ownNode + " does not exist."}
	case len(e.all) == 0:
		return Diagnosis{Cause: NoNodes, Detail: "The cluster has no node.", Help: e.newNode(true)}
	case len(e.large) == 0:
		return e.tooLarge()
	case !slices.ContainsFunc(e.large, nodeResult.isAllowed):
		return e.ofConstraint()
	case !c.Permissions.AllPods, c.Permissions.IsIncomplete && e.large[0].fits():
		return Diagnosis{}
	case e.large[0].fits():
		return Diagnosis{Cause: FitsNow, Detail: "As things stand now, it fits on " + e.large[0].Name + "."}
	}
	return e.ofRoom()
}

func (e evaluation) ofFault(faulty *constraint) Diagnosis {
	help, isEnough := e.withoutConstraint(faulty)
	if !isEnough {
		text := faulty.remedy + ". More may then be in its way."
		help = Help{Action: LiftConstraint, Constraint: faulty.subject, Text: text}
	}
	return Diagnosis{Cause: VolumeClaim, Detail: faulty.fault, Constraint: faulty.subject, Help: []Help{help}}
}

func (e evaluation) tooLarge() Diagnosis {
	d := Diagnosis{Cause: TooLarge, Detail: "It is too large for any node, even an empty one."}
	if e.ownNode != "" {
		d.Detail = "It is too large for its node " + e.ownNode + ", even if that were empty."
	}

	if slices.ContainsFunc(e.all, func(r nodeResult) bool { return e.requests.less(r.allocatable).isZero() }) {
		d.Detail += " DaemonSets' and static pods take the rest."
	}

	// If no single resource is too large for every node, the combination is, so list each that is too large for some.
	exceeds := func(resource int) func(nodeResult) bool {
		return func(r nodeResult) bool { return e.requests[resource] > r.size(resource) }
	}
	d.Resources = e.numbers(e.all, func(resource int) bool { return all(e.all, exceeds(resource)) })
	if d.Resources == nil {
		d.Resources = e.numbers(e.all, func(resource int) bool { return slices.ContainsFunc(e.all, exceeds(resource)) })
	}
	d.Help = append(e.requestingLess(), e.newNode(true)...)
	return d
}

// ofConstraint blames the heaviest constraint of the nearest node.
func (e evaluation) ofConstraint() Diagnosis {
	blocking := slices.MaxFunc(e.large[0].failed, func(a, b *constraint) int { return cmp.Compare(a.weight, b.weight) })
	d := Diagnosis{
		Cause:      blocking.cause,
		Constraint: blocking.subject,
		Detail:     fmt.Sprintf("It is kept off %s by %s.", e.describeNodes(e.excludedBy(blocking)), blocking.subject),
		Nearest:    e.nearest(),
	}

	help, isEnough := e.withoutConstraint(blocking)
	switch {
	case isEnough && blocking.weight == holdsData:
		d.Help = append(e.newNode(true), help)
	case isEnough:
		d.Help = []Help{help}
	default:
		if d.Help = e.oneToRemove(); d.Help == nil {
			d.Help = e.newNode(true)
		}
	}
	return d
}

func (e evaluation) excludedBy(blocking *constraint) int {
	return count(e.all, func(r nodeResult) bool { return slices.Contains(r.failed, blocking) })
}

func (e evaluation) describeNodes(number int) string {
	switch {
	case e.ownNode != "":
		return "its node " + e.ownNode
	case number == len(e.all):
		return "every node"
	}
	return fmt.Sprintf("%d of %d nodes", number, len(e.all))
}

func (e evaluation) ofRoom() Diagnosis {
	allowed := slices.DeleteFunc(slices.Clone(e.all), func(r nodeResult) bool { return !r.isAllowed() })
	isShort := func(resource int) func(nodeResult) bool {
		return func(r nodeResult) bool { return r.short.at(resource) > 0 }
	}
	isExhausted := func(resource int) bool {
		total, _ := e.freeOn(allowed, resource)
		return total < e.requests[resource]
	}

	d := Diagnosis{Cause: Full, Nearest: e.nearest(), Resources: e.numbers(allowed, isExhausted)}
	switch {
	case e.ownNode != "":
		d.Detail = "Its node " + e.ownNode + " is full."
	case d.Resources != nil:
		d.Detail = "The nodes that it may use have too little free, even taken together."
	default:
		d.Cause = Fragmented
		d.Detail = "Enough is free in all, but on no one node."
		d.Resources = e.numbers(allowed, func(resource int) bool { return all(allowed, isShort(resource)) })
	}
	if d.Resources == nil {
		isShortSomewhere := func(resource int) bool { return slices.ContainsFunc(allowed, isShort(resource)) }
		d.Resources = e.numbers(allowed, isShortSomewhere)
	}

	moves, isExhaustive := e.moving()
	d.Help = slices.Concat(e.waiting(), moves, e.oneToRemove())
	placesPod := func(help Help) bool { return help.Action != NoSafeMove }
	if !slices.ContainsFunc(d.Help, placesPod) {
		d.Help = slices.Concat(d.Help, e.requestingLess(), e.newNode(isExhaustive && moves == nil))
	}
	if d.Cause == Fragmented {
		d.Help = append(d.Help, packing(d.Resources))
	}
	return d
}

func (e evaluation) freeOn(results []nodeResult, resource int) (total, most int64) {
	for _, r := range results {
		free := max(0, r.free(resource, e.priority))
		total += free
		most = max(most, free)
	}
	return total, most
}

// numbers returns the figures, across the given nodes, of each requested resource that isOfInterest accepts.
func (e evaluation) numbers(results []nodeResult, isOfInterest func(resource int) bool) (numbers []Resource) {
	for resource, request := range e.requests {
		if request == 0 || !isOfInterest(resource) {
			continue
		}
		format := func(amount int64) string { return e.resources.format(resource, amount) }

		var largest int64
		for _, r := range results {
			largest = max(largest, r.size(resource))
		}
		figures := Resource{
			Name:    string(e.resources.names[resource]),
			Request: format(request),
			Nodes:   len(results),
			Largest: format(largest),
		}
		if e.Permissions.AllPods {
			total, most := e.freeOn(results, resource)
			figures.TotalFree = format(total)
			figures.MostFree = format(most)
		}
		numbers = append(numbers, figures)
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

// DescribeConstraints names a pod's constraints that have one of the causes, for a caller who cannot tell which is at
// fault.
func (c *Cluster) DescribeConstraints(pod *corev1.Pod, causes ...Cause) (subjects []string) {
	pc := c.newPodCheck(pod, nil)
	own := slices.Concat(pc.nodeSelector(), pc.nodeAffinity(), pc.hostPorts(), pc.spreads(), pc.podAffinity(),
		pc.podAntiAffinity())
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

func (e evaluation) nearest() (nearest []Near) {
	for _, r := range e.large[:min(len(e.large), maxNearest)] {
		near := Near{Node: r.Name}
		for _, failed := range r.failed {
			near.Obstacles = append(near.Obstacles, failed.subject)
		}
		if r.short != nil {
			near.Obstacles = append(near.Obstacles, "short of "+e.resources.list(r.short))
		}
		nearest = append(nearest, near)
	}
	return nearest
}

func count(results []nodeResult, holds func(nodeResult) bool) (number int) {
	for _, r := range results {
		if holds(r) {
			number++
		}
	}
	return number
}

func all(results []nodeResult, holds func(nodeResult) bool) bool {
	return count(results, holds) == len(results)
}
