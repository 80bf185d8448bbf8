package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

var builtIn = schedconfig.BuiltIn()

// KnownPlugins lists the plugins that any version of the upstream scheduler has, removed ones included.
func KnownPlugins() []string {
	return append(slices.Clone(builtIn), slices.Sorted(maps.Keys(schedconfig.Removed))...)
}

// AddedPlugins refuses plugins that are not built in, since those need a custom image.
// It refuses nothing if the scheduler's version is unknown, or newer than schedconfig.NewestMinor.
func AddedPlugins(config settingsv1.Configuration, scheduler Scheduler) finding.List {
	if !scheduler.isInCatalogue() {
		return nil
	}

	var findings finding.List
	known := KnownPlugins()
	for i, profile := range config.Profiles {
		for _, point := range slices.Sorted(maps.Keys(profile.Plugins)) {
			for j, plugin := range profile.Plugins[point].Enabled {
				if !slices.Contains(known, plugin.Name) {
					findings = append(findings, finding.Errorf(
						fmt.Sprintf("profiles[%d].plugins.%s.enabled[%d].name", i, point, j),
						"%q %s", plugin.Name, NeedsAnImage))
				}
			}
		}
	}
	return findings
}

// NeedsAnImage is the message after the name of a plugin that AddedPlugins or the admission policy refuses.
const NeedsAnImage = "is not a built-in plugin; correct its name, or set spec.image to a scheduler that has it"

func pluginLists(path string, profile settingsv1.Profile, scheduler Scheduler) finding.List {
	configured := map[string]json.RawMessage{}
	for _, config := range profile.PluginConfig {
		configured[config.Name] = config.Args
	}

	var findings finding.List
	for _, point := range slices.Sorted(maps.Keys(profile.Plugins)) {
		set := profile.Plugins[point]
		enabled := map[string]int{}
		for _, plugin := range set.Enabled {
			enabled[plugin.Name]++
		}
		isIntended := func(name, near string) bool {
			return scheduler.MayAddPlugins || enabled[near] > 0 || hasOwnArgs(configured[name], near)
		}

		seen := map[string]bool{}
		for i, plugin := range set.Enabled {
			entry := fmt.Sprintf("%s.plugins.%s.enabled[%d]", path, point, i)
			switch name := plugin.Name; {
			case seen[name]:
				findings = append(findings, repeated(entry+".name", point, name))
			case schedconfig.IsBuiltIn(name):
				findings = append(findings, wrongPoint(entry+".name", point, name, scheduler)...)
			default:
				findings = append(findings, notBuiltIn(entry+".name", name, scheduler, isIntended)...)
			}
			findings = append(findings, weight(entry+".weight", point, plugin)...)
			seen[plugin.Name] = true
		}
		for i, plugin := range set.Disabled {
			entry := fmt.Sprintf("%s.plugins.%s.disabled[%d]", path, point, i)
			isAddedByProfile := !schedconfig.IsBuiltIn(plugin.Name) && profile.Plugins.Enables(plugin.Name)
			if !isAddedByProfile {
				findings = append(findings, disabledName(entry+".name", point, plugin.Name, scheduler)...)
			}
		}
	}
	return findings
}

func repeated(path, point, name string) finding.Finding {
	return finding.Errorf(path, "%q is enabled twice at %s; remove one", name, point)
}

func wrongPoint(path, point, name string, scheduler Scheduler) finding.List {
	isNewer := scheduler.Version != nil && scheduler.Version.Minor() > schedconfig.NewestMinor
	if isNewer || !schedconfig.NeverImplements(name, point) {
		return nil
	}
	return finding.List{finding.Errorf(path, "%s has no %s step; enable it at multiPoint, or at %s",
		name, point, strings.Join(schedconfig.PointsOf(name), ", "))}
}

func disabledName(path, point, name string, scheduler Scheduler) finding.List {
	switch {
	case name == settingsv1.AllPlugins:
		return nil
	case !schedconfig.IsBuiltIn(name) && scheduler.MayAddPlugins:
		return finding.List{finding.Warnf(path, "%q is not a built-in plugin%s; "+
			"disabling it matters only if the image runs it by default", name, finding.Suggest(name, builtIn))}
	case !schedconfig.IsBuiltIn(name):
		return finding.List{finding.Warnf(path,
			"%q is not a built-in plugin, so disabling it does nothing%s", name, finding.Suggest(name, builtIn))}
	case (point == settingsv1.Score || point == settingsv1.Filter) && schedconfig.NeverImplements(name, point):
		return finding.List{finding.Warnf(path, "%s does not %s, so disabling it here does nothing", name, point)}
	}
	return nil
}

// notBuiltIn checks the name of an enabled plugin that is not built in.
// isIntended reports whether a name that is close to a built-in plugin's is deliberate, and not a misspelling.
func notBuiltIn(path, name string, scheduler Scheduler, isIntended func(name, near string) bool) finding.List {
	if gone, ok := schedconfig.Removed[name]; ok {
		if !gone.IsGoneFrom(scheduler.Version) {
			return nil
		}
		return finding.List{finding.Errorf(path, "%s", goneMessage(name)).NeedsMigration()}
	}
	if name == "" || name == settingsv1.AllPlugins {
		return finding.List{finding.Errorf(path, "must name one plugin, but is %q", name)}
	}

	near, ok := finding.Nearest(name, builtIn)
	isClose := ok && levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(near)) <= 2
	if isClose && !isIntended(name, near) {
		return finding.List{finding.Errorf(path, "unknown plugin %q (did you mean %q?); "+
			"if an image adds it, name that in spec.image, --image or --scheduler-binary", name, near)}
	}

	hint := ""
	if isClose {
		hint = finding.Suggest(name, builtIn)
	}
	return finding.List{finding.Warnf(path, "%q is not a built-in plugin%s; "+
		"it works only if the scheduler's image adds it, or is newer than this program", name, hint)}
}

func goneMessage(name string) string {
	gone := schedconfig.Removed[name]
	return fmt.Sprintf("%s is gone from Kubernetes 1.%d on; use %s",
		name, gone.Minor, gone.Successor)
}

// hasOwnArgs reports whether args has a field that the given built-in plugin does not take.
func hasOwnArgs(args json.RawMessage, plugin string) bool {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(args, &given) // Arguments that are not a mapping have no fields.

	var known map[string]reflect.Type
	if schedconfig.TakesArgs(plugin) {
		known = yamldoc.JSONFields(schedconfig.ArgsTypes()[plugin])
	}
	for field := range given {
		if known[field] == nil {
			return true
		}
	}
	return false
}

func weight(path, point string, plugin settingsv1.Plugin) finding.List {
	endsInScore := strings.HasSuffix(point, "Score") && point != settingsv1.PreScore
	scores := point == settingsv1.Score || endsInScore
	weighs := scores || point == settingsv1.MultiPoint

	switch {
	case plugin.Weight == nil:
		return nil
	case *plugin.Weight < 0:
		return finding.List{finding.Errorf(path, "must not be negative, but is %d", *plugin.Weight)}
	case *plugin.Weight > 0 && !weighs:
		return finding.List{finding.Warnf(path, "is ignored at %s; weights count under score and multiPoint", point)}
	case *plugin.Weight == 0 && point == settingsv1.Score:
		return finding.List{finding.Warnf(path,
			"the scheduler reads 0 as 1; to stop %s from scoring, list it under disabled", plugin.Name)}
	}
	return nil
}
