package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// PointName matches whatever could be the name of an extension point.
var PointName = regexp.MustCompile(`^[a-z][a-zA-Z]*$`)

// StemLength is how many leading letters a word must share with an extension point to count as a misspelling of it, as
// "scoring" does with "score".
const StemLength = 4

// extensionPoints refuses unknown extension points. If the scheduler may be newer than schedconfig.NewestMinor, it
// refuses only likely misspellings, and warns of the others.
func extensionPoints(path string, profile settingsv1.Profile, scheduler Scheduler) (findings finding.List) {
	known := schedconfig.ExtensionPoints()
	for _, point := range slices.Sorted(maps.Keys(profile.Plugins)) {
		field := path + ".plugins." + point
		switch {
		case slices.Contains(known, point):
		case scheduler.isInCatalogue() || isMisspeltPoint(point, known):
			findings = append(findings,
				finding.Errorf(field, "unknown extension point%s", finding.Suggest(point, known)))
		default:
			findings = append(findings, finding.Warnf(field,
				"is no extension point that this program knows; it works only if the scheduler is newer"))
		}
	}
	return findings
}

func isMisspeltPoint(point string, known []string) bool {
	lower := strings.ToLower(point)
	resembles := func(other string) bool {
		isOtherForm := point == lower && strings.HasPrefix(lower, strings.ToLower(other[:StemLength]))
		return isOtherForm || levenshtein.ComputeDistance(lower, strings.ToLower(other)) <= 2
	}
	return !PointName.MatchString(point) || len(point) > 100 || slices.ContainsFunc(known, resembles)
}

// BatchingWarning is the message for a change for which LosesBatching is true.
const BatchingWarning = "from Kubernetes 1.35 on, any extender, the binder included, switches off the scheduler's " +
	"batching, so a burst of like pods is placed more slowly"

// LosesBatching reports whether a change adds a first extender to a scheduler that is known to place pods in batches.
func LosesBatching(before, after settingsv1.Configuration, scheduler *version.Version) bool {
	batches := scheduler != nil && scheduler.AtLeast(version.MajorMinor(1, 35))
	return batches && len(before.Extenders) == 0 && len(after.Extenders) > 0
}
