package gate

import (
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// suspectedInputs names, for a message, the settings that may have made the candidate fail.
func (r review) suspectedInputs() string {
	in := r.Inputs
	approved := r.state.ApprovedBundle()
	configChanged := !approved.SharesConfigWith(r.Bundle)
	isHarmless := func(flag string) bool { return flag == "--v" }
	flagsChanged := len(slices.DeleteFunc(bundle.ChangedFlags(approved, r.Bundle), isHarmless)) > 0
	// A setting that has not changed can still be one that a new scheduler no longer takes.
	imageChanged := !approved.Program().Equal(in.Program())

	var places []string
	switch {
	case in.Sets(bundle.ArgumentsSetting) && (flagsChanged || imageChanged):
		places = append(places, in.PlaceOf(bundle.ArgumentsSetting).String())
	case flagsChanged && (in.Gates != nil || in.TLS.MinVersion != ""):
		places = append(places, "the cluster's feature gates or TLS profile")
	}
	switch {
	case in.Sets(bundle.ConfigSetting) && (configChanged || imageChanged):
		places = append(places, in.PlaceOf(bundle.ConfigSetting).String())
	case configChanged && r.hadConfiguration():
		places = append(places, "the removal of the configuration")
	case configChanged:
		places = append(places, in.PlaceOf(bundle.PresetSetting).String())
	}
	if r.Bundle.HasBinder() && !approved.HasBinder() {
		places = append(places, binderconfig.Field+" of "+settingsv1.Source)
	}
	if in.FilesSecret() != "" && approved.FilesCopy() != r.Bundle.FilesCopy() {
		places = append(places, "the secret "+in.Layout.Namespace+"/"+in.FilesSecret())
	}

	switch {
	case imageChanged && in.Program().IsCustom():
		places = append(places, "spec.image of "+settingsv1.Source)
	case imageChanged && in.Program().Image == "":
		places = append(places, "the removal of spec.image")
	case imageChanged && len(places) > 0:
		return strings.Join(places, ", or ") + ", to suit the new scheduler " + in.Image.Version
	case imageChanged:
		return "the release's image " + in.Release.Image
	case len(places) == 0:
		return "what the scheduler depends on, such as an extender"
	}
	return strings.Join(places, ", or ")
}

// hadConfiguration reports whether the approved Bundle is more than a preset.
func (r review) hadConfiguration() bool {
	approved := r.state.ApprovedBundle()
	isJust := func(preset settingsv1.PresetName) bool {
		rendered, _ := bundle.Render(r.Inputs.WithoutCustomSettings().WithPreset(preset))
		return rendered.SharesConfigWith(approved)
	}

	isOurs := approved != nil && !approved.Stock() && !approved.HasNoSettings()
	return isOurs && !slices.ContainsFunc(settingsv1.Presets, isJust)
}
