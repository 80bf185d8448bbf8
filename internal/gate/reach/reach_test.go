package reach

import (
	"errors"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestAddressesAreThoseThatTheSchedulerCalls(t *testing.T) {
	config, _, faults := schedconfig.Parse([]byte(`apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
extenders:
- {urlPrefix: "https://user:secret@a.invalid/path", filterVerb: f}
- {urlPrefix: "https://a.invalid:443", bindVerb: b}
- {urlPrefix: "http://[::1]", preemptVerb: p}
- {urlPrefix: "http://never-called.invalid"}`))
	if got := Addresses(config); !slices.Equal(got, []string{"a.invalid:443", "[::1]:80"}) {
		t.Errorf("got %q, %v", got, faults)
	}
}

func TestOnlyAClosedPortIsReported(t *testing.T) {
	var listeners [2]net.Listener
	for i := range listeners {
		var err error
		if listeners[i], err = new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"); err != nil {
			t.Fatal(err)
		}
		defer listeners[i].Close()
	}
	open := listeners[0].Addr().String()
	closed := listeners[1].Addr().String()
	listeners[1].Close()

	report := Check(t.Context(), "master-1", []string{open, closed})
	if len(report.Failures) != 1 || !strings.Contains(report.Failures[1], "refused") {
		t.Errorf("got %+v", report)
	}
}

func TestOnlyAnExtenderThatPodsWouldNewlyWaitForIsHarm(t *testing.T) {
	with := func(fields string) settingsv1.Configuration {
		if fields == "" {
			return settingsv1.Configuration{}
		}
		text := schedconfig.Empty + `extenders: [{urlPrefix: "http://a.invalid", ` + fields + `}]`
		config, _, faults := schedconfig.Parse([]byte(text))
		if faults != nil {
			t.Fatal(faults)
		}
		return config
	}
	const cards = "managedResources: [{name: example.com/card}], "
	const filters = cards + "filterVerb: f"
	inUse := map[int]string{0: "Deployment default/render"}
	reports := []Report{{From: "cp-1"}, {From: "cp-2", Failures: map[int]string{0: "refused"}}}

	for name, test := range map[string]struct {
		running, candidate string
		users              map[int]string
		harm               string
	}{
		"its resource is in use":   {"", cards + "filterVerb: f", inUse, "default/render would stay Pending"},
		"it binds":                 {"", cards + "bindVerb: b", inUse, "cp-2 cannot reach"},
		"it is for every pod":      {"", "filterVerb: f", nil, "Every new pod"},
		"it was ignorable":         {filters + ", ignorable: true", filters, inUse, "render"},
		"it was for fewer pods":    {cards + "filterVerb: f", "filterVerb: f", nil, "Every new pod"},
		"its resource is not used": {"", cards + "filterVerb: f", nil, ""},
		"it is ignorable":          {"", cards + "filterVerb: f, ignorable: true", inUse, ""},
		"it only scores":           {"", cards + "prioritizeVerb: p, weight: 1", inUse, ""},
		"it is down already":       {cards + "filterVerb: f", cards + "filterVerb: g", inUse, ""},
	} {
		change := Change{with(test.running), with(test.candidate), test.users}
		verdict, err := change.Judge(reports)
		isHarm := len(verdict.Harms) > 0
		hasOneFinding := len(verdict.Harms)+len(verdict.Warnings) == 1
		isAsExpected := isHarm == (test.harm != "") && strings.Contains(strings.Join(verdict.Harms, ""), test.harm)
		if err != nil || !hasOneFinding || !isAsExpected {
			t.Errorf("%s: got %+v, %v", name, verdict, err)
		}

		// A node that cannot tell passes no change that depends on its answer.
		if _, err := change.Judge([]Report{{From: "cp-1", Err: errors.New("no kubelet")}}); (err != nil) != isHarm {
			t.Errorf("%s: a silent node gives %v", name, err)
		}
	}
}
