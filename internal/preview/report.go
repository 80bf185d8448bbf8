package preview

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// Caveat keeps a preview from being read as a forecast of the minutes after a rollout.
const Caveat = "A rollout moves no running pod. This is where pods would land if they were all created again."

// Report is a preview's outcome. docs/twin.md describes its JSON, which is public.
type Report struct {
	Nodes int `json:"nodes"`
	Pods  int `json:"pods"`
	// Replayed is how many of the Pods were offered to the scheduler again.
	Replayed    int `json:"replayed"`
	Repetitions int `json:"repetitions"`
	// Runs has the baseline first.
	Runs        []Run    `json:"runs"`
	NotModelled []string `json:"notModelled"`
}

// IsHarmful reports whether any candidate harms a workload.
func (r Report) IsHarmful() bool {
	return slices.ContainsFunc(r.Runs, func(run Run) bool { return run.Harm.IsHarmful() })
}

// HasWarnings reports whether any candidate has a warning.
func (r Report) HasWarnings() bool {
	return slices.ContainsFunc(r.Candidates(), func(run Run) bool { return len(run.AllWarnings()) > 0 })
}

// Candidates returns the Runs without the baseline.
func (r Report) Candidates() []Run { return r.Runs[min(1, len(r.Runs)):] }

// Run is the outcome under one configuration. All but the Range and the Verdict is from its first repetition.
type Run struct {
	Name string `json:"name"`
	// Placements maps every pod's namespace/name to its node, or to "" if it has none.
	Placements map[string]string `json:"placements"`
	Totals
	// Range is nil for one repetition.
	Range *Range `json:"range,omitempty"`

	UnplacedWorkloads []harm.Unplaced      `json:"unplacedWorkloads"`
	Concentrated      []harm.Concentration `json:"concentrated"`
	// Planned is set if workloads were added.
	Planned []PlannedWorkload `json:"planned,omitempty"`
	// Verdict has only Warnings for the baseline.
	harm.Verdict
	// HasExtenders says that the verdict is incomplete, since a preview calls no extender.
	HasExtenders bool `json:"-"`

	// NodeUse is sorted by node name.
	NodeUse []NodeUse `json:"-"`
}

// Totals are the figures in which two runs can be compared.
type Totals struct {
	Placed    int `json:"placed"`
	Unplaced  int `json:"unplaced"`
	Preempted int `json:"preempted"`
	// An empty node has only static and DaemonSet pods.
	NodesInUse int `json:"nodesInUse"`
	NodesEmpty int `json:"nodesEmpty"`
	// OnOneNode and InOneZone count the workloads that have all their replicas on one node, or in one zone.
	OnOneNode int `json:"onOneNode"`
	InOneZone int `json:"inOneZone"`

	Resources []ResourceUse `json:"resources"`
}

// ResourceUse is the use of one resource across the cluster, in the resource's own unit: cores, bytes or a count.
type ResourceUse struct {
	Name        corev1.ResourceName `json:"name"`
	Allocatable float64             `json:"allocatable"`
	Requested   float64             `json:"requested"`
	// LargestFit is the most that one more pod could ask for.
	LargestFit float64 `json:"largestFit"`
	// FreeNodes counts the nodes that have the resource, and no pod that requests it.
	FreeNodes int `json:"freeNodes"`
}

// Range has each figure's extremes over the repetitions.
type Range struct {
	Lowest  Totals `json:"lowest"`
	Highest Totals `json:"highest"`
}

// PlannedWorkload says how many pods were placed of a workload that is not on the cluster yet.
type PlannedWorkload struct {
	Workload string `json:"workload"`
	Pods     int    `json:"pods"`
	Placed   int    `json:"placed"`
}

// NodeUse is what one node has and what its pods ask for.
type NodeUse struct {
	Name                   string
	Allocatable, Requested Amounts
	IsInUse                bool
}

// Amounts holds resource quantities in thousandths of their unit, so that they are whole numbers and add up exactly.
type Amounts map[corev1.ResourceName]float64

// Of returns an amount in the resource's own unit.
func (a Amounts) Of(name corev1.ResourceName) float64 { return a[name] / 1000 }

func rangeOf(repetitions []Totals) *Range {
	if len(repetitions) == 1 {
		return nil
	}
	found := &Range{repetitions[0], repetitions[0]}
	for _, totals := range repetitions[1:] {
		found.Lowest = found.Lowest.combine(totals, func(a, b float64) float64 { return min(a, b) })
		found.Highest = found.Highest.combine(totals, func(a, b float64) float64 { return max(a, b) })
	}
	return found
}

func (t Totals) combine(other Totals, pick func(a, b float64) float64) Totals {
	count := func(a, b int) int { return int(pick(float64(a), float64(b))) }
	combined := Totals{
		Placed:     count(t.Placed, other.Placed),
		Unplaced:   count(t.Unplaced, other.Unplaced),
		Preempted:  count(t.Preempted, other.Preempted),
		NodesInUse: count(t.NodesInUse, other.NodesInUse),
		NodesEmpty: count(t.NodesEmpty, other.NodesEmpty),
		OnOneNode:  count(t.OnOneNode, other.OnOneNode),
		InOneZone:  count(t.InOneZone, other.InOneZone),
	}
	for i, use := range t.Resources {
		use.Requested = pick(use.Requested, other.Resources[i].Requested)
		use.LargestFit = pick(use.LargestFit, other.Resources[i].LargestFit)
		use.FreeNodes = count(use.FreeNodes, other.Resources[i].FreeNodes)
		combined.Resources = append(combined.Resources, use)
	}
	return combined
}
