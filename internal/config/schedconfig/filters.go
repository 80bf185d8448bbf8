package schedconfig

import (
	"slices"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// FilterPlugin is a built-in plugin that keeps a pod from being bound where it cannot, or must not, run.
type FilterPlugin struct {
	Name string
	// Points are the extension points at which the plugin must run to prevent that.
	Points []string
	// Refuses describes, for messages, a pod that the plugin rejects.
	Refuses string
}

// RunsIn reports whether a profile has the plugin at all of its Points.
func (f FilterPlugin) RunsIn(profile settingsv1.Profile) bool {
	isMissingAt := func(point string) bool { return !profile.Plugins.Runs(f.Name, point) }
	return !slices.ContainsFunc(f.Points, isMissingAt)
}

// SafetyFilters are the plugins that every cluster needs, whatever its current workloads.
// NodeUnschedulable is not among them, since a cordon also taints its node.
var SafetyFilters = []FilterPlugin{
	{"NodeResourcesFit", []string{settingsv1.Filter}, "a pod that is too large for the node"},
	{"TaintToleration", []string{settingsv1.Filter}, "a pod that does not tolerate the node's taint"},
	{"NodeAffinity", []string{settingsv1.Filter}, "a pod whose node selector does not match"},
	{"NodePorts", []string{settingsv1.Filter}, "a pod whose host port is taken"},
	{"VolumeBinding", []string{settingsv1.Filter, settingsv1.Reserve, settingsv1.PreBind},
		"a pod whose volume is on another node, or is not bound yet"},
	{"SchedulingGates", []string{settingsv1.PreEnqueue}, "a pod with a scheduling gate"},
}
