package bundle_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

var update = flag.Bool("update", false, "Rewrite the golden files")

func golden(t *testing.T, name, actual string) {
	t.Helper()
	path := "testdata/" + name + ".golden"
	if *update {
		if err := os.WriteFile(path, []byte(actual), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(path)
	diff := cmp.Diff(string(want), actual)
	if diff != "" {
		t.Errorf("%s differs (-want +got):\n%s\nIf that is intended: go test ./internal/bundle -update", path, diff)
	}
}

func schedulerPart(preset settingsv1.PresetName) bundle.Part {
	return openshift.SchedulerPart(configv1.SchedulerSpec{Profile: configv1.SchedulerProfile(preset)})
}

func operatorPart(level operatorv1.LogLevel, overrides string) bundle.Part {
	var spec operatorv1.StaticPodOperatorSpec
	spec.LogLevel = level
	spec.UnsupportedConfigOverrides.Raw = []byte(overrides)
	return openshift.OperatorPart(spec)
}

func inputs(config string) bundle.Inputs {
	in := bundle.Inputs{
		Layout: openshift.Layout(),
		Release: bundle.Release{
			Image:         "example.com/hyperkube:1",
			OperatorImage: "example.com/operator:1",
			Version:       "4.21.0",
		},
		Image: bundle.Image{
			Name:    "example.com/hyperkube:1",
			Version: "1.34.3",
			Gates:   []string{"Known", "AlsoKnown"},
		},
		TLS: bundle.TLSProfile{
			MinVersion: "VersionTLS12",
			Ciphers:    []string{"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"},
		},
		Gates:        map[string]bool{"Known": true, "AlsoKnown": false, "OpenShiftOnly": true},
		APIServerURL: "https://api-int.example.com:6443",
	}
	if config != "" {
		in = in.With(bundle.FilePart(openshift.ConfigSource, []byte(config)))
	}
	return in
}

func render(t *testing.T, in bundle.Inputs) bundle.Bundle {
	t.Helper()
	rendered, findings := bundle.Render(in)
	if rendered == nil {
		t.Fatalf("refused: %v", findings)
	}
	return rendered
}

func TestBundleGolden(t *testing.T) {
	rendered := render(t, inputs("")).WithServingCert(openshift.ServingCertDir)
	text := ""
	for _, name := range bundle.ConfigMaps {
		for _, key := range slices.Sorted(maps.Keys(rendered[name])) {
			text += fmt.Sprintf("### %s/%s\n%s\n", name, key, rendered[name][key])
		}
	}
	golden(t, "bundle", text)
}

func TestPresetsGolden(t *testing.T) {
	for _, profile := range []settingsv1.PresetName{settingsv1.HighNodeUtilization, settingsv1.NoScoring} {
		in := inputs("").With(schedulerPart(profile))
		golden(t, string(profile), render(t, in).ConfigText())
	}
}

func TestBootstrapGolden(t *testing.T) {
	in := bundle.Inputs{Layout: openshift.Layout(), Release: bundle.Release{Image: "example.com/hyperkube:1"}}
	bootstrap, findings := openshift.RenderBootstrap(in, openshift.BootstrapHost{
		ConfigDir:  "/etc/kubernetes/bootstrap-configs",
		ConfigFile: "kube-scheduler-config.yaml",
		SecretsDir: "/etc/kubernetes/bootstrap-secrets",
	})
	if findings != nil {
		t.Fatal(findings)
	}
	golden(t, "bootstrap", bootstrap.Pod+"---\n"+bootstrap.Config)
}
