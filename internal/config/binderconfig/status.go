package binderconfig

import "maps"

// Reason says why a pod was handed back to the scheduler unbound.
type Reason string

// These reasons are also the values of a metric's label.
const (
	PodGone        Reason = "PodGone"
	NodeGone       Reason = "NodeGone"
	BoundElsewhere Reason = "BoundElsewhere"
	// NodeClosed is for a node that has been cordoned or tainted since the scheduler chose it.
	NodeClosed Reason = "NodeClosed"
	// Unauthorized means that the API server refused the binder's credentials. The scheduler may have newer ones.
	Unauthorized Reason = "Unauthorized"
	TimedOut     Reason = "TimedOut"
	// TimedOutBefore means that retries have already timed out for this pod, or recently for another pod on this node.
	TimedOutBefore Reason = "HeldBefore"
	Overloaded     Reason = "Overloaded"
)

// Reasons lists every Reason.
var Reasons = []Reason{
	PodGone, NodeGone, BoundElsewhere, NodeClosed, Unauthorized, TimedOut, TimedOutBefore, Overloaded,
}

// Status is how a node's binder is doing. It is part of the node's report, so fields are only ever added.
type Status struct {
	Up bool `json:"up"`
	// Error says why the binder is not up.
	Error string `json:"error,omitempty"`
	// Counts accumulate across restarts of the binder.
	Counts
}

// Counts has the number of a binder's retries, and of the pods that it gave up on.
type Counts struct {
	Retries int64            `json:"retries,omitempty"`
	GiveUps map[Reason]int64 `json:"giveUps,omitempty"`
}

// Plus returns the sum of two Counts, and modifies neither.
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
