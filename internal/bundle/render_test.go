package bundle_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	operatorv1 "github.com/openshift/api/operator/v1"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const header = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = header +
		"parallelism: 8\nprofiles:\n- schedulerName: default-scheduler\n  percentageOfNodesToScore: 8\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := render(t, inputs(clean)).Hash()
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          utf16,
		"comments":        "# ours\n---\n" + clean + "# end\n---\n",
		"anchors": header + "parallelism: &n 8\n" +
			"profiles:\n- <<: {schedulerName: default-scheduler}\n  percentageOfNodesToScore: *n\n",
		"unnamed profile": header + "parallelism: 8\nprofiles: [{percentageOfNodesToScore: 8}]\nextenders:\n",
		"JSON with tabs": "{\n\t\"apiVersion\": \"kubescheduler.config.k8s.io\\/v1\", " +
			"\"kind\": \"KubeSchedulerConfiguration\",\n" +
			"\t\"parallelism\": 8, " +
			"\"profiles\": [{\"schedulerName\": \"default-scheduler\", \"percentageOfNodesToScore\": 8}]}",
	} {
		rendered, findings := bundle.Render(inputs(text))
		if rendered.Hash() != want || findings != nil {
			t.Errorf("%s gives another result: %v\n%s", name, findings, rendered.ConfigText())
		}
	}
}

func TestJSONMayEscapeAnyCharacter(t *testing.T) {
	rendered := render(t, inputs(`{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
		"extenders": [{"urlPrefix": "http://a/\ud83d\ude00\u00e9\\ud83d"}]}`))
	if got := rendered.Config().Extenders[0].URLPrefix; got != `http://a/😀é\ud83d` {
		t.Errorf("it reads %q", got)
	}
}

func aliasBomb() string {
	text := header + "profiles:\n- pluginConfig:\n  - name: Custom\n    args:\n" +
		"      a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		text += fmt.Sprintf("      a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text
}

