package schedconfig

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
)

// NewestMinor is the last version of Kubernetes whose plugins and extension points are all listed here.
const NewestMinor = 36

var (
	filters          = []string{PreFilter, Filter}
	filtersAndScores = []string{PreFilter, Filter, PreScore, Score}
)

// points lists upstream's plugins. An image may have more.
var points = map[string][]string{
	"DefaultBinder":                   {Bind},
	"DefaultPreemption":               {"preEnqueue", "postFilter"},
	"DeferredPodScheduling":           {PreFilter, Filter, "permit"},
	"DynamicResources":                {"preEnqueue", PreFilter, Filter, "postFilter", "reserve", "preBind"},
	"GangScheduling":                  {"preEnqueue", "reserve", "permit"},
	"ImageLocality":                   {Score},
	"InterPodAffinity":                filtersAndScores,
	"NodeAffinity":                    filtersAndScores,
	"NodeDeclaredFeatures":            filters,
	"NodeName":                        {Filter},
	"NodePorts":                       filters,
	"NodeResourcesBalancedAllocation": {PreScore, Score},
	"NodeResourcesFit":                filtersAndScores,
	"NodeUnschedulable":               {Filter},
	"NodeVolumeLimits":                filters,
	"PodGroupPodsCount":               {"placementScore"},
	"PodTopologySpread":               filtersAndScores,
	"PrioritySort":                    {QueueSort},
	"SchedulingGates":                 {"preEnqueue"},
	"TaintToleration":                 {Filter, PreScore, Score},
	"TopologyPlacementGenerator":      {"placementGenerate"},
	"VolumeBinding":                   {PreFilter, Filter, PreScore, Score, "reserve", "preBind"},
	"VolumeRestrictions":              filters,
	"VolumeZone":                      filters,
}

// pointsAtTimes are those that a plugin has only in some versions.
var pointsAtTimes = map[string][]string{
	"DeferredPodScheduling": {Bind},
	"DynamicResources":      {PreScore, Score, "postBind"},
}

// classicPoints leaves out the newest extension points, of whose plugins nothing is known here.
var classicPoints = []string{
	"preEnqueue", QueueSort, PreFilter, Filter, "postFilter", PreScore, Score, "reserve", "permit", "preBind", Bind,
	"postBind",
}

// BuiltIn lists upstream's plugins by name.
func BuiltIn() []string { return slices.Sorted(maps.Keys(points)) }

// IsBuiltIn reports whether upstream's scheduler has a plugin.
func IsBuiltIn(plugin string) bool { return points[plugin] != nil }

// PointsOf lists the extension points of a built-in plugin.
func PointsOf(plugin string) []string { return points[plugin] }

// NeverHad reports whether no version of a built-in plugin can be enabled at an extension point.
func NeverHad(plugin, point string) bool {
	hasHad := slices.Contains(points[plugin], point) || slices.Contains(pointsAtTimes[plugin], point)
	return slices.Contains(classicPoints, point) && !hasHad
}

// Removal says what became of a plugin.
type Removal struct {
	Minor     uint
	Successor string
	// RefusesArgs is set if the scheduler exits on the plugin's arguments too. It ignores those of the others.
	RefusesArgs bool
}

// IsGoneFrom takes nil for a version that is not known.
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
