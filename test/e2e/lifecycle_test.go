package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func TestOpenShift(t *testing.T) {
	t.Parallel()
	awaitTurn(t)
	b := testbed.Start(t, 3, tools.KubernetesVersion)
	b.Prepare("a Policy at first start creates nothing, and clearing it installs", policyAtInstall)
	b.Step("the image also takes a subcommand alone", func(b bed) {
		help := testbed.Must(b.RunOperatorImage(b.Ctx(), b.Nodes()[0], "operator", "--help"))(b.T)
		testbed.Mentions(b.T, help, "Run the operator")
	})
	b.Step("a log level gives one revision", logLevel)
	b.Step("hand edits on a node are repaired", handEdits)
	b.Step("a preview runs the cluster's own image", previewOnCluster)
	b.Step("an image that holds only kube-scheduler", customImage)
	perform(b, drills, onRealNodes)
	b.Step("a quiet cluster sees no writes", quiet)
	b.Step("no identity reads foreign secrets", leastPrivilege)
	b.Step("containers and key files are confined", confinement)
	b.Step("metrics need authentication, and serve the alerts", metrics)
	b.Step("the run stayed within its rights", wellBehaved)
	performOneLong(b, drills)
}

func testLifecycle(t *testing.T) {
	b := testbed.InstallOnStandIns(t, 3)
	b.Step("the profiles place pods differently", profiles)
	b.Step("a Policy on a running cluster", policyWhileRunning)
	b.Step("a Policy is migrated and packs", policyMigrated)
	b.Step("a TLS profile gives one revision", tlsProfile)
	b.Step("a forced redeployment gives one revision", func(b bed) {
		b.Watched(observe.Allowance{}, func() { b.OneRevision(b.Redeploy) })
	})
	b.Step("an operator restart gives no revision", func(b bed) {
		b.Untouched(func() {
			b.RestartOperator()
			clusterOperatorReturns(b)
		})
	})
	b.Step("drift is repaired", drift)
	b.Step("one pod's own error is a warning, and no more", onePodsOwnError)
	b.Step("Unmanaged stops all writes", unmanaged)
	b.Step("apply can wait until a change is proven", func(b bed) {
		file := testbed.File(b.T, "config.yaml", header+"parallelism: 8\n")
		b.Sh("oc scheduler apply --until-proven -o json -f $1", file).
			Expect(0, `"rolledOut": true`, `"onProbation": false`)
		b.Sh("oc get events -n $1 --field-selector reason=ProbationPassed", operatorNS).
			Expect(0, fmt.Sprint("Revision ", b.Latest(), " has run"))
	})
	b.Step("the run stayed within its rights", wellBehaved)
}

// oc get prints the same columns as on OpenShift.
func degradedRow(b bed) string {
	return b.Sh(`oc get clusteroperator kube-scheduler --no-headers; oc get clusteroperator kube-scheduler \
		-o 'jsonpath={range .status.conditions[*]}{.type}={.status} {.message}{"\n"}{end}'`).Expect(0).Stdout
}

// awaitPolicyRefusal returns the command that the message ends with.
func awaitPolicyRefusal(b bed, meanwhile string) string {
	b.AwaitDegraded("PolicyRemoved", meanwhile)
	shown := degradedRow(b)
	testbed.Mentions(b.T, shown,
		"Degraded=True", "Upgradeable=False", "spec.policy", "Kubernetes 1.23 removed", "oc scheduler migrate")
	command, _, _ := strings.Cut(shown[strings.LastIndex(shown, "oc patch"):], "\n")
	return command
}

