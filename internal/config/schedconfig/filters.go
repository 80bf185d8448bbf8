package schedconfig

import "slices"

// Extension points beside Filter that a filter's promise can rest on.
const (
	PreEnqueue = "preEnqueue"
	PostFilter = "postFilter"
	Reserve    = "reserve"
	PreBind    = "preBind"
)

// FilterPlugin is a built-in plugin that keeps a pod from being bound where it cannot, or must not, run.
type FilterPlugin struct {
	Name string
	// Points are the extension points at which it must run for that.
	Points []string
	// Refuses describes such a pod.
	Refuses string
}

// RunsIn reports whether a profile has the plugin at all of its Points.
func (f FilterPlugin) RunsIn(profile Profile) bool {
	isMissingAt := func(point string) bool { return !profile.Plugins.Runs(f.Name, point) }
	return !slices.ContainsFunc(f.Points, isMissingAt)
}

// SafetyFilters are those that no cluster can do without, whatever it runs today.
// NodeUnschedulable is not among them, since a cordon also taints its node.
var SafetyFilters = []FilterPlugin{
	{"NodeResourcesFit", []string{Filter}, "a pod that is too large for the node"},
	{"TaintToleration", []string{Filter}, "a pod that does not tolerate the node's taint"},
	{"NodeAffinity", []string{Filter}, "a pod whose node selector does not match"},
	{"NodePorts", []string{Filter}, "a pod whose host port is taken"},
	{"VolumeBinding", []string{Filter, Reserve, PreBind}, "a pod whose volume is on another node, or is not bound yet"},
	{"SchedulingGates", []string{PreEnqueue}, "a pod with a scheduling gate"},
}
