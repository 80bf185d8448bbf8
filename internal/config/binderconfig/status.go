package binderconfig

import "maps"

// Reason says why a pod was handed back to the scheduler unbound.
type Reason string

// These are the values of a metric's label.
const (
	PodGone        Reason = "PodGone"
	NodeGone       Reason = "NodeGone"
	BoundElsewhere Reason = "BoundElsewhere"
	// NodeClosed is for a node that has been cordoned or tainted since the scheduler chose it.
	NodeClosed Reason = "NodeClosed"
	// Unauthorized is for the binder's own credentials, which the scheduler may have newer ones than.
	Unauthorized Reason = "Unauthorized"
	TimedOut     Reason = "TimedOut"
	// HeldBefore is for a pod or a node whose last hold was in vain.
	HeldBefore Reason = "HeldBefore"
	Overloaded Reason = "Overloaded"
)

// Reasons lists them all.
var Reasons = []Reason{PodGone, NodeGone, BoundElsewhere, NodeClosed, Unauthorized, TimedOut, HeldBefore, Overloaded}

// Status is how a node's binder is doing. It is part of the node's report, so fields are only ever added.
type Status struct {
	Up bool `json:"up"`
	// Error is why it is not up.
	Error string `json:"error,omitempty"`
	// Counts go on across its restarts.
	Counts
}

// Counts are what a binder has done.
type Counts struct {
	Retries int64            `json:"retries,omitempty"`
	GiveUps map[Reason]int64 `json:"giveUps,omitempty"`
}

// Plus changes neither.
func (c Counts) Plus(more Counts) Counts {
	sum := Counts{Retries: c.Retries + more.Retries, GiveUps: maps.Clone(c.GiveUps)}
	for reason, count := range more.GiveUps {
		if sum.GiveUps == nil {
			sum.GiveUps = map[Reason]int64{}
		}
		sum.GiveUps[reason] += count
	}
	return sum
}
