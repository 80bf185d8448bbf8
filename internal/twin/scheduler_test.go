package twin

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestATwinCanReachNoExtenderAndTakesNoLease(t *testing.T) {
	gpu := []settingsv1.ManagedResource{{Name: "example.com/gpu", IgnoredByScheduler: true}}
	scheduler := Scheduler{Config: settingsv1.Configuration{
		LeaderElection:   settingsv1.LeaderElection{LeaderElect: new(true)},
		ClientConnection: settingsv1.ClientConnection{Kubeconfig: "/real/kubeconfig"},
		Extenders: []settingsv1.Extender{
			{URLPrefix: "https://real.example.com", FilterVerb: "filter", BindVerb: "bind", ManagedResources: gpu},
		},
	}}
	file, err := scheduler.ConfigFile("/twin/kubeconfig", 2)
	if err != nil {
		t.Fatal(err)
	}
	for _, forbidden := range []string{"real", "filterVerb", "bindVerb"} {
		if strings.Contains(string(file), forbidden) {
			t.Errorf("the file has %q:\n%s", forbidden, file)
		}
	}

	var config settingsv1.Configuration
	if err := yaml.Unmarshal(file, &config); err != nil {
		t.Fatal(err)
	}
	if *config.LeaderElection.LeaderElect || !slices.Equal(config.Extenders[0].ManagedResources, gpu) {
		t.Errorf("the twin elects a leader, or no longer ignores the extender's resource:\n%s", file)
	}
	if scheduler.Config.Extenders[0].FilterVerb != "filter" {
		t.Error("the caller's configuration was changed")
	}
}

func TestTheLastFlagForAGateCounts(t *testing.T) {
	scheduler := Scheduler{Flags: []string{"--feature-gates=A=false,B=false", "--feature-gates=B=true"}}
	for gate, isOff := range map[string]bool{"A": true, "B": false, "C": false} {
		if scheduler.SwitchesOff(gate) != isOff {
			t.Errorf("SwitchesOff(%s) is not %t", gate, isOff)
		}
	}
}
