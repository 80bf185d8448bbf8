package e2e

import (
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func anotherDistributionsScheduler(b bed) {
	node := b.NodeName(1)
	foreign := strings.NewReplacer(
		"name: kube-scheduler", "name: own-scheduler",
		"component: kube-scheduler", "component: own-scheduler",
	).Replace(b.Manifest(node))

	b.Step("the status says that there is nothing to manage, and what still works", func(b bed) {
		removeScheduler(b, node, "kube-scheduler")
		b.Do(b.WriteFile(b.Ctx(), node, kubeadm.Manifest, []byte(foreign)))
		b.Sh("helm uninstall --wait -n kube-system $1", kubeadm.Operator).Expect(0)
		b.Sh("kubectl delete --ignore-not-found -n $1 configmaps --all", kubeadm.Operator).Expect(0)
		b.Do(b.ApplyChart(b.Ctx(), testbed.Program(b.T, kubeadm.Program)))

		b.Eventually("the status", func() error {
			status := b.Sh("kubectl scheduler status").Stdout
			return testbed.Unless(strings.Contains(status, "NoSchedulerToManage"), "it is:\n%s", status)
		})
		b.Sh("kubectl scheduler status").Expect(1, "work without one")
		b.Sh("kubectl scheduler why -A").Expect(0)
	})

	b.Step("refused settings change nothing", func(b bed) {
		settings := testbed.File(b.T, "settings.yaml", testbed.Settings("{preset: HighNodeUtilization}"))
		b.Sh("kubectl apply -f $1 && kubectl scheduler wait", settings).Expect(1, "NoSchedulerToManage")
		if now := b.Manifest(node); now != foreign {
			b.T.Errorf("the manifest is now:\n%s", now)
		}
	})

	b.Step("they arrive once the scheduler is kubeadm's", func(b bed) {
		removeScheduler(b, node, "own-scheduler")
		rewriteManifest(b, node, tools.KubernetesVersion)
		awaitOverlay(b, node)
	})
}

// removeScheduler comes before a pod of another name, which the kubelet refuses for good while the host port is taken.
func removeScheduler(b bed, node, name string) {
	b.T.Helper()
	pod := "pod/" + name + "-" + node
	b.Sh("kubectl wait -n kube-system --for=create --timeout=4m $1", pod).Expect(0)
	b.OnNode(node, `rm "$1"`, kubeadm.Manifest)
	b.Sh("kubectl wait -n kube-system --for=delete --timeout=4m $1", pod).Expect(0)
}
