package e2e

import (
	"encoding/base64"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// nightly names the profile batch, and has no pod.
const nightly = `{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, namespace: default},
  spec: {schedule: "@yearly", suspend: true, jobTemplate: {spec: {template: {spec: {
    schedulerName: batch, restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}`

func objectReplaced(b bed) {
	settings := testbed.File(b.T, "settings.yaml", testbed.Settings(packing))
	b.Sh("kubectl replace -f $1 && kubectl scheduler wait", settings).Expect(0, "3 of 3")
	b.Converge()

	b.Untouched(func() {
		b.Sh("kubectl replace --force -f $1 && kubectl scheduler wait", settings).Expect(0, "deleted", "3 of 3")
	})
}

func removalIsRefused(b bed) {
	b.Do(b.Apply(b.Ctx(), nightly))
	b.Untouched(func() {
		b.Sh("kubectl scheduler undo --to-revision 1").
			Expect(1, "HarmsWorkloads", "CronJob default/nightly", "the schedulers still have them")
		b.Sh("kubectl scheduler undo").Expect(0, "3 of 3")

		b.Sh("kubectl delete crd $1 && kubectl scheduler wait", settingsv1.CRD).Expect(1, "no profile is named batch")
		b.PlaceEach(1, b.Pool("a"), func(pod *corev1.Pod) { pod.Spec.SchedulerName = "batch" })
	})
}

var acceptRemoval = regexp.MustCompile(`(?m)^kubectl annotate .*`)

func removalIsAccepted(b bed) {
	command := acceptRemoval.FindString(b.AwaitDegraded("HarmsWorkloads", "CronJob default/nightly"))
	b.Sh(command+" && kubectl scheduler wait").Expect(0, "3 of 3", "although it had been refused")

	expectNodesUsed(b, 3, requesting(corev1.ResourceCPU, "1"))
	for _, node := range b.Nodes() {
		left := b.Manifest(node)
		rewriteManifest(b, node, tools.KubernetesVersion)
		if fresh := b.Manifest(node); left != fresh {
			b.T.Errorf("%s has:\n%s\nwhere kubeadm writes:\n%s", node, left, fresh)
		}
		if files := b.OnNode(node, `ls "$1"`, kubeadm.RevisionsDir); files != "" {
			b.T.Errorf("%s still has:\n%s", node, files)
		}
	}
}

// ownConfigurationIsCompared begins with no CRD and no settings. Only the first node gets a file of its own.
func ownConfigurationIsCompared(b bed) {
	b.Sh("kubectl apply -f $1", testbed.Root("charts/kube-scheduler-operator/files/schedulersettings.yaml")).Expect(0)
	key := base64.StdEncoding.EncodeToString([]byte("the extender's private key"))
	giveOwnFile(b, b.NodeName(1), "config", header+"clientConnection: {kubeconfig: "+kubeadm.Kubeconfig+"}\n"+
		"profiles: [{schedulerName: default-scheduler}, {schedulerName: batch}]\n"+
		"extenders: [{urlPrefix: 'https://127.0.0.1:1', managedResources: [{name: example.com/a}], "+
		"tlsConfig: {keyData: "+key+"}}]\n")
	b.Converge()

	withoutBatch := testbed.File(b.T, "settings.yaml", testbed.Settings("{replaceNodeConfiguration: true}"))
	b.Untouched(func() {
		b.Sh("kubectl scheduler check --server-side -f $1", withoutBatch).Expect(1, "CronJob default/nightly")
		previewed := b.Sh("kubectl scheduler preview -f $1", withoutBatch).Expect(1, "CronJob default/nightly")
		if strings.Contains(previewed.Stderr, "UnhandledError") {
			b.T.Errorf("preview shows client-go's log:\n%s", previewed.Stderr)
		}
		b.Sh("kubectl scheduler apply -f $1", withoutBatch).Expect(1, "HarmsWorkloads", "CronJob default/nightly")
	})

	adopted := testbed.File(b.T, "adopted.yaml", b.Sh("kubectl scheduler adopt").Expect(1, "kind: Secret").Stdout)
	b.Sh("kubectl scheduler check --server-side -f $1", adopted).Expect(0)
	b.Sh("kubectl scheduler apply -f $1", adopted).Expect(0, "3 of 3")
	stored := b.Sh("kubectl get -o yaml -n $1 configmaps,schedulersettings", kubeadm.Operator).Expect(0, "keyFile")
	if strings.Contains(stored.Stdout, key) {
		b.T.Error("the key is outside its Secret")
	}

	// This is how the manual uninstalls.
	b.Sh("kubectl delete cronjob nightly").Expect(0)
	b.Sh("kubectl delete schedulersettings cluster && kubectl scheduler wait").Expect(0, "3 of 3")
	b.AwaitTidy()
}
