package e2e

import (
	"encoding/json"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// expected is what the plugin must foresee, and the operator then do.
type expected struct {
	// reason is the operator's for its refusal. Without one, the settings are rolled out.
	reason string
	// phrase is in every account of the refusal.
	phrase string
	// needsRehearsal says that only a real scheduler shows the fault, the first time that the settings are seen.
	needsRehearsal bool
	// skipsFault says that the settings would fail a rehearsal, and have the annotation that skips it.
	skipsFault bool
}

// expectSameAnswers asks the plugin about a SchedulerSettings object, and then stores it without the plugin.
func expectSameAnswers(b bed, object string, want expected) {
	b.T.Helper()
	file := testbed.File(b.T, "settings.yaml", object)
	exitIf := map[bool]int{false: 0, true: 1}
	isRefused := want.reason != ""
	isRefusedAtOnce := isRefused && !want.needsRehearsal

	rehearsed := b.Sh("oc scheduler check --server-side -f $1", file)
	if want.skipsFault {
		rehearsed.Expect(1, "would roll it out all the same")
	} else {
		rehearsed.Expect(exitIf[isRefused], want.phrase)
	}
	b.Sh("oc scheduler check --from-cluster -f $1", file).Expect(exitIf[isRefusedAtOnce])

	var diff struct{ Rollout bool }
	shown := b.Sh("oc scheduler diff -o json -f $1", file).Expect(1)
	b.Do(json.Unmarshal([]byte(shown.Stdout), &diff))
	if diff.Rollout == isRefusedAtOnce {
		b.T.Errorf("diff says:\n%s", shown.Stdout)
	}
	if isRefusedAtOnce {
		shown.Expect(1, want.phrase)
		b.Sh("oc scheduler preview --strict --runs 1 -f $1", file).Expect(1, want.phrase)
	}

	store(b, "test", object)
	b.Sh("oc scheduler wait").Expect(exitIf[isRefused], want.reason, want.phrase)
	b.Sh("oc scheduler apply -f $1", file).Expect(exitIf[isRefused], want.reason, want.phrase)
}

func sameAnswersOnOpenShift(b bed) {
	const noBinder = "{configuration: {profiles: [{plugins: {bind: {disabled: [{name: DefaultBinder}]}}}]}}"
	b.Untouched(func() {
		expectSameAnswers(b, testbed.Settings(noBinder),
			expected{reason: "ConfigurationInvalid", phrase: "bind plugin"})

		unknownFlag := testbed.Settings("{arguments: {no-such-flag: a}}")
		expectSameAnswers(b, unknownFlag,
			expected{reason: "RehearsalFailed", phrase: "no-such-flag", needsRehearsal: true})
		expectSameAnswers(b, unknownFlag, expected{reason: "RehearsalFailed", phrase: "no-such-flag"})

		b.Sh("oc delete schedulersettings cluster").Expect(0)
		b.Converge()
	})
}

func sameAnswersOnKubeadm(b bed) {
	b.Step("a foreign scheduler on one node", func(b bed) {
		node := b.NodeName(3)
		foreign := strings.ReplaceAll(b.Manifest(node), "kubeconfig=/", "kubeconfig=/etc/../")
		b.Do(b.WriteFile(b.Ctx(), node, kubeadm.Manifest, []byte(foreign)))
		b.AwaitDegraded("NoSchedulerToManage", node)

		change := testbed.Settings("{preset: NoScoring}")
		expectSameAnswers(b, change, expected{reason: "NoSchedulerToManage", phrase: node + " is not kubeadm's"})
		rewriteManifest(b, node, b.Kubernetes())
		b.Converge()
	})

	b.Step("skip-rehearsal after a failure", func(b bed) {
		// No canary finds a node with these, while the scheduler itself runs well.
		const noNode = "{configuration: {profiles: [{pluginConfig: [{name: NodeAffinity, args: {addedAffinity: " +
			"{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: " +
			"[{key: absent, operator: Exists}]}]}}}}]}]}}"
		object := testbed.Settings(noNode)
		expectSameAnswers(b, object, expected{reason: "RehearsalFailed", phrase: "found no node", needsRehearsal: true})
		expectSameAnswers(b, object, expected{reason: "RehearsalFailed", phrase: "found no node"})

		skip := "annotations: {" + gate.SkipRehearsalAnnotation(b.Layout()) + `: "true"}, name: cluster`
		skipping := strings.Replace(object, "name: cluster", skip, 1)
		b.OneRevision(func() { expectSameAnswers(b, skipping, expected{skipsFault: true}) })
		b.Sh("kubectl annotate schedulersettings cluster $1-", gate.SkipRehearsalAnnotation(b.Layout())).Expect(0)
	})
	b.Sh("kubectl scheduler apply --accept-harm -f - <<< $1", testbed.Settings(packing)).Expect(0)
}
