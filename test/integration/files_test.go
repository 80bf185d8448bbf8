package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func TestFilesAsFound(t *testing.T) {
	var cases []struct {
		Name, Command, Input string
		Exit                 int
		Says, Never          []string
	}
	text := testbed.Must(os.ReadFile(testbed.Root("test/testdata/files-as-found.yaml")))(t)
	if err := yaml.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("there are no cases: %v", err)
	}

	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			result := sh(t, "oc scheduler $1 -f - < $2", c.Command, testbed.File(t, "input", c.Input)).Expect(c.Exit)
			for _, phrase := range c.Says {
				testbed.Mentions(t, strings.ToLower(result.Stdout+result.Stderr), strings.ToLower(phrase))
			}
			for _, phrase := range c.Never {
				if strings.Contains(result.Stdout, phrase) {
					t.Errorf("it prints %q:\n%s", phrase, result.Stdout)
				}
			}

			needsAnImage := strings.Contains(result.Stdout, "not a built-in plugin")
			switch {
			case c.Command == "migrate":
				currentScheduler(t).mustLoad(t, result.Stdout)
			case !needsAnImage:
				sh(t, "oc scheduler check -f - --scheduler-binary $1 <<< $2", string(currentScheduler(t)), c.Input).
					Expect(c.Exit)
			}
		})
	}
}

func TestPlainCheckRefusesWhatTheSchedulerDoes(t *testing.T) {
	extenders := func(fields ...string) string {
		return "extenders: [{urlPrefix: 'https://a.example', " +
			strings.Join(fields, "}, {urlPrefix: 'https://b.example', ") + "}]"
	}
	plugins := func(lists string) string { return "profiles: [{plugins: {" + lists + "}}]" }
	args := func(plugin, args string) string {
		return "profiles: [{pluginConfig: [{name: " + plugin + ", args: {" + args + "}}]}]"
	}
	const constraint = "maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway"

	for _, test := range []struct{ body, want, schedulerSays string }{
		{extenders("bindVerb: a", "bindVerb: b"), "extenders[1].bindVerb", "only one extender can implement bind"},
		{
			extenders("managedResources: [{name: cpu}]"),
			"must be an extended resource", "invalid extended resource name",
		},
		{
			extenders("managedResources: [{name: a.b/c}]", "managedResources: [{name: a.b/c}]"),
			"listed twice", "duplicate extender managed resource",
		},
		{extenders("tlsConfig: {insecure: true, caData: YQ==}"), "tlsConfig.insecure", "with the insecure flag"},
		{plugins("queueSort: {disabled: [{name: '*'}]}"), "no queue sort is left", "only one queue sort plugin"},
		{
			plugins("multiPoint: {disabled: [{name: PrioritySort}]}"),
			"no queue sort is left", "only one queue sort plugin",
		},
		{plugins("bind: {disabled: [{name: '*'}]}"), "at least one bind plugin", "at least one bind plugin"},
		{
			plugins("score: {enabled: [{name: ImageLocality}, {name: ImageLocality}]}"),
			"enabled twice", "already registered",
		},
		{plugins("filter: {enabled: [{name: ImageLocality}]}"), "has no filter step", "does not extend FilterPlugin"},
		{
			args("PodTopologySpread",
				"defaultingType: List, defaultConstraints: [{labelSelector: {}, "+constraint+"}]"),
			"defaultConstraints[0].labelSelector", "must not define a selector",
		},
		{
			args("PodTopologySpread", "defaultConstraints: [{"+constraint+"}]"),
			"must be List", "defaultingType: Invalid value",
		},
		{args("InterPodAffinity", "hardPodAffinityWeight: 101"), "from 0 to 100", "not in valid range"},
		{args("EBSLimits", ""), "EBSLimits is gone", "was invalid in version"},
	} {
		sh(t, "oc scheduler check -f - <<< $1", header+test.body).Expect(1, test.want)
		_, err := currentScheduler(t).load(t, header+test.body)
		if err == nil || !strings.Contains(err.Error(), test.schedulerSays) {
			t.Errorf("of %s the scheduler says %v", test.body, err)
		}
	}
}

func TestPluginsHaveTheirExtensionPoints(t *testing.T) {
	scheduler := currentScheduler(t)
	dump := scheduler.mustLoad(t, header)
	for _, point := range []string{"preEnqueue", "preFilter", "filter", "postFilter", "preScore", "score", "reserve"} {
		var having, lacking []string
		for _, plugin := range dump.Profiles[0].Plugins[settingsv1.MultiPoint].Enabled {
			if schedconfig.NeverImplements(plugin.Name, point) {
				lacking = append(lacking, plugin.Name)
			} else if plugin.Name != "DynamicResources" { // Its points differ from version to version.
				having = append(having, plugin.Name)
			}
		}
		enabling := func(names ...string) string {
			return fmt.Sprintf("%sprofiles: [{plugins: {%s: {enabled: [{name: %s}]}}}]",
				header, point, strings.Join(names, "}, {name: "))
		}

		scheduler.mustLoad(t, enabling(having...))
		for _, plugin := range lacking {
			if _, err := scheduler.load(t, enabling(plugin)); err == nil {
				t.Errorf("check refuses %s at %s, and %s loads it", plugin, point, tools.KubernetesVersion)
			}
		}
	}
}

func TestRepeatedFindingsAreCapped(t *testing.T) {
	var names strings.Builder
	for i := range 12000 {
		fmt.Fprintf(&names, "{name: P%d},", i)
	}
	file := testbed.File(t, "many.yaml", header+"profiles: [{plugins: {score: {enabled: ["+names.String()+"]}}}]")

	printed := sh(t, "oc scheduler check -f $1", file).Expect(0, "11995 more like it", "12000 warnings").Stdout
	if lines := strings.Count(printed, "\n"); lines > 10 {
		t.Errorf("it prints %d lines", lines)
	}
}

func TestASignalEndsAPluginThatIsReading(t *testing.T) {
	scheduler := string(currentScheduler(t))
	for _, test := range []struct {
		arguments string
		signal    syscall.Signal
	}{
		{"check -f", syscall.SIGINT},
		{"migrate -f", syscall.SIGTERM},
		{"preview --preset NoScoring --scheduler-binary " + scheduler + " --snapshot", syscall.SIGINT},
	} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		arguments := append(strings.Fields(test.arguments), pipe, "--platform=openshift")
		command := exec.CommandContext(t.Context(), testbed.Program(t, "kubectl-scheduler"), arguments...)
		var printed strings.Builder
		command.Stderr = &printed
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}

		// This returns once the plugin has opened the other end.
		writer := testbed.Must(os.OpenFile(pipe, os.O_WRONLY, 0))(t)
		defer writer.Close()
		if err := command.Process.Signal(test.signal); err != nil {
			t.Fatal(err)
		}
		err := command.Wait()
		if command.ProcessState.ExitCode() != 2 || !strings.Contains(printed.String(), "interrupted") {
			t.Errorf("%s ends with %v: %s", test.arguments, err, &printed)
		}
	}
}