func TestFindingsNameTheirPlace(t *testing.T) {
	const profile = header + "profiles:\n- schedulerName: default-scheduler\n"
	for _, test := range []struct {
		config   string
		severity finding.Severity
		want     string
	}{
		{"# nothing\n", finding.Error, "is empty"},
		{header + "---\n" + header, finding.Error, "line 4: a second document"},
		{header + "#" + strings.Repeat("x", 256<<10), finding.Error, "the limit is 256 KiB"},
		{aliasBomb(), finding.Error, "every alias is expanded"},
		{header + "profiles: " + strings.Repeat("[", 100000), finding.Error, "nesting"},
		{profile + "  pluginConfig: [{name: Custom, args: &a {self: *a}}]\n", finding.Error, "alias contains itself"},
		{"\xff\x00\x01", finding.Error, "save it as UTF-8"},
		{header + "profiles:\n\t- x\n", finding.Error, "line 4: not valid YAML: this line is indented with a tab"},
		{header + "parallelism: 1\nparallelism: 2\n", finding.Error, "line 4, parallelism: is set twice"},
		{header + "parallelism: '4'\n", finding.Error, "line 3, parallelism: must be a whole number"},
		{header + "parallelism: 99999999999\n", finding.Error, "at most 32 bits"},
		{header + "Parallelism: 4\n", finding.Error, `did you mean "parallelism"`},
		{
			header + "extenders: [{urlPrefix: 'http://a', httpTimeout: 30}]\n",
			finding.Error,
			"extenders[0].httpTimeout: must be a duration",
		},
		{header + "extenders: [{urlPrefix: a, filterVerb: f}]\n", finding.Error, "must start with http"},
		{
			profile + "  plugins:\n    scoring: {}\n",
			finding.Error,
			"line 6, profiles[0].plugins.scoring: unknown extension point",
		},
		{
			profile + "  plugins:\n    score:\n      enabled:\n      - {name: ImageLocality, weight: -1}\n",
			finding.Error,
			"line 8, profiles[0].plugins.score.enabled[0].weight",
		},
		{
			profile + "  pluginConfig:\n  - name: NodeResourcesFit\n    args:\n      scoringStrategy: {typ: x}\n",
			finding.Error,
			`line 8, profiles[0].pluginConfig[0].args.scoringStrategy.typ: unknown field (did you mean "type"?)`,
		},
		{
			profile + "  plugins: {filter: {enabled: [{name: NodePorts, weight: 2}]}}\n",
			finding.Warning,
			"is ignored at filter",
		},
		{profile + "  plugins: {score: {disabled: [{name: NodePorts}]}}\n", finding.Warning, "does not score"},
		{profile + "  plugins: {filter: {disabled: [{name: '*'}]}}\n", finding.Warning, "attach-limit fix"},
		{profile + "  pluginConfig: [{name: ImageLocality, args: {a: 1}}]\n", finding.Warning, "takes no arguments"},
		{
			header + "extenders: [{urlPrefix: 'http://a', filterVerb: f}]\n",
			finding.Warning,
			"every pod depends on this extender",
		},
		{
			"```yaml\n" + header + "```\n",
			finding.Error,
			"line 1: not valid YAML or JSON: this line has a Markdown fence",
		},
		{header + "\u00a0parallelism: 1\n", finding.Error, "no-break space"},
		{"{\n\"a\": 1,\n\"b\": [{}\n{}]}", finding.Error, "line 4: not valid JSON"},
		{
			profile + "  pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {}}}]\n",
			finding.Error,
			"scoringStrategy.type: is required",
		},
		{
			profile + "  pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: " +
				"{type: RequestedToCapacityRatio}}}]\n",
			finding.Error,
			"shape: needs",
		},
		{
			profile + "  pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: " +
				"{type: MostAllocated, resources: [{name: gpu}]}}}]\n",
			finding.Warning,
			`"gpu" is not scored`,
		},
		{
			profile + "- {schedulerName: b, plugins: {score: {disabled: [{name: '*'}]}}, " +
				"pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]}\n",
			finding.Warning,
			"line 5, profiles[1].pluginConfig[0].args.scoringStrategy: is ignored",
		},
		{
			profile + "  plugins: {preScore: {disabled: [{name: TaintToleration}]}}\n",
			finding.Warning,
			"TaintToleration will fail at score",
		},
		{header + "extenders: [{urlPrefix: 'http://a.b.svc:80'}]\n", finding.Warning, "does not know Services"},
		{header + "extenders: [{urlPrefix: 'https://a', tlsConfig: {caFile: /a}}]\n", finding.Warning, "filesSecret"},
		{header + "clientConnection: {kubeconfig: /a}\n", finding.Warning, "line 3, clientConnection.kubeconfig"},
	} {
		rendered, findings := bundle.Render(inputs(test.config))
		isWanted := func(f finding.Finding) bool {
			return strings.Contains(f.String(), test.want) && f.Source == openshift.ConfigSource
		}
		isFound := slices.ContainsFunc(findings.Only(test.severity), isWanted)
		isRefused := rendered == nil
		shouldBeRefused := test.severity == finding.Error
		if !isFound || isRefused != shouldBeRefused {
			t.Errorf("want the %s %q, got %v", test.severity, test.want, findings)
		}
	}
}

func TestWrongKeyIsNamed(t *testing.T) {
	misnamed := &corev1.ConfigMap{Data: map[string]string{"config.yml": header}}
	in := inputs("").With(bundle.ConfigMapPart(openshift.ConfigSource, misnamed))
	_, findings := bundle.Render(in)
	const want = `no key config.yaml (its keys are ["config.yml"])`
	if len(findings) != 1 || !strings.Contains(findings[0].Message, want) {
		t.Errorf("got %v", findings)
	}
}

