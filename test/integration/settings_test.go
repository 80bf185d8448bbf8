package integration

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func definitions() string {
	return testbed.Root("manifests/0000_25_kube-scheduler-operator_01_schedulersettings.yaml")
}

// dryRun is how a platform team tries a file. By default, oc asks for no validation of fields.
func dryRun(b bed, text string) testbed.Result {
	return b.Sh("oc apply --dry-run=server -f - <<< $1", text)
}

func installDefinitions(b bed) {
	b.Sh("oc apply -f $1", definitions()).Expect(0)
	b.Eventually("the policy to be in force", func() error {
		said := dryRun(b, testbed.Settings("{typo: 1}")).Stderr
		return testbed.Unless(strings.Contains(said, "spec.typo"), "%s", said)
	})
}

func definitionComesAndGoes(b bed) {
	const settings = "{command: [kube-scheduler, --leader-elect=false], image: localhost/other:1}"
	b.Sh("oc scheduler apply -f - <<< $1", testbed.Settings("{}")).Expect(2, "does not know SchedulerSettings")

	// With the CRD alone, the operator refuses what the policy would have.
	b.Sh("sed '/^apiVersion: admissionregistration/,$d' $1 | oc apply -f -", definitions()).Expect(0)
	b.Eventually("the object to be stored", func() error {
		stored := b.Sh("oc apply -f - <<< $1", testbed.Settings(settings))
		return testbed.Unless(stored.Exit == 0, "%s", stored.Stderr)
	})
	b.Sh("oc scheduler wait").Expect(1, "ConfigurationInvalid", "spec.command: holds a flag")
	b.AwaitGitOpsSees("Failed Degraded")

	b.Sh("oc apply -f - <<< $1", testbed.Settings("{configuration: {paralelism: 2}}")).Expect(0)
	b.Sh("oc scheduler wait").Expect(1, `spec.configuration.paralelism: unknown field (did you mean "parallelism"`)
	b.Sh("oc scheduler check --from-cluster").Expect(1, "paralelism")

	b.Sh("oc delete crd $1", settingsv1.CRD).Expect(0)
	b.Eventually("the refusal to end", func() error {
		return b.Says(configv1.OperatorDegraded, configv1.ConditionFalse, "AsExpected")
	})
}

func migrateKeepsConfiguration(b bed) {
	key := base64.StdEncoding.EncodeToString([]byte("the extender's private key"))
	b.SetConfig(header + "parallelism: 7\nextenders: [{urlPrefix: 'https://10.0.0.1/kept', filterVerb: filter, " +
		"ignorable: true, tlsConfig: {keyData: " + key + "}}]\n")
	refusal := b.Sh("oc scheduler check --from-cluster").Expect(1, "is a private key", "-n "+openshift.OperandNamespace)
	b.Sh("oc create configmap old -n openshift-config --from-file=policy.cfg=$1",
		testbed.Root("test/testdata/policies/packing.json")).Expect(0)
	b.PatchScheduler(`{"policy":{"name":"old"}}`)

	migrated := b.Sh("oc scheduler migrate --from-cluster").
		Expect(0, "10.0.0.1/kept", "parallelism: 7", "MostAllocated", "keyFile: /etc", "kind: Secret", "is kept")
	sh(b.T, "oc scheduler check -f - <<< $1", migrated.Stdout).Expect(0)
	diff := b.Sh("oc scheduler diff -f - <<< $1", migrated.Stdout).Expect(1, "keyFile")
	if strings.Contains(refusal.Stdout+migrated.Stderr+diff.Stdout, key) {
		b.T.Error("the key is printed")
	}

	// There is no node to roll it out on.
	installDefinitions(b)
	b.Sh("oc scheduler apply --clear-policy --timeout=1s -f - <<< $1", migrated.Stdout).Expect(2, "are stored")
	b.Sh("oc get -n $1 secret/extender-keys -o yaml", openshift.OperandNamespace).Expect(0, key)
	stored := b.Sh("oc get -A -o yaml configmaps,schedulersettings").Expect(0, "MostAllocated", "name: extender-keys")
	if strings.Contains(stored.Stdout, key) {
		b.T.Error("the key is still outside its Secret")
	}

	b.Sh("oc scheduler diff -f - <<< $1", header).
		Expect(1, "Removes: ", "configuration.extenders[https://10.0.0.1/kept]")
}

