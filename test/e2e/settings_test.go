package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func testSettings(t *testing.T) {
	b := testbed.InstallOnStandIns(t, 3)

	b.Step("apply takes OpenShift's objects together", platformObjects)
	b.Step("the settings move to the object without a rollout", moveToObject)
	b.Step("a GitOps tool is told the truth", gitOps)
	b.Step("a viewer sees health and profiles, and no more", viewer)
	b.Step("history, diff and undo", historyAndUndo)
	b.Step("an extender that demands a certificate", secureExtender)
	b.Step("a suspension holds every change back", suspension)
	b.Step("the run stayed within its rights", wellBehaved)
}

// store writes the object as a tool would, under its own name.
func store(b bed, manager, text string) {
	b.T.Helper()
	b.Sh("oc apply --server-side --force-conflicts --field-manager=$1 -f - <<< $2", manager, text).Expect(0)
}

func lastEntry(b bed) rollout.Entry {
	var history struct{ Revisions []rollout.Entry }
	b.Do(json.Unmarshal([]byte(b.Sh("oc scheduler history -o json").Expect(0).Stdout), &history))
	return history.Revisions[0]
}

func expectLastEntry(b bed, author string, fields ...string) {
	b.T.Helper()
	entry := lastEntry(b)
	if entry.Author != author || fmt.Sprint(entry.Changes.Fields()) != fmt.Sprint(fields) {
		b.T.Errorf("the history ends with %+v, not with %s changing %v", entry, author, fields)
	}
}

const threeObjects = `
{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster}, spec: {profile: HighNodeUtilization}}
---
{apiVersion: operator.openshift.io/v1, kind: KubeScheduler, metadata: {name: cluster}, spec: {logLevel: Debug}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kube-scheduler-config, namespace: openshift-config}
data:
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    parallelism: 8 # Our nodes are small.
`

func platformObjects(b bed) {
	b.OneRevision(func() { b.Sh("oc scheduler apply -f - <<< $1", threeObjects).Expect(0, "Applied") })
	expectLastEntry(b, "admin", "configuration.parallelism", "logLevel", "preset")
	expectNodesUsed(b, 1, oneCPU)

	b.Sh("oc get scheduler cluster -o jsonpath={.spec.mastersSchedulable}").Expect(0, "true")
	const generations = "oc get kubescheduler cluster -o 'jsonpath={.metadata.generation} {.status.observedGeneration}'"
	seen := strings.Fields(b.Sh(generations).Stdout)
	if len(seen) != 2 || seen[0] != seen[1] {
		b.T.Errorf("the generation and the observed one are %v", seen)
	}
}

func moveToObject(b bed) {
	b.Untouched(func() {
		store(b, "mover", testbed.Settings("{preset: HighNodeUtilization, logLevel: Debug}"))
		b.Sh("oc scheduler wait").Expect(1,
			"spec.preset: is also set in spec.profile of schedulers.config.openshift.io",
			"schedulersettings/cluster, spec.logLevel: is also set in spec.logLevel of kubeschedulers")

		b.PatchScheduler(`{"profile":null}`)
		b.PatchOperator(`{"logLevel":"Normal"}`)
		b.Sh("oc scheduler wait").Expect(0, "Ready")

		b.Sh("oc scheduler apply -f - <<< $1", header+"parallelism: 8 # Our nodes are small.\n").
			Expect(0, "kube-scheduler-config: warning: is deleted", "Applied")
		b.Sh("oc get schedulersettings cluster -o jsonpath={.spec.configuration.parallelism}").Expect(0, "8")
		b.Sh("oc get configmap -n openshift-config kube-scheduler-config").Expect(1, "not found")
		b.Sh("oc scheduler history 2").Expect(0, "kind: SchedulerSettings", "parallelism: 8 # Our nodes are small.")
	})
}

func gitOps(b bed) {
	good := testbed.Examples(b.T)["settings.yaml"]
	b.OneRevision(func() {
		store(b, "kustomize-controller", good)
		b.ExpectGitOpsSees("InProgress Progressing")

		b.Sh("oc wait --for=condition=Ready --timeout=4m schedulersettings/cluster").Expect(0)
		for _, node := range b.Nodes() {
			testbed.Mentions(b.T, configOnNode(b, node), "packer")
		}
		b.ExpectGitOpsSees("Current Healthy")
	})
	if author := lastEntry(b).Author; author != "kustomize-controller" {
		b.T.Errorf("the author is %q", author)
	}
	b.Sh("oc get schedulersettings").Expect(0, "True", "1.34.3", "packer")

	b.Untouched(func() {
		store(b, "kustomize-controller", strings.Replace(good, "spec:\n", "spec:\n  arguments: {no-such-flag: a}\n", 1))
		b.Sh("oc wait --for=condition=Ready --timeout=0 schedulersettings/cluster").Expect(1)
		b.Sh("oc scheduler wait").Expect(1, "RehearsalFailed", "no-such-flag", "spec.arguments of schedulersettings")
		b.AwaitGitOpsSees("Failed Degraded")
		b.Sh("oc scheduler history").Expect(0, "not running (RehearsalFailed)")

		b.Sh("oc scheduler undo").Expect(0, "is managed by Flux", "Removes: arguments.no-such-flag", "Applied")
		b.AwaitGitOpsSees("Current Healthy")
	})
}

