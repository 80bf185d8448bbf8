package check

import (
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestOnlyANewerSchedulerMayHaveAnotherPointOrPlugin(t *testing.T) {
	for _, test := range []struct {
		point, plugin, version string
		isRefused              bool
	}{
		{"podGroupPostFilter", "DefaultPreemption", "", false},
		{"permit", "DeferredPodScheduling", "1.37.0", false},
		{"podGroupScore", "ImageLocality", "", false},
		{"podGroupScore", "ImageLocality", "1.38.0", false},
		{"podGroupScore", "ImageLocality", "1.34.3", true},
		{"score", "NodePower", "1.38.0", false},
		{"score", "NodePower", "1.34.3", true},
		{"score", "ImageLocalty", "1.38.0", true},
		{"scoring", "ImageLocality", "1.38.0", true},
		{"multipoint", "ImageLocality", "1.38.0", true},
		{"post-filter", "DefaultPreemption", "", true},
	} {
		plugins := settingsv1.Plugins{test.point: {Enabled: []settingsv1.Plugin{{Name: test.plugin}}}}
		profile := settingsv1.Profile{SchedulerName: schedconfig.DefaultProfile, Plugins: plugins}
		config := settingsv1.Configuration{Profiles: []settingsv1.Profile{profile}}
		var scheduler Scheduler
		scheduler.Version, _ = version.ParseGeneric(test.version) // It stays nil for "".

		findings := append(Config(config, scheduler), AddedPlugins(config, scheduler)...)
		if findings.Refuses() != test.isRefused {
			t.Errorf("%+v gives %v", test, findings)
		}
	}
}

func TestAFirstExtenderEndsBatchingFrom135(t *testing.T) {
	var none settingsv1.Configuration
	binder := settingsv1.Configuration{Extenders: []settingsv1.Extender{binderconfig.Extender(binderconfig.Port, "/")}}
	older := version.MajorMinor(1, 34)
	newer := version.MajorMinor(1, 35)
	if !LosesBatching(none, binder, newer) {
		t.Error("there is no warning")
	}
	if LosesBatching(none, binder, older) || LosesBatching(binder, binder, newer) || LosesBatching(none, none, newer) {
		t.Error("with nothing to lose it warns")
	}
}
