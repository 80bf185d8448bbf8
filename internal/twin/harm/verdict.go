package harm

import "slices"

// Verdict is all that is held against a candidate. Only its Harm refuses a change. Its JSON form is public.
type Verdict struct {
	Harm Harm `json:"harm,omitzero"`
	// These two come from placing all pods afresh, where order and ties have a say.
	NewlyUnplaced     []Unplaced      `json:"newlyUnplaced,omitempty"`
	NewlyConcentrated []Concentration `json:"newlyConcentrated,omitempty"`
	// Warnings are about the configuration, and about what was not examined.
	Warnings []string `json:"warnings,omitempty"`
}

// Harm holds whatever the order in which pods are created, and however ties are broken.
type Harm struct {
	Stranded  []Stranded  `json:"stranded,omitempty"`
	Misplaced []Misplaced `json:"misplaced,omitempty"`
}

// IsHarmful reports whether there is any.
func (h Harm) IsHarmful() bool { return len(h.Stranded)+len(h.Misplaced) > 0 }

// Stranded is a workload with a pod that only the running scheduler places.
type Stranded struct {
	Workload string `json:"workload"`
	// Reason is the candidate's.
	Reason string `json:"reason"`
}

// Misplaced is a filter that a profile has lost.
type Misplaced struct {
	Profile string `json:"profile"`
	// Pod describes what would be bound, and Plugin is the one that keeps it from being bound now.
	Pod    string `json:"pod"`
	Plugin string `json:"plugin"`
	// Workloads depend on the filter. A safety filter names none, since all do.
	Workloads []string `json:"workloads,omitempty"`
}

// Unplaced is a workload with pods that have no node after a replay. The Reason is that of the first.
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
