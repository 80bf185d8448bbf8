package reach

import (
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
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
	open, closed := listeners[0].Addr().String(), listeners[1].Addr().String()
	listeners[1].Close()

	warnings := Check(t.Context(), "master-1", []string{open, closed})
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "master-1 cannot reach the extender at "+closed) {
		t.Errorf("got %q", warnings)
	}
}
