package fit

import (
	"cmp"
	"math"
	"slices"
)

// These bound the search, whose exact form takes exponential time.
const (
	maxMoves        = 10
	maxNodesToFree  = 20
	maxSteps        = 5000
	maxDestinations = 16
)

// moving advises the fewest safe moves that free a node, or else says what is in the way of any.
// isExhaustive is false if there may be some that the search did not come to.
func (h hearing) moving() (_ []Help, isExhaustive bool) {
	anyMoves, isExhaustive := h.fewestMoves(func(*resident) bool { return true })
	switch {
	case anyMoves == nil:
		return nil, isExhaustive
	case !h.Sight.Budgets:
		const text = "Moving pods would free a node, but without their disruption budgets no move is known to be safe."
		return []Help{{Action: NoSafeMove, Text: text}}, isExhaustive
	case len(anyMoves.obstacles()) == 0:
		return []Help{anyMoves.advice()}, isExhaustive
	}

	safeMoves, isExhaustive := h.fewestMoves(func(r *resident) bool {
		_, isInTheWay := h.obstacleTo(r)
		return !isInTheWay
	})
	if safeMoves == nil {
		return []Help{anyMoves.refusal()}, isExhaustive
	}
	return []Help{safeMoves.advice()}, isExhaustive
}

// fewestMoves finds the fewest pods whose moving frees a node, each with another node that would take it, or nil.
func (h hearing) fewestMoves(mayMove func(*resident) bool) (best *moveSearch, isExhaustive bool) {
	type prospect struct {
		trial
		fewest int
	}
	var prospects []prospect
	for _, t := range h.large {
		if fewest := fewestToCover(t.short, t.largest); t.isAllowed() && fewest != never {
			prospects = append(prospects, prospect{t, fewest})
		}
	}
	slices.SortStableFunc(prospects, func(a, b prospect) int { return a.fewest - b.fewest })

	limit, isExhaustive := maxMoves, len(prospects) <= maxNodesToFree
	for _, p := range prospects[:min(len(prospects), maxNodesToFree)] {
		if p.fewest > limit {
			isExhaustive = false
			break
		}
		e := &moveSearch{hearing: h, from: p.trial, mayMove: mayMove}
		if e.find(p.fewest, limit) {
			best, limit = e, len(e.chosen)-1
		}
		isExhaustive = isExhaustive && e.steps < maxSteps
	}
	return best, isExhaustive
}

// never is more pods than any node has.
const never = math.MaxInt32

// fewestToCover is a lower bound on the pods, none above largest, that make up for what is short.
func fewestToCover(short, largest amounts) int {
	fewest := int64(0)
	for resource := range short.indexes {
		each := largest.at(resource)
		if each == 0 {
			return never
		}
		fewest = max(fewest, (short[resource]+each-1)/each)
	}
	return int(min(fewest, maxMoves+1))
}

// moveSearch is the search for the pods to take off one node.
type moveSearch struct {
	hearing
	from    trial
	mayMove func(*resident) bool
	// movers would each free something that is short, the most useful first. largestFrom[i] is over movers[i:].
	movers      []*resident
	largestFrom []amounts
	steps       int

	chosen []*resident
	to     []*node
}

func (e *moveSearch) find(fewest, most int) bool {
	use := func(r *resident) (share float64) {
		for resource := range e.from.short.indexes {
			share += min(1, float64(r.requests.at(resource))/float64(e.from.short[resource]))
		}
		return share
	}
	for _, r := range e.from.residents {
		if r.isMovable() && !e.watched[r.kin] && use(r) > 0 && e.mayMove(r) {
			e.movers = append(e.movers, r)
		}
	}
	// Of pods that are as useful, the less important and the smaller one goes.
	slices.SortStableFunc(e.movers, func(a, b *resident) int {
		return cmp.Or(cmp.Compare(use(b), use(a)), cmp.Compare(a.priority, b.priority),
			slices.Compare(a.requests, b.requests))
	})

	e.largestFrom = make([]amounts, len(e.movers)+1)
	for i, r := range slices.Backward(e.movers) {
		e.largestFrom[i] = slices.Clone(e.largestFrom[i+1]).atLeast(r.requests)
	}

	for size := fewest; size <= most; size++ {
		if e.choose(0, e.from.short, size) {
			return true
		}
	}
	return false
}

// choose adds up to some number of movers, from the first one on, until nothing is short.
func (e *moveSearch) choose(first int, short amounts, number int) bool {
	if short.isZero() {
		return e.orderSafely()
	}

	for i := first; i < len(e.movers) && e.steps < maxSteps; i++ {
		e.steps++
		if fewestToCover(short, e.largestFrom[i]) > number {
			return false
		}
		destination := e.destinationFor(e.movers[i])
		if destination == nil {
			continue
		}

		e.chosen, e.to = append(e.chosen, e.movers[i]), append(e.to, destination)
		if e.choose(i+1, short.less(e.movers[i].requests), number-1) {
			return true
		}
		e.chosen, e.to = e.chosen[:len(e.chosen)-1], e.to[:len(e.to)-1]
	}
	return false
}

// destinationFor allows for the pods that are chosen already.
func (e *moveSearch) destinationFor(mover *resident) *node {
	// Whether pods that care about each other's places can all move is not worked out, so they are kept apart.
	if mover.mindsOthers && slices.ContainsFunc(e.chosen, func(r *resident) bool { return r.kin == mover.kin }) {
		return nil
	}

	for _, destination := range e.destinationsOf(mover) {
		needed, isFree := slices.Clone(mover.requests), destination != e.from.node
		for i, other := range e.chosen {
			if e.to[i] == destination {
				needed = needed.plus(other.requests)
				isFree = isFree && !mover.mindsOthers && !other.mindsOthers
			}
		}
		if isFree && destination.hasRoomFor(needed, mover.priority) {
			return destination
		}
	}
	return nil
}

// moverKey is the same for pods that can move to the same nodes.
type moverKey struct {
	kin      *kin
	priority int32
	// resident is set where the answer depends on its own claims or place.
	resident *resident
}

// destinationsOf lists the first few nodes that would take a pod, its own perhaps among them.
func (c *Cluster) destinationsOf(mover *resident) []*node {
	key := moverKey{kin: mover.kin, priority: mover.priority}
	if mover.mindsOthers || len(mover.claims) > 0 {
		key.resident = mover
	}
	if known, isKnown := c.destinations[key]; isKnown {
		return known
	}

	var found []*node
	var q *inquiry // Most pods of a full cluster find no room, and so need none.
	claimsAreKnown := len(mover.claims) == 0 || c.Sight.Claims && c.Sight.Volumes
	for i := 0; claimsAreKnown && i < len(c.nodes) && len(found) < maxDestinations; i++ {
		if !c.nodes[i].hasRoomFor(mover.requests, mover.priority) {
			continue
		}
		if q == nil {
			q = c.inquire(mover.pod(), mover)
		}
		if q.try(c.nodes[i]).fits() {
			found = append(found, c.nodes[i])
		}
	}
	c.destinations[key] = found
	return found
}