func policyAtInstall(b bed) {
	release := b.Release(tools.KubernetesVersion)
	b.Do(b.Bootstrap(b.Ctx(), release))
	b.PatchScheduler(`{"policy":{"name":"old"}}`)
	b.Do(b.ApplyRelease(b.Ctx(), release))
	remedy := awaitPolicyRefusal(b, "bootstrap scheduler")

	b.Eventually("the other controllers to have run", func() error {
		hasRun := len(b.Status().NodeStatuses) == 3 &&
			b.Sh("oc get -n $1 configmap/serviceaccount-ca", operandNS).Exit == 0
		return testbed.Unless(hasRun, "no node status or CA yet")
	})

	created := b.Sh("oc get -n $1 -o name pods,configmaps", operandNS).Expect(0).Stdout
	hasPod := strings.Contains(created, "pod/")
	hasConfigMap := strings.Contains(created, "kube-scheduler-pod") || strings.Contains(created, "revision-status")
	hasObjects := hasPod || hasConfigMap
	if hasObjects || b.Latest() != 0 {
		b.T.Fatalf("despite the Policy, there are:\n%s", created)
	}

	b.Sh(remedy).Expect(0)
	b.Eventually("the refusal to end", func() error {
		return b.Says(configv1.OperatorDegraded, configv1.ConditionFalse, "AsExpected")
	})
	b.Do(b.FinishInstall(b.Ctx()))
	b.Converge()
	if len(b.Schedulers()) != 3 || b.Latest() != 1 {
		b.T.Fatalf("the install ended with %d schedulers at revision %d", len(b.Schedulers()), b.Latest())
	}
	b.PodsRun()
	b.Eventually("three guards", func() error {
		return testbed.Unless(len(b.Pods("app=guard")) == 3, "there are fewer")
	})
	b.Sh("oc wait -n $1 pods -l app=guard --for=condition=Ready --timeout=4m", operandNS).Expect(0)
	b.Sh("oc get kubescheduler cluster -o yaml").Expect(0, conditions.All()...)
}

var oneCPU = requesting(corev1.ResourceCPU, "1")

func profiles(b bed) {
	b.OneRevision(func() { b.PatchScheduler(`{"profile":"HighNodeUtilization"}`) })
	expectNodesUsed(b, 1, oneCPU)

	// Only scoring heeds a preference.
	pool := b.Pool("a", "b", "c", "d")
	preferZoneA := func(pod *corev1.Pod) {
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{
				Weight: 100,
				Preference: corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
					{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{"a"}},
				}},
			}},
		}}
	}

	b.OneRevision(func() { b.PatchScheduler(`{"profile":"NoScoring"}`) })
	placed := b.PlaceEach(16, pool, preferZoneA)
	if placed[pool+"-0"] == 16 {
		b.T.Errorf("NoScoring heeds a preference: %v", placed)
	}

	b.OneRevision(func() { b.PatchScheduler(`{"profile":"LowNodeUtilization"}`) })
	expectNodesUsed(b, 3, oneCPU)
	placed = b.PlaceEach(6, pool, preferZoneA)
	if placed[pool+"-0"] != 6 {
		b.T.Errorf("LowNodeUtilization ignores a preference: %v", placed)
	}
}

func policyWhileRunning(b bed) {
	b.Untouched(func() {
		b.PatchScheduler(`{"policy":{"name":"old"},"profile":"HighNodeUtilization"}`)
		remedy := awaitPolicyRefusal(b, "is running on 3 of 3 nodes")
		b.PodsRun()
		rotateClientCert(b)
		b.PatchScheduler(`{"profile":"LowNodeUtilization"}`)
		b.Sh(remedy).Expect(0)
		b.Converge()
		b.Do(b.Says(configv1.OperatorUpgradeable, configv1.ConditionTrue, "AsExpected"))
	})
}

func policyMigrated(b bed) {
	policy := testbed.Root("test/testdata/policies/packing.json")
	b.Sh("oc create configmap old -n openshift-config --from-file=policy.cfg=$1", policy).Expect(0)
	b.PatchScheduler(`{"policy":{"name":"old"}}`)
	b.AwaitDegraded("PolicyRemoved")
	b.Eventually("the Policy's mirror", func() error {
		mirror := b.Sh("oc get -n $1 configmap/policy-configmap -o yaml", operandNS)
		return testbed.Unless(strings.Contains(mirror.Stdout, "MostRequestedPriority"), "%s", mirror.Stderr)
	})

	b.Sh("oc scheduler status").Expect(1, "PolicyRemoved", "oc patch")
	b.OneRevision(func() {
		b.Sh("oc scheduler migrate --from-cluster | oc scheduler apply --clear-policy -f -").
			Expect(0, "NodePreferAvoidPodsPriority", "Applied")
	})
	expectNodesUsed(b, 1, oneCPU)
}

