package bundle_test

import (
	"strings"
	"testing"

	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func withObject(t *testing.T, in bundle.Inputs, spec string) bundle.Inputs {
	t.Helper()
	var object settingsv1.Spec
	if err := yaml.UnmarshalStrict([]byte(spec), &object); err != nil {
		t.Fatal(err)
	}
	return in.With(bundle.ObjectPart(object))
}

const everySetting = "{preset: NoScoring, logLevel: Debug, arguments: {a: [b, c]}, configuration: {parallelism: 2}}"

func inPlatformObjects() bundle.Inputs {
	return inputs(header+"parallelism: 2\n").
		With(schedulerPart(settingsv1.NoScoring), operatorPart(operatorv1.Debug, `{"arguments":{"a":["b","c"]}}`))
}

func TestASettingGivesTheSameBundleFromEitherPlace(t *testing.T) {
	// None of these sets anything.
	unset := inputs(header).With(schedulerPart(""), operatorPart(operatorv1.Normal, "{}"))

	fromObject := withObject(t, unset, everySetting)
	fromPlatform := inPlatformObjects()
	areAlike := history.SettingsOf(fromObject).HasSameChoices(history.SettingsOf(fromPlatform))
	if !render(t, fromObject).Equal(render(t, fromPlatform)) || !areAlike {
		t.Errorf("the object gives:\n%s", render(t, fromObject))
	}
}

func TestFindingsAboutTheObject(t *testing.T) {
	bare := inputs(header)
	withFiles := bare
	withFiles.Files = bundle.FilesOf(&corev1.Secret{Data: map[string][]byte{"ca.crt": nil}})
	const extender = "{configuration: {extenders: [{urlPrefix: 'https://a', " +
		"tlsConfig: {keyFile: " + check.FilesDir + "/key}}]}}"

	for _, test := range []struct {
		in   bundle.Inputs
		spec string
		want []string
	}{
		{inPlatformObjects(), everySetting, []string{
			"schedulersettings/cluster, spec.preset: is also set in spec.profile of schedulers.config",
			"spec.configuration: is also set in the config map openshift-config/kube-scheduler-config",
			"spec.arguments: is also set in spec.unsupportedConfigOverrides.arguments of kubeschedulers",
			"spec.logLevel: is also set in spec.logLevel of kubeschedulers",
		}},
		{bare, "{configuration: {parallelism: 0}, arguments: {config: a}}", []string{
			"schedulersettings/cluster, spec.configuration.parallelism: must be above 0",
			"schedulersettings/cluster, spec.arguments.config: --config would change",
		}},
		{withFiles, extender, []string{`spec.configuration.extenders[0].tlsConfig.keyFile`, `no key "key"`, "ca.crt"}},
		{bare, "{image: 'host:5000/scheduler'}", []string{"no fixed tag"}},
	} {
		_, findings := bundle.Render(withObject(t, test.in, test.spec))
		rollouttest.Mentions(t, strings.Join(findings.Lines(10), "\n"), test.want...)
	}
}

func TestACustomCommandReachesItsProgramAsTyped(t *testing.T) {
	in := withObject(t, inputs(header), "{image: 'mine:1', command: [/$(A)/run, scheduler]}")
	rendered := render(t, in)
	if !rendered.Program().Equal(in.Program()) || rendered.Scheduler().Command[0] != "/$$(A)/run" {
		t.Errorf("the container is %+v", rendered.Scheduler())
	}
}

func TestABundleChangesWithItsFilesButDoesNotHoldThem(t *testing.T) {
	withKey := func(key string) bundle.Bundle {
		in := withObject(t, inputs(header), "{filesSecret: {name: mine}}")
		in.Files = bundle.FilesOf(&corev1.Secret{Data: map[string][]byte{"tls.key": []byte(key)}})
		return render(t, in)
	}

	first := withKey("first-secret")
	second := withKey("second-secret")
	if bundle.DescribeChange(first, second) != "secret files changed" || first.Hash() == second.Hash() {
		t.Errorf("the change reads %q", bundle.DescribeChange(first, second))
	}
	for _, files := range first {
		for name, content := range files {
			if strings.Contains(content, "first-secret") {
				t.Errorf("%s holds the key", name)
			}
		}
	}
}
