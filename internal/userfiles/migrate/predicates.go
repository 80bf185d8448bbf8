package migrate

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

type predicate struct {
	Name     string `json:"name"`
	Argument *struct {
		ServiceAffinity *struct {
			Labels []string `json:"labels"`
		} `json:"serviceAffinity"`
		LabelsPresence *struct {
			Labels   []string `json:"labels"`
			Presence bool     `json:"presence"`
		} `json:"labelsPresence"`
	} `json:"argument"`
}

// filtersOf maps each predicate of Kubernetes 1.22 to today's plugins.
var filtersOf = map[string][]string{
	"GeneralPredicates":       {fit, "NodeName", "NodePorts", nodeAffinity},
	"PodFitsResources":        {fit},
	"HostName":                {"NodeName"},
	"PodFitsHostPorts":        {"NodePorts"},
	"PodFitsPorts":            {"NodePorts"},
	"MatchNodeSelector":       {nodeAffinity},
	"MatchInterPodAffinity":   {podAffinity},
	"EvenPodsSpread":          {spread},
	"NoDiskConflict":          {"VolumeRestrictions"},
	"NoVolumeZoneConflict":    {"VolumeZone"},
	"CheckVolumeBinding":      {volumeBinding},
	"MaxCSIVolumeCountPred":   {"NodeVolumeLimits"},
	"MaxEBSVolumeCount":       {"NodeVolumeLimits"},
	"MaxGCEPDVolumeCount":     {"NodeVolumeLimits"},
	"MaxAzureDiskVolumeCount": {"NodeVolumeLimits"},
	"MaxCinderVolumeCount":    {"NodeVolumeLimits"},
	"CheckNodeUnschedulable":  {"NodeUnschedulable"},
	"PodToleratesNodeTaints":  {"TaintToleration"},
}

// predicatesWithArgument maps the two built-in predicates that need an argument to their plugins.
var predicatesWithArgument = map[string]string{
	"CheckNodeLabelPresence": nodeLabel,
	"CheckServiceAffinity":   serviceAffinity,
}

// successors maps predicates from older Policies and manuals, which Kubernetes 1.22 refused, to their replacements.
var successors = map[string]string{
	"PodFitsHost":                     "HostName",
	"PodMatchNodeSelector":            "MatchNodeSelector",
	"NoVolumeNodeConflict":            "CheckVolumeBinding",
	"MaxCSIVolumeCount":               "MaxCSIVolumeCountPred",
	"PodToleratesNodeNoExecuteTaints": "PodToleratesNodeTaints",
	"CheckNodeCondition":              "PodToleratesNodeTaints",
	"CheckNodeDiskPressure":           "PodToleratesNodeTaints",
	"CheckNodeMemoryPressure":         "PodToleratesNodeTaints",
	"CheckNodePIDPressure":            "PodToleratesNodeTaints",
}

// optionalFilters still do only what their predicates did, so one that a Policy leaves out is disabled.
var optionalFilters = []string{podAffinity, nodeAffinity, "NodeName", "NodePorts", fit, "VolumeZone"}

// safetyFilters stay enabled even if a Policy leaves them out.
// They enforce features that are newer than most Policies, such as CSI attach limits and ReadWriteOncePod.
var safetyFilters = []string{"NodeVolumeLimits", spread, volumeBinding, "VolumeRestrictions"}

func (p predicate) isBuiltIn() bool {
	return filtersOf[p.Name] != nil || predicatesWithArgument[p.Name] != ""
}

// configures returns the plugin that the predicate's argument configures, or "".
// The scheduler ignored the argument of a predicate with a built-in name.
func (p predicate) configures() string {
	switch {
	case p.Argument == nil || p.isBuiltIn():
		return ""
	case p.Argument.LabelsPresence != nil:
		return nodeLabel
	}
	return serviceAffinity
}

// predicates converts a Policy's predicates.
// It disables filters one by one and never with "*", so that filters newer than the Policy stay on.
func (m *migration) predicates(profile *settingsv1.Profile, predicates []predicate) {
	wanted := map[string]bool{}
	var labels labelRules
	for i, p := range predicates {
		path := entry("predicates", i)
		argument := p.Argument
		switch {
		case argument != nil && (argument.ServiceAffinity == nil) == (argument.LabelsPresence == nil):
			m.fail(path+".argument", "must have either serviceAffinity or labelsPresence")
		case p.configures() == nodeLabel:
			labels.add(path, argument.LabelsPresence.Presence, argument.LabelsPresence.Labels)
		case p.configures() == serviceAffinity:
			m.lose(path, "serviceAffinity (%s) has no equivalent and is left out; "+
				"the nearest is a required podAffinity in the pods, with a topologyKey for each of: %s",
				p.Name, strings.Join(argument.ServiceAffinity.Labels, ", "))
		case successors[p.Name] != "":
			m.fail(path+".name", "Kubernetes 1.22 no longer knew %s; use %s, which does its work",
				p.Name, successors[p.Name])
		case !p.isBuiltIn():
			known := slices.Collect(maps.Keys(filtersOf))
			m.fail(path+".name", "unknown predicate %q%s", p.Name, finding.Suggest(p.Name, known))
		case argument != nil:
			m.note(path+".argument", ignoredArgument, p.Name)
		}
		for _, filter := range filtersOf[p.Name] {
			wanted[filter] = true
		}
	}

	if m.requireLabels(profile, labels) && !wanted[nodeAffinity] {
		wanted[nodeAffinity] = true
		m.note("predicates", "the Policy leaves out MatchNodeSelector, but NodeAffinity stays on for labelsPresence, "+
			"and so heeds the pods' own selectors too")
	}
	m.disableUnwanted(profile, wanted)
}

const ignoredArgument = "was ignored, because %s is a built-in name; it is left out"

func (m *migration) disableUnwanted(profile *settingsv1.Profile, wanted map[string]bool) {
	unwanted := func(filters []string) []string {
		return slices.DeleteFunc(slices.Clone(filters), func(filter string) bool { return wanted[filter] })
	}

	if off := unwanted(optionalFilters); len(off) > 0 {
		for _, filter := range off {
			disable(profile, settingsv1.Filter, filter)
		}
		m.note("predicates", "the Policy leaves out what %s check, so the configuration disables those filters too; "+
			"if that was an oversight, remove plugins.filter", strings.Join(off, ", "))
	}
	if kept := unwanted(safetyFilters); len(kept) > 0 {
		m.note("predicates", "the Policy leaves out what %s check, but those filters stay on: "+
			"they now guard features that the Policy could not have known", strings.Join(kept, ", "))
	}
}