func TestOverridesAreRefused(t *testing.T) {
	for overrides, want := range map[string]string{
		`[]`:                                          "must be a mapping",
		`{"argument":{}}`:                             `did you mean "arguments"`,
		`{"arguments":["--v=4"]}`:                     "must map each flag",
		`{"arguments":{"--v":"4"}}`:                   "without leading dashes",
		`{"arguments":{"v":[]}}`:                      "one or more strings",
		`{"arguments":{"v":[null]}}`:                  "one or more strings",
		`{"arguments":{"config":"/a"}}`:               "the operator owns",
		`{"arguments":{"kubeconfig":"/a"}}`:           "the operator owns",
		`{"arguments":{"bind_address":"::1"}}`:        "the operator owns",
		`{"arguments":{"write-config-to":"/a"}}`:      "makes the scheduler exit",
		`{"arguments":{"feature-gates":"A"}}`:         "Name=true or Name=false",
		`{"arguments":{"tls-min-version":"TLSv1.2"}}`: "VersionTLS12",
		`{"arguments":{"tls-cert-file":"/a"}}`:        "needs tls-private-key-file",
	} {
		in := inputs("")
		in = in.With(operatorPart("", overrides))
		rendered, findings := bundle.Render(in)
		isRefused := rendered == nil && findings[0].Source == openshift.OperatorSource
		if !isRefused || !strings.Contains(findings[0].Message, want) {
			t.Errorf("%s: want %q, got %v", overrides, want, findings)
		}
	}
}

func TestForceRedeploymentReasonHasALimit(t *testing.T) {
	spec := operatorv1.StaticPodOperatorSpec{ForceRedeploymentReason: strings.Repeat("x", 4<<10)}
	render(t, inputs("").With(openshift.OperatorPart(spec)))

	spec.ForceRedeploymentReason += "x"
	rendered, findings := bundle.Render(inputs("").With(openshift.OperatorPart(spec)))
	if rendered != nil || !strings.Contains(findings[0].String(), "spec.forceRedeploymentReason: has 4097 bytes") {
		t.Errorf("got %v", findings)
	}
}

func TestCachesAreNeverDelayed(t *testing.T) {
	rendered, findings := bundle.Render(inputs(header + "delayCacheUntilActive: true\n"))
	if rendered.Hash() != render(t, inputs("")).Hash() || len(findings.Only(finding.Warning)) != 1 {
		t.Errorf("got %v, and:\n%s", findings, rendered.ConfigText())
	}
}

func TestFlags(t *testing.T) {
	in := inputs("")
	in = in.With(operatorPart("",
		`{"arguments":{"feature-gates":["Known=false","Mine=true"],"v":"5","vmodule":"$(HOME)=1"}}`))
	args := render(t, in).Scheduler().Args
	wanted := []string{"--feature-gates=AlsoKnown=false,Known=false,Mine=true", "--v=5", "--vmodule=$$(HOME)=1"}
	for _, want := range wanted {
		if !slices.Contains(args, want) {
			t.Errorf("%s is not in %q", want, args)
		}
	}
}

func TestServingCertificateIsNoNewBundle(t *testing.T) {
	bare := render(t, inputs(""))
	serving := bare.WithServingCert(openshift.ServingCertDir)
	usesIt := func(b bundle.Bundle) bool { return strings.Contains(b.PodText(), openshift.ServingCertDir) }
	if !usesIt(serving) || usesIt(bare) || serving.Hash() != bare.Hash() || !serving.WithoutServingCert().Equal(bare) {
		t.Errorf("without:\n%s\nwith:\n%s", bare.PodText(), serving.PodText())
	}
}

func TestThePodHasNoShellAndNoFixedDelay(t *testing.T) {
	text := render(t, inputs("")).PodText()
	for _, word := range []string{"initialDelaySeconds", "sleep", "/bin/", "bash"} {
		if strings.Contains(text, word) {
			t.Errorf("the pod has %s:\n%s", word, text)
		}
	}
}

