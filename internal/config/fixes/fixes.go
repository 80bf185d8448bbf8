// Package fixes is the catalogue of failure-handling behaviours, and of the schedulers that carry them.
package fixes

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Scheduler holds the properties of a scheduler that decide which fixes it carries.
type Scheduler struct {
	Version  *version.Version
	Gates    map[string]bool
	Profiles []settingsv1.Profile
	// HasBinder is the value of spec.keepRoomAfterBindingError.
	HasBinder bool
}

// Fix is one failure-handling behaviour that a scheduler may carry.
type Fix struct {
	Name     string
	Source   string
	Required bool
	// Without says what goes wrong when the fix is absent.
	Without string
	// Since names the first versions that carry it.
	Since   string
	carried func(Scheduler) bool
}

// SchedulerError is the fix that the rehearsal also probes for.
var SchedulerError = Fix{
	Name:     "SchedulerError",
	Source:   "kubernetes#111999",
	Required: true,
	Without:  "an internal error marks a pod Unschedulable, and autoscalers add nodes that cannot help it",
	Since:    "1.23.11, 1.24.5, 1.25.1 and 1.26",
	carried: func(s Scheduler) bool {
		firstPatch, backported := map[uint]uint{23: 11, 24: 5, 25: 1}[s.Version.Minor()]
		hasBackport := backported && s.Version.Patch() >= firstPatch
		return s.Version.AtLeast(version.MajorMinor(1, 26)) || hasBackport
	},
}

// NominatedNode is the fix that the binder brings to any scheduler.
var NominatedNode = Fix{
	Name:    "NominatedNode",
	Source:  "KEP-5278, kubernetes#135771",
	Without: "a pod loses its nominated node after an error while binding",
	Since:   "1.34 only, with the gate NominatedNodeNameForExpectation",
	carried: func(s Scheduler) bool {
		versionHasIt := s.Version.Major() == 1 && s.Version.Minor() == 34
		return s.HasBinder || versionHasIt && s.Gates["NominatedNodeNameForExpectation"]
	},
}

// Catalogue lists every behaviour that the operator knows.
var Catalogue = []Fix{
	SchedulerError,
	{
		Name:     "AttachLimit",
		Source:   "kubernetes#73863",
		Required: true,
		Without: "unbound volume claims do not count toward a node's attach limit, " +
			"and pods land where their volumes cannot attach",
		Since: "1.15",
		carried: func(s Scheduler) bool {
			switchedOff := slices.ContainsFunc(s.Profiles, func(p settingsv1.Profile) bool {
				return !p.Plugins.Runs("NodeVolumeLimits", settingsv1.Filter)
			})
			return s.Version.AtLeast(version.MajorMinor(1, 15)) && !switchedOff
		},
	},
	NominatedNode,
}

// Status says whether a scheduler carries one fix.
type Status struct {
	Name     string `json:"name"`
	Source   string `json:"source"`
	Required bool   `json:"required"`
	Carried  bool   `json:"carried"`
	// ByBinder is set if the binder provides the fix, which then holds only while the binder is up.
	ByBinder bool `json:"byBinder,omitempty"`
	// Note describes the cases that the fix does not cover.
	Note string `json:"note,omitempty"`
}

// Of returns the status of every fix, in the catalogue's order.
func Of(scheduler Scheduler) []Status {
	var statuses []Status
	for _, fix := range Catalogue {
		status := Status{Name: fix.Name, Source: fix.Source, Required: fix.Required, Carried: fix.carried(scheduler)}
		switch {
		case fix.Name != NominatedNode.Name:
		case scheduler.HasBinder:
			status.ByBinder = true
			status.Note = "the binder keeps a pod's room, but not through " + binderconfig.Limitations
		case status.Carried:
			status.Note = "the feature gate keeps only the name, and another pod may take the room"
		}
		statuses = append(statuses, status)
	}
	return statuses
}

// List is some of the Catalogue's fixes.
type List []Fix

// Missing lists the required fixes that a version lacks whatever its configuration.
// Nothing is missing from a version that is not known yet.
func Missing(v *version.Version) (missing List) {
	for _, fix := range Catalogue {
		if v != nil && fix.Required && !fix.carried(Scheduler{Version: v}) {
			missing = append(missing, fix)
		}
	}
	return missing
}

// Lacking describes a scheduler without these fixes, as a sentence whose subject the caller supplies.
func (l List) Lacking() string {
	var phrases []string
	for _, fix := range l {
		phrases = append(phrases, fix.Lacking())
	}
	return strings.Join(phrases, "; and it ")
}

// Lacking describes a scheduler without the fix, as a sentence whose subject the caller supplies.
func (f Fix) Lacking() string {
	return fmt.Sprintf("lacks the %s fix (%s), without which %s; the first versions that have it are %s",
		f.Name, f.Source, f.Without, f.Since)
}
