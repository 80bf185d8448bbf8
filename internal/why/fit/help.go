package fit

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// waiting advises waiting, if the Terminating pods on some node will leave enough room.
func (h evaluation) waiting() []Help {
	for _, t := range h.large {
		if t.isAllowed() && t.short.less(t.ending).isZero() {
			text := "Wait for the Terminating pods on " + t.Name + " to end: it then fits there."
			return []Help{{Action: Wait, Node: t.Name, Text: text}}
		}
	}
	return nil
}

// oneToRemove advises removing an ordinary constraint, if that alone keeps the pod off a node with room.
func (h evaluation) oneToRemove() []Help {
	var tried []*constraint
	for _, t := range h.large {
		isAlone := len(t.failed) == 1 && t.short == nil
		if !isAlone || !t.failed[0].isOrdinary() || slices.Contains(tried, t.failed[0]) {
			continue
		}
		if help, isEnough := h.withoutConstraint(t.failed[0]); isEnough {
			return []Help{help}
		}
		if tried = append(tried, t.failed[0]); len(tried) == maxNearest {
			break
		}
	}
	return nil
}

// withoutConstraint reports whether the pod would fit without one constraint, and if so advises removing it.
func (h evaluation) withoutConstraint(removed *constraint) (_ Help, isEnough bool) {
	if removed.remedy == "" || h.Permissions.HasGaps {
		return Help{}, false
	}

	// Removing the constraint changes which nodes a topology spread counts, so the spread must be evaluated again.
	if removed.lift != nil && len(hardSpreads(h.pod)) > 0 {
		changed := h.pod.DeepCopy()
		removed.lift(changed)
		h = h.evaluate(changed)
	}
	opened := slices.DeleteFunc(slices.Clone(h.large), func(t nodeResult) bool {
		return t.short != nil || slices.ContainsFunc(t.failed, func(c *constraint) bool { return c != removed })
	})
	if len(opened) == 0 {
		return Help{}, false
	}

	where := opened[0].Name
	if len(opened) > 1 {
		where += fmt.Sprintf(" and %d more", len(opened)-1)
	}
	text := fmt.Sprintf("%s: it then fits on %s.", removed.remedy, where)
	return Help{Action: LiftConstraint, Constraint: removed.subject, Node: opened[0].Name, Text: text}, true
}

// requestingLess advises lower requests that would fit on the allowed node that lacks least.
// It is the last resort among changes to the pod.
func (h evaluation) requestingLess() []Help {
	slot, hasSlots := h.resources.index[corev1.ResourcePods]
	var best *nodeResult
	for i, t := range h.all {
		hasSomeOfEach := !slices.ContainsFunc(slices.Collect(t.short.indexes), func(resource int) bool {
			return hasSlots && resource == slot || t.short[resource] >= h.requests[resource]
		})
		if t.isAllowed() && t.short != nil && hasSomeOfEach && (best == nil || h.shortfall(t) < h.shortfall(*best)) {
			best = &h.all[i]
		}
	}
	if best == nil {
		return nil
	}

	var limits amounts
	overhead := h.resources.amountsOf(h.pod.Spec.Overhead)
	for resource := range best.short.indexes {
		limit := h.requests[resource] - best.short[resource] - overhead.at(resource)
		if limit <= 0 {
			return nil
		}
		limits = limits.with(resource, limit)
	}
	text := fmt.Sprintf("Request at most %s: it then fits on %s.", h.resources.list(limits), best.Name)
	return []Help{{Action: RequestLess, Node: best.Name, Text: text}}
}

// newNode advises adding a node, and says what the node needs. It returns nil if no new node could satisfy the pod's
// constraints, or if an obstacle may not have been read. isOnlyWay is false if moving pods might also help.
func (h evaluation) newNode(isOnlyWay bool) []Help {
	excludesNewNodes := slices.ContainsFunc(h.constraints, func(c *constraint) bool { return c.excludesNewNodes })
	if excludesNewNodes || h.ownNode != "" || h.Permissions.HasGaps && len(h.large) > 0 {
		return nil
	}

	var needs []string
	room := slices.Clone(h.requests).with(h.resources.index[corev1.ResourcePods], 0)
	if !room.isZero() {
		needs = append(needs, "room for "+h.resources.list(room))
	}
	for _, c := range h.constraints {
		if c.ofNewNode != "" {
			needs = append(needs, c.ofNewNode)
		}
	}

	text := "As the pod is, only a new node will help"
	if !isOnlyWay {
		text = "A new node will help"
	}
	if needs != nil {
		text += ": one with " + strings.Join(needs, "; ")
	}
	return []Help{{Action: AddNode, Text: text + "."}}
}

func packing(scarce []Resource) Help {
	var names []string
	for _, resource := range scarce {
		names = append(names, resource.Name)
	}
	return Help{Action: PreviewPacking, Text: fmt.Sprintf(
		"Packing may prevent this in future. Try `kubectl scheduler preview -f FILE` with a configuration "+
			"that scores %s as MostAllocated.", and(names))}
}
