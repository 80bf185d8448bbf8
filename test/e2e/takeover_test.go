package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

const listOwnObjects = `oc get -A -o name clusterroles,clusterrolebindings,roles,rolebindings,priorityclasses &&
	oc get -n $1 -o name configmaps,serviceaccounts`

// ownObjects are parts of names that must be in that list before the hand-back, and not after it.
var ownObjects = []string{
	"clusterrole.rbac.authorization.k8s.io/kube-scheduler-",
	"clusterrolebinding.rbac.authorization.k8s.io/kube-scheduler-",
	"\nrole.rbac.authorization.k8s.io/kube-scheduler-",
	"\nrolebinding.rbac.authorization.k8s.io/kube-scheduler-",
	"/openshift-kube-scheduler-canary",
	"configmap/kube-scheduler-operator-summary",
	"configmap/operator-state",
	"configmap/node-reports",
	"serviceaccount/rehearsal",
}

func testTakeover(t *testing.T) {
	b := testbed.StartWithStandIns(t, 3, tools.KubernetesVersion)
	release := b.Release(tools.KubernetesVersion)
	b.Prepare("a cluster is set up as the stock operator leaves it", func(b bed) {
		leftByStockOperator(b, release)
		expectProbeReason(b, "Unschedulable")
	})
	b.Step("it is taken over and upgraded", func(b bed) {
		b.Watched(observe.Allowance{}, func() {
			b.OneRevision(func() { b.Do(b.ApplyRelease(b.Ctx(), release)) })
			awaitRelease(b, release.Version)
		})
		if b.Latest() != 8 {
			b.T.Errorf("after the stock operator's revision 7 comes %d", b.Latest())
		}
		expectProbeReason(b, "SchedulerError")

		// The stock Bundle is the one to go back to until ours is proven, and its sidecars need their binding.
		b.Within(2*testbed.Timeout, "the probation to end", func() error {
			binding := b.Sh("oc get clusterrolebinding system:openshift:operator:kube-scheduler-recovery")
			state := testbed.Must(b.Inspect().State(b.Ctx()))(b.T)
			if binding.Exit != 0 && state.MayRollBack() {
				b.T.Fatalf("the binding is gone during the probation: %s", binding.Stderr)
			}
			return testbed.Unless(!state.MayRollBack(), "it has not")
		})

		expectNoClusterAdmin(b)
		b.Eventually("the stock operator's other grants to go", func() error {
			left := b.Sh("oc get -A -o name clusterrolebindings,rolebindings").Expect(0, "cluster-admin").Stdout
			return testbed.Unless(!strings.Contains(left, "/system:openshift:"), "there are:\n%s", left)
		})
		expectNoConditions(b, "RetiredControllerDegraded")
		b.AwaitCondition(conditions.TargetConfigDegraded, operatorv1.ConditionFalse)
		b.PodsRun()
	})
	b.Step("it is handed back", func(b bed) {
		b.Untouched(func() {
			b.Sh(openshift.OperatorProgram+" hand-back").Expect(1, "still running")
			b.ScaleOperator(0)
			b.Sh("oc get kubescheduler cluster -o yaml").Expect(0, conditions.OwnConditions...)
			ours := b.Sh(listOwnObjects, operandNS).Expect(0).Stdout
			testbed.Mentions(b.T, ours, ownObjects...)

			b.Sh(openshift.OperatorProgram+" hand-back").Expect(0, "operator-state")
			b.Sh(openshift.OperatorProgram + " hand-back").Expect(0)
			expectNoConditions(b, conditions.OwnConditions...)

			left := b.Sh(listOwnObjects, operandNS).
				Expect(0, "clusterrole.rbac.authorization.k8s.io/cluster-admin").Stdout
			for _, name := range ownObjects {
				if strings.Contains(left, name) {
					b.T.Errorf("%s is still there", name)
				}
			}
			b.PodsRun()
		})
	})
}

func expectNoConditions(b bed, names ...string) {
	b.T.Helper()
	b.Eventually("conditions to go", func() error {
		for _, condition := range b.Status().Conditions {
			if slices.Contains(names, condition.Type) {
				return fmt.Errorf("%s is still there", condition.Type)
			}
		}
		return nil
	})
}

func expectProbeReason(b bed, reason string) {
	b.T.Helper()
	pod := sandbox.WorkerPod("probe-"+strings.ToLower(reason), "")
	pod.Spec.NodeSelector = nil
	pod.Spec.Affinity = probe.SchedulerErrorPod(openshift.Layout(), "", "", nil).Spec.Affinity
	b.Create(pod)

	answer := probe.AnswerTo(b.AwaitPod(pod, "failed by scoring", func(p *corev1.Pod) bool {
		return strings.Contains(probe.AnswerTo(p).Message, `running PreScore plugin "NodeAffinity"`)
	}))
	if answer.Reason != reason {
		b.T.Errorf("the probe pod reads %s, not %s", answer.Reason, reason)
	}
	b.Do(b.Kube.CoreV1().Pods(pod.Namespace).Delete(b.Ctx(), pod.Name, metav1.DeleteOptions{}))
}

