package schedconfig

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// NewestMinor is the last version of Kubernetes whose plugins and extension points are all listed here.
const NewestMinor = 36

var (
	filters          = []string{settingsv1.PreFilter, settingsv1.Filter}
	filtersAndScores = []string{settingsv1.PreFilter, settingsv1.Filter, settingsv1.PreScore, settingsv1.Score}
)

// points maps each upstream plugin to its extension points. A custom image may have more plugins.
var points = map[string][]string{
	"DefaultBinder":         {settingsv1.Bind},
	"DefaultPreemption":     {"preEnqueue", "postFilter"},
	"DeferredPodScheduling": {settingsv1.PreFilter, settingsv1.Filter, "permit"},
	"DynamicResources": {
		"preEnqueue", settingsv1.PreFilter, settingsv1.Filter, "postFilter", "reserve", "preBind",
	},
	"GangScheduling":                  {"preEnqueue", "reserve", "permit"},
	"ImageLocality":                   {settingsv1.Score},
	"InterPodAffinity":                filtersAndScores,
	"NodeAffinity":                    filtersAndScores,
	"NodeDeclaredFeatures":            filters,
	"NodeName":                        {settingsv1.Filter},
	"NodePorts":                       filters,
	"NodeResourcesBalancedAllocation": {settingsv1.PreScore, settingsv1.Score},
	"NodeResourcesFit":                filtersAndScores,
	"NodeUnschedulable":               {settingsv1.Filter},
	"NodeVolumeLimits":                filters,
	"PodGroupPodsCount":               {"placementScore"},
	"PodTopologySpread":               filtersAndScores,
	"PrioritySort":                    {settingsv1.QueueSort},
	"SchedulingGates":                 {"preEnqueue"},
	"TaintToleration":                 {settingsv1.Filter, settingsv1.PreScore, settingsv1.Score},
	"TopologyPlacementGenerator":      {"placementGenerate"},
	"VolumeBinding": {
		settingsv1.PreFilter, settingsv1.Filter, settingsv1.PreScore, settingsv1.Score, "reserve", "preBind",
	},
	"VolumeRestrictions": filters,
	"VolumeZone":         filters,
}

// versionDependentPoints has the extension points that a plugin implements only in some versions.
var versionDependentPoints = map[string][]string{
	"DeferredPodScheduling": {settingsv1.Bind},
	"DynamicResources":      {settingsv1.PreScore, settingsv1.Score, "postBind"},
}

// classicPoints are the extension points whose plugins are all listed here. The newest points are not among them.
var classicPoints = []string{
	"preEnqueue", settingsv1.QueueSort, settingsv1.PreFilter, settingsv1.Filter, "postFilter",
	settingsv1.PreScore, settingsv1.Score, "reserve", "permit", "preBind", settingsv1.Bind,
	"postBind",
}

// BuiltIn lists upstream's plugins by name.
func BuiltIn() []string { return slices.Sorted(maps.Keys(points)) }

// IsBuiltIn reports whether upstream's scheduler has a plugin.
func IsBuiltIn(plugin string) bool { return points[plugin] != nil }

// PointsOf lists the extension points of a built-in plugin.
func PointsOf(plugin string) []string { return points[plugin] }

// NeverImplements reports whether no version of a built-in plugin can be enabled at an extension point.
func NeverImplements(plugin, point string) bool {
	hasHad := slices.Contains(points[plugin], point) || slices.Contains(versionDependentPoints[plugin], point)
	return slices.Contains(classicPoints, point) && !hasHad
}

// Removal says in which minor version upstream removed a plugin, and which plugin replaces it.
type Removal struct {
	Minor     uint
	Successor string
	// RefusesArgs is set if the scheduler exits on a pluginConfig entry for the plugin. Otherwise it ignores the entry.
	RefusesArgs bool
}

// IsGoneFrom reports whether a scheduler version no longer has the plugin. A nil version counts as the newest.
func (r Removal) IsGoneFrom(scheduler *version.Version) bool {
	return scheduler == nil || scheduler.Minor() >= r.Minor
}

// Removed has the plugins that upstream once had.
var Removed = map[string]Removal{
	"AzureDiskLimits":             {32, "NodeVolumeLimits", true},
	"CinderLimits":                {32, "NodeVolumeLimits", true},
	"EBSLimits":                   {32, "NodeVolumeLimits", true},
	"GCEPDLimits":                 {32, "NodeVolumeLimits", true},
	"NodeLabel":                   {23, "NodeAffinity", false},
	"NodePreferAvoidPods":         {23, "TaintToleration", false},
	"NodeResourcesLeastAllocated": {23, "NodeResourcesFit", false},
	"NodeResourcesMostAllocated":  {23, "NodeResourcesFit", false},
	"RequestedToCapacityRatio":    {23, "NodeResourcesFit", false},
	"SelectorSpread":              {28, "PodTopologySpread", false},
	"ServiceAffinity":             {23, "InterPodAffinity", false},
}
