package e2e

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// crashingArguments pass a rehearsal, and crash on a node.
func crashingArguments(b bed) string {
	if b.IsKubeadm() {
		return crashesOnKubeadmNode
	}
	return crashesOnNodeOnly
}

func awaitNodeState(b bed, node, state string) {
	b.T.Helper()
	const query = `kubectl get schedulersettings cluster -o "jsonpath={.status.nodes[?(@.name=='$1')].state}"`
	b.Eventually(node+" to be "+state, func() error {
		seen := b.Sh(query, node).Stdout
		return testbed.Unless(seen == state, "it is %q", seen)
	})
}

func awaitOverlay(b bed, node string) {
	b.T.Helper()
	b.T.Logf("%s had its settings after %s", node, b.Eventually("the settings on "+node, func() error {
		manifest := b.Manifest(node)
		return testbed.Unless(strings.Contains(manifest, bundle.OverlayConfigFile), "it has:\n%s", manifest)
	}))
	b.Converge()
}

func settingsFailOnANewImage(b bed) {
	b.OneRevision(func() { b.SetArguments(`{"feature-gates":"NominatedNodeNameForExpectation=false"}`) })
	node := aStandby(b)
	b.Do(b.AddKubeadmImages(b.Ctx(), olderKubernetes))
	rewriteManifest(b, node, olderKubernetes)
	plain := b.Manifest(node)

	b.AwaitDegraded("FailsOnNodeImage", node, "v"+olderKubernetes, "unrecognized feature gate", "plain scheduler")
	awaitNodeState(b, node, "Plain")
	b.AwaitGitOpsSees("Failed Degraded")
	if b.Manifest(node) != plain {
		b.T.Errorf("the manifest is now:\n%s", b.Manifest(node))
	}

	b.OneRevision(func() { b.SetArguments("") })
	testbed.Mentions(b.T, b.Manifest(node), "v"+olderKubernetes, bundle.OverlayConfigFile)
	rewriteManifest(b, node, tools.KubernetesVersion)
	awaitOverlay(b, node)
}

// giveOwnFile edits a node's manifest as its administrator would, to mount a file and name it in a flag.
func giveOwnFile(b bed, node, flag, content string) {
	const file = "/etc/kubernetes/own.yaml"
	b.Do(b.WriteFile(b.Ctx(), node, file, []byte(content)))
	edited := strings.NewReplacer(
		"    - --leader-elect=true\n", "    - --leader-elect=true\n    - --"+flag+"="+file+"\n",
		"    volumeMounts:\n", "    volumeMounts:\n    - {name: own, mountPath: "+file+"}\n",
		"  volumes:\n", "  volumes:\n  - {name: own, hostPath: {path: "+file+"}}\n",
	).Replace(b.Manifest(node))
	b.Do(b.WriteFile(b.Ctx(), node, kubeadm.Manifest, []byte(edited)))
	b.Eventually("the edited scheduler on "+node, func() error {
		pod := b.Sh("kubectl get -n kube-system -o yaml pod/kube-scheduler-$1", node).Stdout
		return testbed.Unless(strings.Contains(pod, file), "it is:\n%s", pod)
	})
}

func existingConfiguration(b bed) {
	stored := b.Sh("kubectl scheduler history $1", fmt.Sprint(b.Latest())).Expect(0).Stdout
	settings := testbed.File(b.T, "settings.yaml", stored)
	b.Sh("kubectl scheduler undo --to-revision 1").Expect(0, "is deleted")

	const own = header + "clientConnection: {kubeconfig: " + kubeadm.Kubeconfig + "}\n" +
		"# For the batch team.\nprofiles: [{schedulerName: default-scheduler}, {schedulerName: batch}]\n"
	for i, node := range b.Nodes() {
		giveOwnFile(b, node, "config", own+fmt.Sprintln("podMaxBackoffSeconds:", 20+i/2))
		b.Converge()
	}
	b.Untouched(func() {
		b.Sh("kubectl scheduler apply -f $1", settings).Expect(1, "ExistingConfiguration", "the cluster is unchanged")
		b.Sh("kubectl apply -f $1 && kubectl scheduler wait", settings).Expect(1, "`kubectl scheduler adopt`")
	})

	adopted := b.Sh("kubectl scheduler adopt").
		Expect(1, "cp-3: warning", "podMaxBackoffSeconds", "# For the batch team.").Stdout
	b.Sh("kubectl scheduler apply -f $1", testbed.File(b.T, "adopted.yaml", adopted)).Expect(0)
	// The pod goes with this step. The gate would otherwise keep its profile from being removed.
	b.Step("the adopted profile places a pod", func(b bed) {
		b.PlaceEach(1, b.Pool("a"), func(pod *corev1.Pod) { pod.Spec.SchedulerName = "batch" })
	})

	for _, node := range b.Nodes() {
		rewriteManifest(b, node, tools.KubernetesVersion)
		awaitOverlay(b, node)
	}
	b.Sh("kubectl scheduler apply -f $1", settings).Expect(0)
}

func policyFlag(b bed) {
	node := aStandby(b)
	b.ScaleOperator(0)
	rewriteManifest(b, node, tools.KubernetesVersion)
	giveOwnFile(b, node, "policy-config-file",
		`{"kind":"Policy","apiVersion":"v1","priorities":[{"name":"MostRequestedPriority","weight":1}]}`)
	b.ScaleOperator(1)

	b.AwaitDegraded("PolicyRemoved", node, "`kubectl scheduler migrate --from-cluster`")
	b.Sh("kubectl scheduler migrate --from-cluster").Expect(0, "MostAllocated")
	rewriteManifest(b, node, tools.KubernetesVersion)
	awaitOverlay(b, node)
}

func onlySchedulerChanges(b bed) { b.OneRevision(func() { editConfig(b) }) }