// leftByStockOperator builds revision 7 with kube-scheduler 1.24.3, in the cluster and on the nodes.
func leftByStockOperator(b bed, r sandbox.Release) {
	image := testbed.Must(b.SchedulerImage(b.Ctx(), withoutFix))(b.T)
	fill := strings.NewReplacer("SCHEDULER_IMAGE", image, "OPERATOR_IMAGE", r.OperatorImage)
	read := func(name string) string {
		return fill.Replace(string(testbed.Must(os.ReadFile("testdata/stock/" + name))(b.T)))
	}
	b.Do(b.Apply(b.Ctx(), read("objects.yaml")+"---"+sandbox.StockOperatorBinding))

	// The stock operator appends the ingress CA.
	authorities := string(b.InternalCA().Cert) + string(sandbox.NewCA("ingress").Cert)
	b.Sh("oc create configmap serviceaccount-ca -n $1 --from-literal=ca-bundle.crt=\"$2\"", operandNS, authorities).
		Expect(0)
	client := b.CA().Client(sandbox.SchedulerUser, sandbox.Year)
	b.Do(b.SetKeyPair(b.Ctx(), operandNS, openshift.ClientCertSecret, client))
	b.Do(b.SetKeyPair(b.Ctx(), operandNS, openshift.ServingCertSecret, b.CA().Server("scheduler."+operandNS+".svc")))
	b.Sh("oc wait -n $1 secret/$2 '--for=jsonpath={.data.token}' --timeout=4m",
		operandNS, openshift.RecoveryTokenSecret).Expect(0)

	configMaps := []string{
		bundle.PodConfigMap,
		bundle.ConfigConfigMap,
		openshift.CAConfigMap,
		bundle.KubeconfigConfigMap,
		bundle.SyncerKubeconfigConfigMap,
	}
	core := b.Kube.CoreV1()
	for _, name := range configMaps {
		source := testbed.Must(core.ConfigMaps(operandNS).Get(b.Ctx(), name, metav1.GetOptions{}))(b.T)
		revisioned := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name + "-7"}, Data: source.Data}
		testbed.Must(core.ConfigMaps(operandNS).Create(b.Ctx(), revisioned, metav1.CreateOptions{}))(b.T)
	}

	secrets := []string{openshift.ServingCertSecret, openshift.RecoveryTokenSecret}
	for _, name := range secrets {
		source := testbed.Must(core.Secrets(operandNS).Get(b.Ctx(), name, metav1.GetOptions{}))(b.T)
		revisioned := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name + "-7"}, Data: source.Data}
		testbed.Must(core.Secrets(operandNS).Create(b.Ctx(), revisioned, metav1.CreateOptions{}))(b.T)
	}

	for document := range strings.SplitSeq(read("status.yaml"), "---\n") {
		manager, _, _ := strings.Cut(strings.TrimPrefix(document, "# "), "\n")
		file := testbed.File(b.T, "status.yaml", document)
		b.Sh(`oc apply --server-side --subresource=status --field-manager="$1" -f "$2"`, manager, file).Expect(0)
	}

	testbed.Run(b.T, exec.Command("cp", r.OperatorBinary, b.Dir.Path("images", "installer"))).Expect(0)
	kubeconfig := testbed.Must(os.ReadFile(b.Dir.Path("pki", "controller-manager.kubeconfig")))(b.T)
	for _, node := range b.Nodes() {
		b.Do(b.WriteFile(b.Ctx(), node, "/tmp/kubeconfig", kubeconfig))
		b.OnNode(node, `NODE_NAME=$1 /opt/images/installer installer --kubeconfig=/tmp/kubeconfig \
			--revision=7 --namespace=$2 --pod=kube-scheduler-pod \
			--configmaps=$3 --secrets=$4 --resource-dir=$5 --pod-manifest-dir=/etc/kubernetes/manifests \
			--cert-dir=$5/kube-scheduler-certs --cert-secrets=kube-scheduler-client-cert-key`,
			node, operandNS, strings.Join(configMaps, ","), strings.Join(secrets, ","), openshift.ResourceDir)
	}
	b.Eventually("the stock schedulers", func() error {
		const countReady = "oc wait -n $1 pods -l scheduler=true --for=condition=Ready --timeout=0 2>/dev/null | wc -l"
		ready := b.Sh(countReady, operandNS).Stdout
		return testbed.Unless(ready == "3\n", "%s are ready", ready)
	})
}
