package fixes

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestOf(t *testing.T) {
	gateOn := map[string]bool{"NominatedNodeNameForExpectation": true}
	withoutLimits := []settingsv1.Profile{
		{},
		{Plugins: settingsv1.Plugins{"filter": {Disabled: []settingsv1.Plugin{{Name: "NodeVolumeLimits"}}}}},
	}
	for _, test := range []struct {
		version  string
		gates    map[string]bool
		profiles []settingsv1.Profile
		want     string
	}{
		{version: "1.14.10", want: ""},
		{version: "1.22.17", want: "AttachLimit"},
		{version: "1.23.10", want: "AttachLimit"},
		{version: "1.23.11", want: "SchedulerError AttachLimit"},
		{version: "1.24.4", want: "AttachLimit"},
		{version: "1.24.5", want: "SchedulerError AttachLimit"},
		{version: "1.25.0", want: "AttachLimit"},
		{version: "1.25.1", want: "SchedulerError AttachLimit"},
		{version: "1.26.0", want: "SchedulerError AttachLimit"},
		{version: "v1.34.3+abc1234", want: "SchedulerError AttachLimit"},
		{version: "1.34.3", gates: gateOn, want: "SchedulerError AttachLimit NominatedNode"},
		{version: "1.35.0", gates: gateOn, want: "SchedulerError AttachLimit"},
		// Its four attempts at a binding are over in 0.3 s, and it then clears the nomination.
		{version: "1.37.0", gates: gateOn, want: "SchedulerError AttachLimit"},
		{version: "1.34.3", profiles: withoutLimits, want: "SchedulerError"},
	} {
		v := version.MustParseGeneric(test.version)
		var carried []string
		for _, status := range Of(Scheduler{Version: v, Gates: test.gates, Profiles: test.profiles}) {
			if status.Carried {
				carried = append(carried, status.Name)
			}
		}
		if strings.Join(carried, " ") != test.want {
			t.Errorf("%+v carries %q", test, carried)
		}

		refused := len(Missing(v)) > 0
		if refused == slices.Contains(carried, "SchedulerError") {
			t.Errorf("%s: Missing says %v", test.version, Missing(v))
		}
	}
}