// storedKeyMoves follows the upgrade step for an object that an earlier release let in.
func storedKeyMoves(b bed) {
	key := base64.StdEncoding.EncodeToString([]byte("another private key"))
	withKey := testbed.Settings("{logLevel: Debug, filesSecret: {name: extender-keys}, configuration: {extenders: " +
		"[{urlPrefix: 'https://10.0.0.2', filterVerb: f, ignorable: true, tlsConfig: {keyData: " + key + "}}]}}")
	b.Sh("oc delete validatingadmissionpolicybinding $1", settingsv1.CRD).Expect(0)
	b.Eventually("the object to be stored", func() error {
		stored := b.Sh("oc apply -f - <<< $1", withKey)
		return testbed.Unless(stored.Exit == 0, "%s", stored.Stderr)
	})
	installDefinitions(b)
	b.Sh("oc scheduler check --from-cluster").Expect(1, "`oc scheduler migrate -f FILE` writes a Secret")

	b.Sh("oc get schedulersettings cluster -o yaml | oc scheduler migrate -f - | oc scheduler apply --timeout=1s -f -").
		Expect(2, "are stored")
	object := b.Sh("oc get schedulersettings cluster -o yaml").Expect(0, "logLevel: Debug", "keyFile", "last-applied")
	if strings.Contains(object.Stdout, key) {
		b.T.Errorf("the key is still in:\n%s", object.Stdout)
	}
	files := b.Sh("oc get -n $1 secret/extender-keys -o jsonpath={.data}", openshift.OperandNamespace).Expect(0, key)
	if strings.Count(files.Stdout, ".key") != 2 {
		b.T.Errorf("the Secret has lost its earlier key: %s", files.Stdout)
	}
}

// viewerSeesNoSettings runs while a refusal quotes some.
func viewerSeesNoSettings(b bed) {
	b.Sh("oc scheduler status --as=dev").Expect(2, "no permission")
	b.Sh("oc create clusterrolebinding viewers --clusterrole=kube-scheduler-viewer --group=system:authenticated").
		Expect(0)
	b.Sh("oc delete schedulersettings cluster").Expect(0)
	b.PatchScheduler(`{"policy":{"name":"s3cret"}}`)
	b.AwaitDegraded("PolicyRemoved", "s3cret")

	b.Eventually("the viewer to see the refusal", func() error {
		said := b.Sh("oc scheduler status --as=dev")
		return testbed.Unless(strings.Contains(said.Stdout, "PolicyRemoved"), "%s%s", said.Stdout, said.Stderr)
	})
	summary := b.Sh("oc get --as=dev -n $1 configmap/$2 -o yaml", openshift.OperandNamespace, health.SummaryConfigMap)
	if strings.Contains(summary.Expect(0).Stdout, "s3cret") {
		b.T.Errorf("a viewer reads:\n%s", summary.Stdout)
	}
	for _, object := range []string{
		"schedulersettings", "schedulersettings/cluster", "schedulersettings/cluster --subresource=status",
		"clusteroperator/kube-scheduler", "configmap/operator-state -n " + openshift.OperandNamespace,
	} {
		b.Sh("oc auth can-i --as=dev get $1", object).Expect(1, "no")
	}
	b.Sh(openshift.ClearPolicyCommand).Expect(0)
}

func TestMigrateAndCheckNeverPrintAPassword(t *testing.T) {
	const policy = `{"kind": "Policy", "apiVersion": "v1",
  "extenders": [{"urlPrefix": "https://me:s3cret@10.0.0.1/", "filterVerb": "f", "ignorable": true}]}`
	migrated := sh(t, "oc scheduler migrate -f - <<< $1", policy).Expect(0, "HIDDEN@10.0.0.1", "spec.filesSecret")
	sh(t, "oc scheduler check -f - <<< $1", migrated.Stdout).Expect(1, "has a user, a password")
	checked := sh(t, "oc scheduler check -f - <<< $1", strings.Replace(migrated.Stdout, "HIDDEN", "me:s3cret", 1))
	if said := migrated.Stdout + migrated.Stderr + checked.Expect(1).Stdout; strings.Contains(said, "s3cret") {
		t.Errorf("it is in:\n%s", said)
	}
}

// faultySpecs must each be refused with a phrase, by admission and by `check` alike.
var faultySpecs = map[string]string{
	"{preest: NoScoring}":                                     "preest",
	"{preset: Fastest}":                                       "HighNodeUtilization",
	"{logLevel: Loud}":                                        "TraceAll",
	"{command: [scheduler]}":                                  "needs spec.image",
	"{image: a:1, command: [a, --secure-port=1]}":             "holds a flag",
	"{image: 'a b'}":                                          "spec.image",
	"{filesSecret: {name: other/secret}}":                     "filesSecret.name",
	"{filesSecret: {name: a, namespace: b}}":                  "namespace",
	"{arguments: {leader_elect: 'false'}}":                    "leader election",
	"{arguments: {--v: '4'}}":                                 "without leading dashes",
	"{arguments: {v: 4}}":                                     "must be a string",
	"{arguments: {policy-config-file: /a}}":                   "oc scheduler migrate",
	"{configuration: {paralelism: 2}}":                        "paralelism",
	"{configuration: {parallelism: 0}}":                       "parallelism",
	"{configuration: {percentageOfNodesToScore: 101}}":        "100",
	"{configuration: {podInitialBackoffSeconds: 11}}":         "podMaxBackoffSeconds",
	"{configuration: {kind: Policy}}":                         "kind",
	"{configuration: {profiles: [{}, {}]}}":                   "schedulerName",
	"{configuration: {profiles: [{plugins: {scoring: {}}}]}}": "extension point",
	"{configuration: {extenders: [{urlPrefix: a}]}}":          "urlPrefix",

	"{configuration: {extenders: [{urlPrefix: 'http://a', httpTimeout: soon}]}}":                  "httpTimeout",
	"{configuration: {extenders: [{urlPrefix: 'http://a', prioritizeVerb: a}]}}":                  "weight",
	"{configuration: {profiles: [{plugins: {score: {enabled: [{name: NodeResorucesFit}]}}}]}}":    "spec.image",
	"{configuration: {profiles: [{plugins: {postFiltre: {}}}]}}":                                  "extension point",
	"{configuration: {profiles: [{plugins: {score: {enabled: [{name: NodeName, wieght: 2}]}}}]}}": "wieght",

	"{keepRoomAfterBindingError: true, configuration: {extenders: [{urlPrefix: 'http://a', bindVerb: b}]}}": "only one",

	withExtender("urlPrefix: 'https://a', tlsConfig: {keyData: YWJj}"): "-n openshift-kube-scheduler",
	withExtender("urlPrefix: 'https://me:s3cret@a'"):                   "set spec.filesSecret.name",
	withExtender("urlPrefix: 'https://a/?token=s3cret'"):               "or a query",
	withExtender("urlPrefix: 'https://a', enableHTTPS: true"):          "insecure: true",

	withFitArgs("{scoringStrategy: {tpye: MostAllocated}}"):                                      "tpye",
	withFitArgs("{scoringStrategy: {type: Most}}"):                                               "MostAllocated",
	withFitArgs("{scoringStrategy: {type: MostAllocated, resources: [{name: a, weight: 101}]}}"): "100",
}

