// Package check finds faults in the scheduler's settings without running anything.
// It refuses only what is certain to be wrong; the rehearsal judges the rest.
package check

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// maxProfiles bounds the canaries of one rehearsal.
const maxProfiles = 64

// Scheduler describes the scheduler that a configuration is checked for.
type Scheduler struct {
	// Version is nil when it is not known.
	Version *version.Version
	// MayAddPlugins is set if an administrator chose the scheduler, which may then have plugins that are not built in.
	MayAddPlugins bool
}

// isInCatalogue reports whether every plugin and extension point of the scheduler's version is known here.
func (s Scheduler) isInCatalogue() bool {
	return s.Version != nil && s.Version.Minor() <= schedconfig.NewestMinor
}

// Config checks a user's configuration.
func Config(config settingsv1.Configuration, scheduler Scheduler) finding.List {
	findings := slices.Concat(
		keptOff(config), ranges(config), slowScheduling(config), profileNames(config), extenders(config.Extenders))
	for i, profile := range config.Profiles[:min(len(config.Profiles), maxProfiles)] {
		path := fmt.Sprintf("profiles[%d]", i)
		findings = slices.Concat(findings,
			percentage(path+".percentageOfNodesToScore", profile.PercentageOfNodesToScore),
			extensionPoints(path, profile, scheduler),
			pluginLists(path, profile, scheduler),
			requiredSteps(path, profile, config.Profiles[0]),
			safetyFilters(path, profile),
			attachLimits(path, profile),
			missingSteps(path, profile),
			pluginArgs(path, profile, scheduler),
			ignoredResources(path, profile, config.Extenders))
	}
	return findings
}

func keptOff(config settingsv1.Configuration) finding.List {
	const keptOff = "the operator keeps profiling off; remove this field"

	var findings finding.List
	if config.DelayCacheUntilActive {
		findings = append(findings, finding.Warnf("delayCacheUntilActive",
			"the operator keeps this off, because a standby with empty caches never gets ready; remove this field"))
	}
	if ptr.Deref(config.EnableProfiling, false) {
		findings = append(findings, finding.Warnf("enableProfiling", keptOff))
	}
	if ptr.Deref(config.EnableContentionProfiling, false) {
		findings = append(findings, finding.Warnf("enableContentionProfiling", keptOff))
	}
	return findings
}

func ranges(config settingsv1.Configuration) finding.List {
	findings := percentage("percentageOfNodesToScore", config.PercentageOfNodesToScore)

	parallelism := ptr.Deref(config.Parallelism, 1)
	if parallelism <= 0 {
		findings = append(findings, finding.Errorf("parallelism", "must be above 0, but is %d", parallelism))
	}
	if config.ClientConnection.Burst < 0 {
		findings = append(findings, finding.Errorf("clientConnection.burst",
			"must not be negative, but is %d", config.ClientConnection.Burst))
	}

	initial := ptr.Deref(config.PodInitialBackoffSeconds, 1)
	longest := ptr.Deref(config.PodMaxBackoffSeconds, 10)
	if initial <= 0 {
		findings = append(findings, finding.Errorf("podInitialBackoffSeconds", "must be above 0, but is %d", initial))
	} else if longest < initial {
		findings = append(findings, finding.Errorf("podMaxBackoffSeconds",
			"must be at least podInitialBackoffSeconds (%d), but is %d", initial, longest))
	}
	return findings
}

func percentage(path string, value *int32) finding.List {
	n := ptr.Deref(value, 0)
	if n < 0 || n > 100 {
		return finding.List{finding.Errorf(path, "must be from 0 to 100, but is %d", n)}
	}
	return nil
}

// profileNames checks the profiles' names. The rehearsal renames every profile, so it cannot catch these faults.
func profileNames(config settingsv1.Configuration) finding.List {
	names := config.ProfileNames()
	if len(names) > maxProfiles {
		return finding.List{finding.Errorf("profiles", "has %d profiles and the limit is %d", len(names), maxProfiles)}
	}

	var findings finding.List
	for i, name := range names {
		path := fmt.Sprintf("profiles[%d].schedulerName", i)
		problems := validation.IsDNS1123Subdomain(name)
		switch {
		case name == "":
			findings = append(findings, finding.Errorf(path, "is required when there are several profiles"))
		case slices.Index(names, name) < i:
			findings = append(findings, finding.Errorf(path, "%q is a duplicate; give each profile its own name", name))
		case len(problems) > 0:
			findings = append(findings, finding.Warnf(path,
				"%q is not a lower-case DNS name, so the scheduler cannot record events for its pods", name))
		}
	}

	if len(names) > 0 && !slices.Contains(names, schedconfig.DefaultProfile) {
		findings = append(findings, finding.Warnf("profiles",
			"no profile is named default-scheduler, which ordinary pods need, "+
				"so the operator adds it from the preset%s; list it to silence this",
			inheritedSort(config.Profiles[0])))
	}
	return findings
}

func inheritedSort(first settingsv1.Profile) string {
	added := schedconfig.DefaultProfileSortingLike(first).Plugins
	switch {
	case len(added[settingsv1.MultiPoint].Enabled) > 0:
		return ", with this file's own multiPoint plugins, one of which must be the queueSort of every profile"
	case len(added) > 0:
		return ", with this file's queueSort, which all profiles must share"
	}
	return ""
}
