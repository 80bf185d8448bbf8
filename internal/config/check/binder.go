package check

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// OneBindingExtender is the message for binderconfig.Field when another extender binds. The admission policy shares it.
const OneBindingExtender = "cannot be set beside an extender with a bindVerb, " +
	"since the scheduler allows only one that binds; remove one of the two"

const defaultBinder = "DefaultBinder"

// Binder finds the reasons why the binder cannot be added to a configuration. The version is nil when it is not known.
func Binder(config settingsv1.Configuration, scheduler *version.Version) finding.List {
	var findings finding.List
	refuse := func(format string, args ...any) {
		findings = append(findings, finding.Errorf(binderconfig.Field, format, args...))
	}

	if err := binderconfig.CheckVersion(scheduler); err != nil {
		refuse("%v", err)
	}
	if slices.ContainsFunc(config.Extenders, func(e settingsv1.Extender) bool { return e.BindVerb != "" }) {
		refuse(OneBindingExtender)
	}
	for _, profile := range config.Profiles {
		if conflict := checkBindPlugins(profile.Plugins); conflict != nil {
			refuse("cannot be set, because the profile %q %s; remove one of the two", profile.SchedulerName, conflict)
		}
	}
	return findings
}

// checkBindPlugins returns an error if a profile's bind plugins conflict with the binder.
// The scheduler asks a binding extender first, for every profile, and then calls no bind plugin.
func checkBindPlugins(plugins settingsv1.Plugins) error {
	const passedOver = "has the plugin %q, which %s and would be passed over"
	for _, plugin := range plugins[settingsv1.Bind].Enabled {
		if plugin.Name != defaultBinder {
			return fmt.Errorf(passedOver, plugin.Name, "binds pods")
		}
	}
	if !plugins.Runs(defaultBinder, settingsv1.Bind) {
		return errors.New("switches DefaultBinder off, which has to bind pods while the binder is down")
	}

	// Left in its default place, DefaultBinder comes before any added plugin, which then never binds.
	everywhere := plugins[settingsv1.MultiPoint]
	isDefaultBinder := func(p settingsv1.Plugin) bool { return p.Name == defaultBinder }
	keepsItsPlace := settingsv1.Plugins{settingsv1.MultiPoint: {Disabled: everywhere.Disabled}}.
		Runs(defaultBinder, settingsv1.Bind)
	if keepsItsPlace || len(plugins[settingsv1.Bind].Enabled) > 0 {
		return nil
	}
	for _, plugin := range everywhere.Enabled[:slices.IndexFunc(everywhere.Enabled, isDefaultBinder)] {
		if !slices.Contains(builtIn, plugin.Name) {
			return fmt.Errorf(passedOver, plugin.Name, "comes before DefaultBinder, may bind pods,")
		}
	}
	return nil
}