func withExtender(fields string) string { return "{configuration: {extenders: [{" + fields + "}]}}" }

func withFitArgs(args string) string {
	return "{configuration: {profiles: [{pluginConfig: [{name: NodeResourcesFit, args: " + args + "}]}]}}"
}

func admission(b bed) {
	installDefinitions(b)

	for spec, phrase := range faultySpecs {
		dryRun(b, testbed.Settings(spec)).Expect(1, phrase)
		sh(b.T, "oc scheduler check --platform=openshift -f - <<< $1", testbed.Settings(spec)).
			Expect(1, "<stdin>:4", phrase)
	}
	dryRun(b, strings.Replace(testbed.Settings("{}"), "cluster", "other", 1)).Expect(1, "must be cluster")
	dryRun(b, strings.Replace(testbed.Settings("{}"), "spec", "spce", 1)).Expect(1, "spce")

	const ownPlugin = "{image: a:1, configuration: {profiles: [{plugins: {multiPoint: {enabled: [{name: Mine}]}}, " +
		"pluginConfig: [{name: Mine, args: {scoringStrategy: {type: Anything}}}]}]}}"
	dryRun(b, testbed.Settings(ownPlugin)).Expect(0)
	for _, plugins := range []string{
		"podGroupPostFilter: {disabled: [{name: DefaultPreemption}]}",
		"multiPoint: {enabled: [{name: DeferredPodScheduling}]}",
		"podGroupScore: {enabled: [{name: NodeResourcesPower}]}", // No version has either of these yet.
	} {
		later := testbed.Settings("{configuration: {profiles: [{plugins: {" + plugins + "}}]}}")
		dryRun(b, later).Expect(0)
		sh(b.T, "oc scheduler check --platform=kubeadm -f - <<< $1", later).Expect(0)
	}
	for _, tls := range []string{"{insecure: true}", "{caData: YWJj}"} {
		spec := withExtender("urlPrefix: 'https://a/b@c', enableHTTPS: true, tlsConfig: " + tls)
		dryRun(b, testbed.Settings(spec)).Expect(0)
	}
	admitsWhatWorks(b)

	b.Sh("oc explain schedulersettings.spec.configuration.extenders.tlsConfig.keyFile").Expect(0, "filesSecret")

	// No operator is running, so this is what a tool sees the moment after it has created the object.
	b.Sh("oc apply -f - <<< $1", testbed.Settings("{}")).Expect(0)
	b.ExpectGitOpsSees("InProgress Progressing")
	b.Sh("oc get schedulersettings").Expect(0, "READY", "PROFILES")
	b.Sh("oc delete schedulersettings cluster").Expect(0)
}

func admitsWhatWorks(b bed) {
	for _, text := range testbed.Examples(b.T) {
		if strings.Contains(text, "kind: "+settingsv1.Kind) {
			dryRun(b, text).Expect(0)
		}
	}

	for _, c := range append(testbed.Cases(b.T), testbed.HarmCases(b.T)...) {
		spec := map[string]json.RawMessage{"arguments": c.Arguments}
		var err error
		spec["configuration"], err = yaml.YAMLToJSON([]byte(c.Config))
		if c.Expect != "refuse" && err == nil {
			dryRun(b, testbed.Settings(string(testbed.Must(json.Marshal(spec))(b.T)))).Expect(0)
		}
	}
}

func TestTheGuidesSettingsLoad(t *testing.T) {
	binary := schedulerBinary(t, tools.KubernetesVersion)
	for _, name := range []string{"settings.yaml", "secure-extender.yaml"} {
		file := testbed.File(t, name, testbed.Examples(t)[name])
		sh(t, "oc scheduler check -f $1 --scheduler-binary $2", file, binary).Expect(0, "0 errors")
	}
}
