package e2e

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// outageWithoutAgents has a change stop every pod, where no agent could tell of it.
func outageWithoutAgents(b bed) {
	const address = "127.0.0.1:8889"
	var extenders []io.Closer
	for _, node := range b.Nodes() {
		extenders = append(extenders, startGuest(b, node, "lenient-extender", address))
	}
	good := b.Latest()
	before := userConfig(b)
	b.OneRevision(func() {
		b.SetConfig(before + "extenders: [{urlPrefix: 'http://" + address + "/scheduler', " +
			"filterVerb: filter, nodeCacheCapable: true}]\n")
	})

	lift := b.Deny("CREATE", "pods", "object.metadata.?labels.?app.orValue('') == 'agent'")
	b.Sh("kubectl delete pods -n $1 -l app=agent", kubeadm.Operator).Expect(0)
	b.AwaitDegraded("ProtectionOff", "The agent on node cp-1 has no pod", "Canary pods")

	for _, extender := range extenders {
		extender.Close()
	}
	b.Eventually("the outage to show", func() error {
		return b.Says(configv1.OperatorAvailable, configv1.ConditionFalse, "AttemptsFailing", "connection refused")
	})
	awaitRollback(b, good, "binds no pod", "has no pod")
	b.PodsRun()

	lift()
	// A DaemonSet whose pods were refused waits for minutes before it tries again.
	b.Sh("kubectl delete daemonsets --all -n $1", kubeadm.Operator).Expect(0)
	b.SetConfig(before)
}

func countersForbidden(b bed) {
	const binding = "clusterrolebinding/kube-scheduler-own-metrics"
	setUser := func(name string) {
		patch := `[{"op":"replace","path":"/subjects/0/name","value":"` + name + `"}]`
		b.Sh(`kubectl patch $1 --type=json -p "$2"`, binding, patch).Expect(0)
	}
	setUser("nobody")
	b.AwaitDegraded("ProtectionOff", "cannot read the leading scheduler's counters", "403")

	lift := b.Deny("CREATE", "pods/binding", "true")
	b.AwaitDegraded("AttemptsFailing", "denied request", "403")
	lift()
	setUser("system:kube-scheduler")
}

// kubeconfigReplaced takes the file away by a rename, which the agent's mount does not follow.
func kubeconfigReplaced(b bed) {
	node := b.NodeName(1)
	b.OnNode(node, `mv "$1" "$1.old"`, kubeadm.Kubeconfig)
	b.AwaitDegraded("ProtectionOff", "is not running")
	b.OnNode(node, `test ! -e "$1"`, kubeadm.Kubeconfig) // kubeadm would not write over anything there.

	b.OnNode(node, `sed 's/client-key-data: .*/client-key-data: c3BvaWx0/' "$1.old" > "$1"`, kubeadm.Kubeconfig)
	b.AwaitDegraded("ProtectionOff", "credentials cannot be used")
	b.OnNode(node, `mv "$1.old" "$1"`, kubeadm.Kubeconfig)
}

// crashOnlyScheduler returns while no scheduler runs, and before the operator has done anything about it.
func crashOnlyScheduler(b bed) {
	node := b.NodeName(1)
	operator := b.RunningOperator()
	installer, release := stallInstaller(b, func() { b.SetArguments(crashesOnKubeadmNode) })
	b.Signal(operator, "", "STOP")
	release()
	b.Eventually("the scheduler of "+installer.Name+" to crash", func() error {
		pod := b.Sh("kubectl get -o yaml -n kube-system pod/kube-scheduler-$1", node).Stdout
		return testbed.Unless(strings.Contains(pod, "no such file"), "it is:\n%s", pod)
	})
}

// everythingGone needs the agent and the operator to return with no scheduler, no kube-proxy and no person.
func everythingGone(b bed) {
	good := b.Latest()
	crashOnlyScheduler(b)
	b.Sh("kubectl delete pods -n kube-system -l k8s-app=kube-proxy").Expect(0)
	b.Do(b.BreakService(b.Ctx(), b.NodeName(1)))
	b.Sh("kubectl delete pods -n $1 --all --grace-period=1", kubeadm.Operator).Expect(0)

	awaitRollback(b, good, "no such file")
	b.SetArguments("")
	awaitService(b)
}

// awaitService waits until kube-proxy carries a node's connections to the API's Service.
func awaitService(b bed) {
	b.Eventually("the API's Service", func() error {
		_, err := b.Exec(b.Ctx(), b.NodeName(1), "timeout", "5", "bash", "-c",
			"exec 3<>/dev/tcp/"+host.ServiceIP+"/443")
		return err
	})
}

// chartUpgradedInOutage replaces the image of both the operator and the agent.
func chartUpgradedInOutage(b bed) {
	own := testbed.Program(b.T, kubeadm.Program)
	other := filepath.Join(b.T.TempDir(), kubeadm.Program) // Any other file gets another image.
	testbed.Run(b.T, exec.Command("cp", own, other)).Expect(0)
	image := testbed.Must(b.OperatorImage(b.Ctx(), other))(b.T)

	good := b.Latest()
	crashOnlyScheduler(b)
	b.Do(b.ApplyChart(b.Ctx(), other))
	awaitRollback(b, good, "no such file")
	b.Eventually("the new agent", func() error {
		agents := b.Pods("app=agent")
		return testbed.Unless(len(agents) == 1 && agents[0].Spec.Containers[0].Image == image, "there are %v", agents)
	})

	b.SetArguments("")
	b.Do(b.InstallChart(b.Ctx(), own))
}