func logLevel(b bed) {
	b.OneRevision(func() { b.PatchOperator(`{"logLevel":"Debug","operatorLogLevel":"TraceAll"}`) })
	b.Sh("oc logs -n $1 openshift-kube-scheduler-master-1 | grep -F 'FLAG: --v='", operandNS).Expect(0, `--v="4"`)
	rotateClientCert(b)
	secretsStaySecret(b)
	b.PatchOperator(`{"operatorLogLevel":"Normal"}`)
}

// schedulerTLS verifies the certificate that service-ca gave the schedulers.
func schedulerTLS(b bed) *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(b.CA().Cert)
	return &tls.Config{RootCAs: roots, ServerName: "scheduler." + operandNS + ".svc"}
}

const schedulerURL = "https://127.0.0.1:10259"

func tlsProfile(b bed) {
	handshake := func(node string, newest uint16) error {
		config := schedulerTLS(b)
		config.MaxVersion = newest
		_, err := getFrom(b, node, schedulerURL+"/healthz", config)
		return err
	}

	b.Do(handshake("master-1", tls.VersionTLS12))
	b.OneRevision(func() {
		b.Sh(`oc patch apiserver cluster --type=merge ` +
			`-p '{"spec":{"tlsSecurityProfile":{"type":"Modern","modern":{}}}}'`).Expect(0)
	})
	for _, node := range b.Nodes() {
		b.Do(handshake(node, tls.VersionTLS13))
		err := handshake(node, tls.VersionTLS12)
		if err == nil || !strings.Contains(err.Error(), "protocol version") {
			b.T.Errorf("TLS 1.2 on %s gives: %v", node, err)
		}
	}
}

// clusterOperatorReturns also proves that the operator's controllers have run since the call.
func clusterOperatorReturns(b bed) {
	before := testbed.Must(b.ClusterOperator())(b.T)
	b.Do(b.Config.ClusterOperators().Delete(b.Ctx(), openshift.Operand, metav1.DeleteOptions{}))
	b.Converge()
	after := testbed.Must(b.ClusterOperator())(b.T)
	hasVersions := len(after.Status.Versions) == 3 && after.Status.Versions[1] == before.Status.Versions[1]
	if !hasVersions || len(after.Status.RelatedObjects) == 0 {
		b.T.Errorf("the ClusterOperator came back as %+v", after.Status)
	}
}

func drift(b bed) {
	const objects = "service/scheduler networkpolicy/default-deny-all networkpolicy/installer-pruner " +
		"role/kube-scheduler-installer rolebinding/kube-scheduler-recovery serviceaccount/rehearsal " +
		"priorityclass/openshift-kube-scheduler-canary configmap/config configmap/kube-scheduler-pod " +
		"configmap/scheduler-kubeconfig configmap/serviceaccount-ca secret/kube-scheduler-client-cert-key " +
		"poddisruptionbudget/openshift-kube-scheduler-guard-pdb"
	content := func() string {
		return b.Sh(`oc get -n $1 $2 namespace/$1 `+
			`-o 'jsonpath={range .items[*]}{.metadata.name} {.metadata.labels} {.data} {.rules} {.subjects} \
			{.spec.ports} {.spec.policyTypes} {.value}{"\n"}{end}' 2>&1`, operandNS, objects).Stdout
	}

	before := content()
	restored := func() error {
		now := content()
		return errors.Join(testbed.Unless(now == before, "the objects differ:\n%s", now), b.Converged())
	}

	b.Untouched(func() {
		b.Sh("oc delete --wait=false -n $1 $2", operandNS, objects).Expect(0)
		b.Eventually("deleted objects to return", restored)

		b.Sh(`set -e
			oc patch -n $1 service/scheduler --type=json \
				-p '[{"op":"replace","path":"/spec/ports/0/targetPort","value":1}]'
			oc patch -n $1 networkpolicy/default-deny-all --type=merge -p '{"spec":{"policyTypes":["Ingress"]}}'
			oc patch -n $1 role/kube-scheduler-installer --type=merge -p '{"rules":[]}'
			oc patch -n $1 configmap/config --type=merge -p '{"data":{"config.yaml":"broken"}}'
			oc patch -n $1 configmap/kube-scheduler-pod --type=merge -p '{"data":{"extra":"key"}}'
			oc label namespace $1 openshift.io/run-level-
			oc delete -n $1 configmap/operator-state`, operandNS).Expect(0)
		b.Eventually("edited objects to be repaired", restored)
	})
}
