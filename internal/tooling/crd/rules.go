package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/inlinekey"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// rule is a validation that the CRD's schema cannot express. faults is a CEL expression that yields its messages.
type rule struct{ name, faults string }

var shorthands = []admissionv1.Variable{
	{Name: "spec", Expression: "dyn(object).?spec.orValue({})"},
	{Name: "config", Expression: "variables.spec.?configuration.orValue({})"},
	{Name: "profiles", Expression: "variables.config.?profiles.orValue([])"},
	{Name: "extenders", Expression: "variables.config.?extenders.orValue([])"},
	{Name: "arguments", Expression: "variables.spec.?arguments.orValue({})"},
}

const (
	configPath    = "spec.configuration"
	profilesPath  = configPath + ".profiles[]"
	extendersPath = configPath + ".extenders[]"
)

func refusals(target platform) []rule {
	topLevel := listOf([]string{"apiVersion", "kind", "metadata", "spec", "status"})
	return []rule{
		{"outsideSpec", each("dyn(object).filter(k, !(k in "+topLevel+"))", "k",
			say("%s: unknown field; the settings go under spec", "k"))},
		{"unknownFields", unknownFields("variables.spec", "spec", reflect.TypeFor[settingsv1.Spec]())},
		{"command", command()},
		{"flags", flags(target.layout.Client)},
		{"plugins", plugins()},
		{"pluginArguments", pluginArguments()},
		{"combinations", combinations()},
		{"credentials", credentials(target.layout)},
	}
}

func credentials(layout *distribution.Layout) string {
	const (
		url        = `e.?urlPrefix.orValue("")`
		hasCA      = `e.?tlsConfig.?caFile.orValue("") != "" || e.?tlsConfig.?caData.orValue("") != ""`
		isInsecure = "e.?tlsConfig.?insecure.orValue(false)"
		usesHTTPS  = "e.?enableHTTPS.orValue(false) && " + url + `.matches("^(?i)https:")`
	)
	ifAny := func(condition, field, refusal string) string {
		return when("variables.extenders.exists(e, "+condition+")", say(extendersPath+"."+field+": "+refusal))
	}
	return all(
		ifAny(`e.?tlsConfig.?keyData.orValue("") != ""`, "tlsConfig.keyData", check.KeyDataRefusal(layout)),
		ifAny(url+".matches("+strconv.Quote(inlinekey.URLWithCredentials.String())+")",
			"urlPrefix", check.URLCredentialsRefusal(layout)),
		ifAny(usesHTTPS+" && !("+hasCA+" || "+isInsecure+")", "enableHTTPS", check.UnverifiedHTTPSRefusal))
}

func command() string {
	return when("has(variables.spec.command) && size(variables.spec.command) > 0", all(
		when("!has(variables.spec.image)", say("spec.command "+settingsobject.CommandNeedsImage)),
		when(`variables.spec.command.exists(w, w.startsWith("-"))`,
			say("spec.command "+settingsobject.CommandHoldsFlag))))
}

func flags(client string) string {
	const value = "variables.arguments[k]"
	isList := fmt.Sprintf("type(%[1]s) == list && size(%[1]s) > 0 && %[1]s.all(v, type(v) == string)", value)

	faults := []string{
		when("!k.matches("+strconv.Quote(check.FlagName.String())+")",
			say("spec.arguments: %s is not a flag's name; write it without leading dashes, spaces or =", "k")),
		when("!(type("+value+") == string || "+isList+")",
			say("spec.arguments.%s must be a string or a list of strings; put numbers and booleans in quotes", "k")),
	}
	for _, refused := range check.FlagRules {
		matches := `k.replace("_", "-").matches(` + strconv.Quote(refused.Names.String()) + ")"
		why := refused.Why
		if refused.NeedsMigration {
			why += finding.MigrationRemedy(client)
		}
		faults = append(faults, when(matches, say("spec.arguments: --%s "+why, "k")))
	}
	return each("variables.arguments", "k", all(faults...))
}

// plugins checks the names of extension points and plugins.
// It refuses only those that look misspelt, since the scheduler may know names that this build does not.
func plugins() string {
	points := schedconfig.ExtensionPoints()
	isOtherForm := fmt.Sprintf(
		"point == point.lowerAscii() && %s.exists(k, point.startsWith(k.substring(0, %d).lowerAscii()))",
		listOf(points), check.StemLength)
	isBadPoint := fmt.Sprintf("!point.matches(%q) || %s || !(point in %s) && %s",
		check.PointName, misspells("point", points), listOf(points), isOtherForm)
	isBadPlugin := "!has(variables.spec.image) && " + misspells("plugin.name", check.KnownPlugins())

	return each("variables.profiles", "profile", each("profile.?plugins.orValue({})", "point", all(
		when(isBadPoint,
			say(profilesPath+".plugins.%s: unknown extension point; they are "+strings.Join(points, ", "), "point")),
		each("profile.plugins[point].?enabled.orValue([])", "plugin",
			when(isBadPlugin, say(profilesPath+".plugins.%s: %s "+check.NeedsAnImage, "point", "plugin.name"))))))
}