func TestReadImage(t *testing.T) {
	const help = "  kube:Open=true|false (BETA - default=true)\n  Old=true|false (ALPHA - default=false)\n"
	image, err := bundle.ReadImage(bundle.Program{Image: "a"}, "Kubernetes v1.34.3+abc1234\n", help)
	if err != nil || image.Version != "1.34.3" || !slices.Equal(image.Gates, []string{"Open", "Old"}) {
		t.Errorf("got %+v, %v", image, err)
	}
}

func TestTheVersionIsThatOfKubernetes(t *testing.T) {
	const help = "Options are: kube=1.31..1.34(default:1.34)"
	for _, test := range []struct{ printed, help, want string }{
		{"Kubernetes v1.33.4-gke.1", help, "1.33.4"},
		{"Kubernetes v0.30.12", "", "1.30.12"},
		{"Kubernetes v0.18.800", "", "1.18.8"},
		{"Kubernetes v0.0.20261201", help, "1.34.0"},
		{"Kubernetes v0.0.0-master+$Format:%H$", "", ""},
		{"hello", help, ""},
	} {
		image, err := bundle.ReadImage(bundle.Program{Image: "a"}, test.printed, test.help)
		if image.Version != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%q gives %q, %v", test.printed, image.Version, err)
		}
	}
}

func FuzzRender(f *testing.F) {
	f.Add(header+"profiles: [{plugins: {score: {enabled: [{name: ImageLocality, weight: 2}]}}}]\n",
		`{"arguments":{"v":"4"}}`)
	f.Add(header+"profiles:\n- pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: "+
		"{resources: [{name: a}]}}}, {name: X, args: &a [1.5, ~]}]\n", "")
	f.Add(header+"extenders: [{urlPrefix: \"http://a/\\x85\", httpTimeout: 1s, tlsConfig: {caData: YQ==}}]\n",
		`{"arguments":{"a":["\u007f$"]}}`)
	f.Fuzz(func(t *testing.T, config, overrides string) {
		in := inputs(config)
		in = in.With(schedulerPart(settingsv1.HighNodeUtilization))
		in = in.With(operatorPart("", overrides))
		rendered, findings := bundle.Render(in)
		if (rendered == nil) != findings.Refuses() {
			t.Fatalf("the Bundle and the findings disagree: %v", findings)
		}
		if rendered == nil {
			return
		}
		written, _, findings := schedconfig.Parse([]byte(rendered.ConfigText()))
		servesDefault := slices.Contains(written.ProfileNames(), schedconfig.DefaultProfile)
		isIntact := rendered.WithServingCert(openshift.ServingCertDir).WithoutServingCert().Intact()
		if findings != nil || !servesDefault || !isIntact {
			t.Fatalf("the result is unusable: %v\n%s", findings, rendered.ConfigText())
		}
	})
}

func TestWhatKubernetes136Changes(t *testing.T) {
	const (
		placement = "profiles: [{plugins: {placementGenerate: {enabled: [{name: TopologyPlacementGenerator}]}, " +
			"placementScore: {enabled: [{name: PodGroupPodsCount}]}}}]"
		strayRatio = "profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: " +
			"{type: MostAllocated, requestedToCapacityRatio: {shape: [{utilization: 100, score: 10}]}}}}]}]"
	)
	for _, test := range []struct {
		version, config  string
		errors, warnings int
	}{{"1.36.0", placement, 0, 0}, {"1.35.0", strayRatio, 0, 1}, {"1.36.0", strayRatio, 1, 0}} {
		findings := bundle.Check(bundle.Inputs{
			Layout: openshift.Layout(),
			Image:  bundle.Image{Version: test.version},
			Parts:  []bundle.Part{bundle.FilePart("file", []byte(header+test.config))},
		})
		if findings.Count(finding.Error) != test.errors || findings.Count(finding.Warning) != test.warnings {
			t.Errorf("on %s, %s gives %v", test.version, test.config, findings)
		}
	}
}
