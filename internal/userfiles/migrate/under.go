package migrate

import (
	"maps"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// MergeUnder merges an existing configuration over a converted Policy. The existing one wins wherever the two disagree.
func (r Result) MergeUnder(existing settingsv1.Configuration, source string) Result {
	converted := r.Config
	notes := finding.List{finding.Warnf("", "its configuration is kept in the result, without its comments")}
	if slices.Contains(converted.Profiles[0].Plugins[settingsv1.Score].Disabled, everyPlugin) {
		notes = append(notes, keepScoring(&existing)...)
	}

	merged, err := schedconfig.Merge(converted, existing)
	if err != nil {
		return Result{Notes: finding.List{finding.Errorf("profiles", "%v", err)}.From(source)}
	}

	merged.Extenders = slices.Clone(existing.Extenders)
	for _, extender := range converted.Extenders {
		isSame := func(other settingsv1.Extender) bool { return other.URLPrefix == extender.URLPrefix }
		if !slices.ContainsFunc(existing.Extenders, isSame) {
			merged.Extenders = append(merged.Extenders, extender)
		}
	}

	var lost finding.List
	for _, field := range change.Between(converted, merged).Fields(change.Changed, change.Removed) {
		lost = append(lost, finding.Warnf(field, "differs from the Policy's, and stays as it is configured"))
	}
	return Result{
		Config: merged,
		Lost:   slices.Concat(r.Lost, lost.From(source)),
		Notes:  slices.Concat(r.Notes, notes.From(source)),
		Advice: r.Advice,
	}
}

// keepScoring copies the default profile's weighted multiPoint plugins to plugins.score.
// A Policy's priorities disable "*" there, which would otherwise stop those plugins from scoring.
func keepScoring(config *settingsv1.Configuration) (notes finding.List) {
	i := slices.Index(config.ProfileNames(), schedconfig.DefaultProfile)
	if i < 0 {
		return nil
	}

	plugins := maps.Clone(config.Profiles[i].Plugins)
	score := plugins[settingsv1.Score]
	for _, plugin := range plugins[settingsv1.MultiPoint].Enabled {
		isListed := func(other settingsv1.Plugin) bool { return other.Name == plugin.Name }
		switch {
		case slices.ContainsFunc(slices.Concat(score.Enabled, score.Disabled), isListed):
		case plugin.Weight != nil:
			score.Enabled = append(slices.Clip(score.Enabled), plugin)
			plugins[settingsv1.Score] = score
		default:
			notes = append(notes, finding.Warnf("", "beside the Policy's priorities, %s does not score through "+
				"multiPoint; if it should, add it to plugins.score.enabled", plugin.Name))
		}
	}

	config.Profiles = slices.Clone(config.Profiles)
	config.Profiles[i].Plugins = plugins
	return notes
}