// misspells returns a CEL condition that holds if a name is not a known one, but differs from one only in case, or by
// one letter that is added, left out, replaced or swapped with the next.
func misspells(name string, known []string) string {
	var positions []string
	for i := range len(slices.MaxFunc(known, func(a, b string) int { return len(a) - len(b) })) - 1 {
		positions = append(positions, strconv.Itoa(i))
	}
	return fmt.Sprintf("[%[2]s].exists(known, !(%[1]s in known) && known.map(k, k.lowerAscii()).exists(k, "+
		"size(%[1]s) - size(k) in [-1, 0, 1] && [%[3]s].exists(i, i + 2 <= size(k) && "+
		"%[1]s.lowerAscii().startsWith(k.substring(0, i)) && %[1]s.lowerAscii().endsWith(k.substring(i + 2)))))",
		name, listOf(known), strings.Join(positions, ", "))
}

func pluginArguments() string {
	var faults []string
	types := schedconfig.ArgsTypes()
	for _, plugin := range slices.Sorted(maps.Keys(types)) {
		path := fmt.Sprintf("%s.pluginConfig[%s].args", profilesPath, plugin)
		faults = append(faults, when(fmt.Sprintf("entry.name == %q", plugin),
			all(unknownFields("entry.args", path, types[plugin]), argumentRanges(plugin, path))))
	}

	return each("variables.profiles", "profile",
		each("profile.?pluginConfig.orValue([]).filter(entry, has(entry.args))", "entry", all(faults...)))
}

// argumentRanges checks a plugin's arguments against the ranges that the scheduler documents.
func argumentRanges(plugin, path string) string {
	within := func(value, field string, most int) string {
		number := value + ".orValue(0)"
		isInside := fmt.Sprintf("type(%[1]s) == int && %[1]s >= 0 && %[1]s <= %[2]d", number, most)
		return when("!("+isInside+")", say(fmt.Sprintf("%s.%s must be a whole number from 0 to %d", path, field, most)))
	}
	oneOf := func(value, field string, words ...string) string {
		isOther := fmt.Sprintf("!(%s.orValue(%q) in %s)", value, words[0], listOf(words))
		return when(isOther, say(path+"."+field+" must be one of "+strings.Join(words, ", ")))
	}
	shape := func(value, field string) string {
		return each(value+".orValue([])", "p", all(
			within("p.?utilization", field+"[].utilization", 100),
			within("p.?score", field+"[].score", 10)))
	}

	switch plugin {
	case "DefaultPreemption":
		return within("entry.args.?minCandidateNodesPercentage", "minCandidateNodesPercentage", 100)
	case "InterPodAffinity":
		return within("entry.args.?hardPodAffinityWeight", "hardPodAffinityWeight", 100)
	case "PodTopologySpread":
		return oneOf("entry.args.?defaultingType", "defaultingType", "System", "List")
	case "VolumeBinding":
		return shape("entry.args.?shape", "shape")
	case "NodeResourcesFit":
		const strategy = "entry.args.?scoringStrategy"
		return all(
			oneOf(strategy+".?type", "scoringStrategy.type",
				"LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"),
			each(strategy+".?resources.orValue([])", "r",
				within("r.?weight", "scoringStrategy.resources[].weight", 100)),
			shape(strategy+".?requestedToCapacityRatio.?shape", "scoringStrategy.requestedToCapacityRatio.shape"))
	}
	return ""
}

// combinations checks the rules that involve more than one field.
func combinations() string {
	const (
		name     = `.?schedulerName.orValue("")`
		backoffs = "variables.config.?podMaxBackoffSeconds.orValue(10) < " +
			"variables.config.?podInitialBackoffSeconds.orValue(1)"
		hasBadName = "size(variables.profiles) > 1 && variables.profiles.exists(a, a" + name + ` == "" || ` +
			"!variables.profiles.exists_one(b, a" + name + " == b" + name + "))"
		lacksWeight = `variables.extenders.exists(e, e.?prioritizeVerb.orValue("") != "" && e.?weight.orValue(0) == 0)`
		twoBinders  = `variables.spec.?keepRoomAfterBindingError.orValue(false) && ` +
			`variables.extenders.exists(e, e.?bindVerb.orValue("") != "")`
	)

	return all(
		when(backoffs, say(configPath+".podMaxBackoffSeconds must be at least podInitialBackoffSeconds")),
		when(hasBadName, say(profilesPath+".schedulerName is missing or a duplicate; give each profile its own name")),
		when(lacksWeight, say(extendersPath+".weight must be above 0 beside a prioritizeVerb")),
		when(twoBinders, say(binderconfig.Field+" "+check.OneBindingExtender)))
}
