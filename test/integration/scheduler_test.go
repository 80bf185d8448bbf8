package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// realScheduler is the path of a program that is asked what it makes of a file.
type realScheduler string

func currentScheduler(t *testing.T) realScheduler {
	t.Helper()
	return realScheduler(schedulerBinary(t, tools.KubernetesVersion))
}

func oldScheduler(t *testing.T, version string) realScheduler {
	t.Helper()
	return realScheduler(testbed.Must(testbed.Tools(t).Scheduler(t.Context(), version))(t))
}

// noInsecurePort is for schedulers before 1.24, which would listen on every address.
const noInsecurePort = "--port=0"

// dump is what --write-config-to writes, in any version from v1alpha2 on.
type dump struct {
	settingsv1.Configuration
	Extenders          []dumpedExtender `json:"extenders"`
	DisablePreemption  bool             `json:"disablePreemption"`
	BindTimeoutSeconds int64            `json:"bindTimeoutSeconds"`
}

type dumpedExtender struct {
	settingsv1.Extender
	// HTTPTimeout was a number once.
	HTTPTimeout json.RawMessage `json:"httpTimeout"`
}

func (s realScheduler) load(t *testing.T, config string, flags ...string) (loaded dump, _ error) {
	t.Helper()
	written := filepath.Join(t.TempDir(), "written.yaml")
	flags = append(flags, "--config="+testbed.File(t, "config.yaml", config), "--write-config-to="+written,
		"--master=http://127.0.0.1:1", "--secure-port=0")
	if printed, err := exec.CommandContext(t.Context(), string(s), flags...).CombinedOutput(); err != nil {
		return loaded, fmt.Errorf("%w: %.2000s", err, printed)
	}

	if err := yaml.Unmarshal(testbed.Must(os.ReadFile(written))(t), &loaded); err != nil {
		t.Fatal(err)
	}
	return loaded, nil
}

func (s realScheduler) mustLoad(t *testing.T, config string, flags ...string) dump {
	t.Helper()
	loaded, err := s.load(t, config, flags...)
	if err != nil {
		t.Fatalf("%s refuses\n%s\n%v", s, config, err)
	}
	return loaded
}

// weightsAt gives the plugins at an extension point of a dump, where multiPoint has not been spread out.
func weightsAt(profile settingsv1.Profile, point string) map[string]int32 {
	weights := map[string]int32{}
	set := profile.Plugins[point]
	for _, plugin := range profile.Plugins[settingsv1.MultiPoint].Enabled {
		isOff := func(off settingsv1.Plugin) bool { return off.Name == plugin.Name || off.Name == "*" }
		if slices.Contains(schedconfig.PointsOf(plugin.Name), point) && !slices.ContainsFunc(set.Disabled, isOff) {
			weights[plugin.Name] = max(1, ptr.Deref(plugin.Weight, 0))
		}
	}
	for _, plugin := range set.Enabled {
		weights[plugin.Name] = max(1, ptr.Deref(plugin.Weight, 0))
	}
	return weights
}
