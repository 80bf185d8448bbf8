package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

type predicate struct {
	Name string `json:"name"`
	// Order stands in some real files. No released scheduler read it.
	Order    *int32 `json:"order"`
	Argument struct {
		ServiceAffinity *struct {
			Labels []string `json:"labels"`
		} `json:"serviceAffinity"`
		LabelsPresence *struct {
			Labels   []string `json:"labels"`
			Presence bool     `json:"presence"`
		} `json:"labelsPresence"`
	} `json:"argument"`
}

// filtersOf maps each predicate, under every name that it has had, to today's plugins.
var filtersOf = map[string][]string{
	"GeneralPredicates":               {"NodeResourcesFit", "NodeName", "NodePorts", "NodeAffinity"},
	"PodFitsResources":                {"NodeResourcesFit"},
	"HostName":                        {"NodeName"},
	"PodFitsHost":                     {"NodeName"},
	"PodFitsHostPorts":                {"NodePorts"},
	"PodFitsPorts":                    {"NodePorts"},
	"MatchNodeSelector":               {"NodeAffinity"},
	"PodMatchNodeSelector":            {"NodeAffinity"},
	"MatchInterPodAffinity":           {"InterPodAffinity"},
	"EvenPodsSpread":                  {"PodTopologySpread"},
	"NoDiskConflict":                  {"VolumeRestrictions"},
	"NoVolumeZoneConflict":            {"VolumeZone"},
	"CheckVolumeBinding":              {"VolumeBinding"},
	"NoVolumeNodeConflict":            {"VolumeBinding"},
	"MaxCSIVolumeCountPred":           {"NodeVolumeLimits"},
	"MaxCSIVolumeCount":               {"NodeVolumeLimits"},
	"MaxEBSVolumeCount":               {"NodeVolumeLimits"},
	"MaxGCEPDVolumeCount":             {"NodeVolumeLimits"},
	"MaxAzureDiskVolumeCount":         {"NodeVolumeLimits"},
	"MaxCinderVolumeCount":            {"NodeVolumeLimits"},
	"CheckNodeUnschedulable":          {"NodeUnschedulable"},
	"PodToleratesNodeTaints":          {"TaintToleration"},
	"PodToleratesNodeNoExecuteTaints": {"TaintToleration"},
	// Node conditions have been taints since 1.17.
	"CheckNodeCondition":      {"TaintToleration"},
	"CheckNodeDiskPressure":   {"TaintToleration"},
	"CheckNodeMemoryPressure": {"TaintToleration"},
	"CheckNodePIDPressure":    {"TaintToleration"},
}

// optionalFilters do today what they did for the Policy, so leaving one out is respected.
var optionalFilters = []string{
	"InterPodAffinity", "NodeAffinity", "NodeName", "NodePorts", "NodeResourcesFit", "VolumeZone",
}

// safetyFilters guard things that are newer than most Policies, such as CSI attach limits and ReadWriteOncePod.
var safetyFilters = []string{"NodeVolumeLimits", "PodTopologySpread", "VolumeBinding", "VolumeRestrictions"}

// predicates disables filters one by one and never with "*", so that filters newer than the Policy stay on.
func (m *migration) predicates(predicates []predicate) {
	var wanted []string
	for i, p := range predicates {
		path := fmt.Sprintf("predicates[%d]", i)
		if p.Order != nil {
			m.note(path+".order", "was ignored by the scheduler and is left out")
		}

		argument := p.Argument
		switch {
		case argument.LabelsPresence != nil:
			operator := "DoesNotExist"
			if argument.LabelsPresence.Presence {
				operator = "Exists"
			}
			m.note(path, "labelsPresence (%s) has no equivalent and is left out; "+
				"the nearest is the NodeAffinity plugin's addedAffinity, "+
				"with a required term whose operator is %s for each of: %s",
				p.Name, operator, strings.Join(argument.LabelsPresence.Labels, ", "))
		case argument.ServiceAffinity != nil:
			m.note(path, "serviceAffinity (%s) has no equivalent and is left out; "+
				"the nearest is a required podAffinity in the pods, with a topologyKey for each of: %s",
				p.Name, strings.Join(argument.ServiceAffinity.Labels, ", "))
		case p.Name == "CheckNodeLabelPresence" || strings.EqualFold(p.Name, "CheckServiceAffinity"):
			m.note(path, "%s has no argument, so it checked nothing, and is left out", p.Name)
		case filtersOf[p.Name] == nil:
			known := slices.Collect(maps.Keys(filtersOf))
			m.fail(path+".name", "unknown predicate %q%s", p.Name, finding.Suggest(p.Name, known))
		}
		wanted = append(wanted, filtersOf[p.Name]...)
	}

	unwanted := func(filters []string) []string {
		return slices.DeleteFunc(slices.Clone(filters), func(filter string) bool {
			return slices.Contains(wanted, filter)
		})
	}
	off := unwanted(optionalFilters)
	if len(off) > 0 {
		var set schedconfig.PluginSet
		for _, filter := range off {
			set.Disabled = append(set.Disabled, schedconfig.Plugin{Name: filter})
		}
		m.profile.Plugins[schedconfig.Filter] = set
		m.note("predicates", "the Policy leaves out what %s check, so the configuration disables those filters too; "+
			"if that was an oversight, remove plugins.filter", strings.Join(off, ", "))
	}

	kept := unwanted(safetyFilters)
	if len(kept) > 0 {
		m.note("predicates", "the Policy leaves out what %s check, but those filters stay on: "+
			"they now guard features that the Policy could not have known", strings.Join(kept, ", "))
	}
}