// viewerStatus binds the viewer's role, which must give no way to the settings, and returns what status then shows.
func viewerStatus(b bed) (said testbed.Result) {
	b.Sh("oc scheduler status --as=dev").Expect(2, "no permission")
	b.Sh("oc create clusterrolebinding viewers --clusterrole=kube-scheduler-viewer --user=dev").Expect(0)
	b.Eventually("the viewer to be let in", func() error {
		said = b.Sh("oc scheduler status --as=dev")
		return testbed.Unless(said.Exit == 0, "%s%s", said.Stdout, said.Stderr)
	})
	b.Sh("oc get --as=dev schedulersettings cluster").Expect(1, "forbidden")
	return said
}

func viewer(b bed) {
	viewerStatus(b).Expect(0, "Available", "default-scheduler, packer", "master-3", "leader")
}

func historyAndUndo(b bed) {
	inPacker := func(pod *corev1.Pod) {
		oneCPU(pod)
		pod.Spec.SchedulerName = "packer"
	}
	withPacker := b.Latest()

	const commented = "# Back to basics.\n\n"
	plain := commented + testbed.Settings("{preset: NoScoring} # for now")
	b.OneRevision(func() {
		b.Sh("oc scheduler apply --as=alice --as-group=system:masters -f - <<< $1", plain).
			Expect(0, "Removes: ", "configuration.profiles[packer]", "Applied")
	})
	expectLastEntry(b, "alice", "configuration.parallelism", "configuration.profiles[packer]", "logLevel", "preset")
	b.Sh("oc scheduler history $1", fmt.Sprint(b.Latest())).Expect(0, plain)

	b.Sh("oc scheduler diff --revision $1", fmt.Sprint(withPacker)).Expect(1, "+  schedulerName: packer", "preset")
	b.Sh("oc scheduler diff --revision $1 --revision $2", fmt.Sprint(withPacker), fmt.Sprint(b.Latest())).
		Expect(1, "-  schedulerName: packer")
	b.Sh("oc scheduler diff --revision $1", fmt.Sprint(b.Latest())).Expect(0, "no difference")
	b.Sh("oc scheduler history 99").Expect(2, "no revision 99")

	b.OneRevision(func() { b.Sh("oc scheduler undo").Expect(0, fmt.Sprint("settings of revision ", withPacker)) })
	b.Step("the profile is back, and cannot be undone away from its pods", func(b bed) {
		expectNodesUsed(b, 1, inPacker)
		b.Sh("oc scheduler undo --to-revision 1").
			Expect(1, "HarmsWorkloads", "Correct the removal of the configuration")
	})

	b.OneRevision(func() {
		b.Sh("oc scheduler history 1 | oc scheduler apply --accept-harm -f -").Expect(0, "Applied")
	})
	b.Sh("oc scheduler diff --revision 1").Expect(0, "no difference")
}

func customImage(b bed) {
	// scheduler-plugins stamps its untagged builds like this, and has no shell or hyperkube in its image.
	stamped := testbed.File(b.T, "kube-scheduler", "")
	programs := testbed.Must(b.Tools.Kubernetes(b.Ctx(), "1.34.3"))(b.T)
	b.Sh("LC_ALL=C sed 's/v1[.]34[.]3/v0.0.26/g' $1/kube-scheduler > $2", programs, stamped).Expect(0)
	image := testbed.Must(b.BareImage(b.Ctx(), "v0.0.26", stamped))(b.T)
	apply := func(spec string, args ...any) testbed.Result {
		return b.Sh("oc scheduler apply -f - <<< $1", testbed.Settings(fmt.Sprintf(spec, args...)))
	}

	b.Untouched(func() {
		apply("{image: %s}", sandbox.PauseImage).Expect(1, "ImageUnusable", "spec.image", "spec.command")
		old := testbed.Must(b.SchedulerImage(b.Ctx(), withoutFix))(b.T)
		apply("{image: %s, command: [hyperkube, kube-scheduler]}", old).Expect(1, "FixMissing", "spec.image")

		const noTaints = "{profiles: [{plugins: {multiPoint: {disabled: [{name: TaintToleration}]}}}]}"
		apply("{image: %s, configuration: %s}", image, noTaints).Expect(1, "HarmsWorkloads", "TaintToleration")
		b.Sh("oc scheduler undo").Expect(0, "Removes: ", "image")
		b.Sh("oc scheduler check --from-cluster --image $1", image).Expect(0, "OK")
	})

	b.Watched(observe.Allowance{}, func() {
		b.OneRevision(func() { apply("{image: %s, preset: HighNodeUtilization}", image).Expect(0, "Applied") })
	})
	for _, pod := range b.Schedulers() {
		if pod.Spec.Containers[0].Image != image {
			b.T.Errorf("%s runs %s", pod.Name, pod.Spec.Containers[0].Image)
		}
	}
	expectNodesUsed(b, 1, oneCPU)
	b.Do(b.Says(configv1.OperatorUpgradeable, configv1.ConditionFalse, "CustomImageSet", "spec.image"))
	b.Sh("oc get kubescheduler cluster -o yaml").Expect(0, "probe passed")
	b.Sh("oc scheduler preview --preset LowNodeUtilization").Expect(0, "harms no workload")

	b.OneRevision(func() { b.Sh("oc delete schedulersettings cluster && oc scheduler wait").Expect(0, "Ready") })
	b.Do(b.Says(configv1.OperatorUpgradeable, configv1.ConditionTrue, "AsExpected"))
	b.AwaitTidy()
}
