package harm

import "slices"

// Verdict is everything found against a candidate. Only its Harm refuses a change. Its JSON form is public.
type Verdict struct {
	Harm Harm `json:"harm,omitzero"`
	// NewlyUnplaced and NewlyConcentrated come from replays, so they can depend on the order of pods and on ties.
	NewlyUnplaced     []Unplaced      `json:"newlyUnplaced,omitempty"`
	NewlyConcentrated []Concentration `json:"newlyConcentrated,omitempty"`
	// Warnings are about the configuration, and about what was not examined.
	Warnings []string `json:"warnings,omitempty"`
}

// Harm is the findings that do not depend on the order in which pods are created, or on how ties are broken.
type Harm struct {
	Stranded  []Stranded  `json:"stranded,omitempty"`
	Misplaced []Misplaced `json:"misplaced,omitempty"`
}

// IsHarmful reports whether any workload is stranded or any filter is lost.
func (h Harm) IsHarmful() bool { return len(h.Stranded)+len(h.Misplaced) > 0 }

// Stranded is a workload with a pod that only the running scheduler places.
type Stranded struct {
	Workload string `json:"workload"`
	// Reason says why the candidate found no node.
	Reason string `json:"reason"`
}

// Misplaced is a filter that a profile has lost.
type Misplaced struct {
	Profile string `json:"profile"`
	// Pod describes the kind of pod that would be wrongly bound. Plugin prevents that under the running scheduler.
	Pod    string `json:"pod"`
	Plugin string `json:"plugin"`
	// Workloads depend on the filter. A safety filter names none, since all do.
	Workloads []string `json:"workloads,omitempty"`
}

// Unplaced is a workload with pods that have no node after a replay. Reason is the message for the first such pod.
type Unplaced struct {
	Workload string `json:"workload"`
	Pods     int    `json:"pods"`
	Reason   string `json:"reason"`
}

func (v *Verdict) addStranded(more []Stranded) {
	isListed := map[string]bool{}
	v.Harm.Stranded = slices.DeleteFunc(append(v.Harm.Stranded, more...), func(stranded Stranded) bool {
		isRepeated := isListed[stranded.Workload]
		isListed[stranded.Workload] = true
		return isRepeated
	})
}
