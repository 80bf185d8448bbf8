package e2e

import (
	"crypto/tls"
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/manifests"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func leastPrivilege(b bed) {
	for _, namespace := range []string{"default", "kube-system", openshift.UserNamespace, openshift.ManagedNamespace} {
		b.Sh("oc create secret generic foreign -n $1 --from-literal=a=b", namespace).Expect(0)
		for _, user := range []string{observe.OperatorUser, observe.InstallerUser, observe.SidecarUser} {
			b.Sh(`oc get --as=$1 --raw /api/v1/namespaces/$2/secrets/foreign`, user, namespace).Expect(1, "forbidden")
			b.Sh(`oc get --as=$1 --raw /api/v1/namespaces/$2/secrets`, user, namespace).Expect(1, "forbidden")
		}
	}

	b.Sh(`oc get --as=$1 secrets -n $2 --field-selector metadata.name=$3`,
		observe.SidecarUser, openshift.ManagedNamespace, openshift.ClientCertSecret).
		Expect(0, openshift.ClientCertSecret)
	b.Sh(`oc get --as=$1 secret -n $2 serving-cert`, observe.SidecarUser, operandNS).Expect(1, "forbidden")
	expectNoClusterAdmin(b)
}

func expectNoClusterAdmin(b bed) {
	b.Eventually("cluster-admin to be bound to none of ours", func() error {
		const list = `oc get clusterrolebindings -o 'jsonpath={.items[?(@.roleRef.name=="cluster-admin")].subjects}'`
		subjects := b.Sh(list).Expect(0, "system:masters").Stdout
		return testbed.Unless(!strings.Contains(subjects, "openshift-kube-scheduler"), "it is bound to %s", subjects)
	})
}

func confinement(b bed) {
	kinds := map[string]bool{}
	for _, pod := range append(b.Pods(""), *b.RunningOperator()) {
		kinds[pod.Labels["app"]] = true
		if pod.Annotations["target.workload.openshift.io/management"] == "" {
			b.T.Errorf("%s is not a management workload", pod.Name)
		}
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			if container.TerminationMessagePolicy != corev1.TerminationMessageFallbackToLogsOnError {
				b.T.Errorf("%s in %s would not say why it stopped", container.Name, pod.Name)
			}
			c := container.SecurityContext
			if !isConfined(c) {
				b.T.Errorf("%s in %s runs with %v", container.Name, pod.Name, c)
			}
		}
	}

	for _, kind := range []string{"installer", "pruner", "guard", openshift.StaticPod, operatorNS} {
		if !kinds[kind] {
			b.T.Errorf("there is no %s pod to judge", kind)
		}
	}

	const listModes = `find "$1" -type f \( -name tls.key -o -name token \) -printf '%m\n' | sort -u`
	for _, node := range b.Nodes() {
		modes := b.OnNode(node, listModes, openshift.ResourceDir)
		if modes != "600\n" {
			b.T.Errorf("the key files on %s have the modes %q", node, modes)
		}
	}
}

func isConfined(c *corev1.SecurityContext) bool {
	if c == nil || c.Capabilities == nil {
		return false
	}

	isReadOnly := c.ReadOnlyRootFilesystem != nil && *c.ReadOnlyRootFilesystem
	dropsAll := len(c.Capabilities.Add) == 0 && slices.Contains(c.Capabilities.Drop, corev1.Capability("ALL"))
	isUnprivileged := c.Privileged == nil && dropsAll
	return isUnprivileged && isReadOnly
}

func secretsStaySecret(b bed) {
	const script = `set -e; oc get -o yaml clusteroperators,kubeschedulers; ` +
		`for n in "$@"; do oc get -n $n -o yaml events,configmaps
		oc logs -n $n --selector app --all-containers --tail=-1 --ignore-errors; done`
	visible := b.Sh(script, operandNS, operatorNS).Expect(0, "Installed revision").Stdout

	keys := map[string]string{
		openshift.ClientCertSecret:    "tls.key",
		openshift.ServingCertSecret:   "tls.key",
		openshift.RecoveryTokenSecret: "token",
	}
	secrets := b.Kube.CoreV1().Secrets(operandNS)
	for name, key := range keys {
		secret := testbed.Must(secrets.Get(b.Ctx(), name, metav1.GetOptions{}))(b.T).Data[key]
		// From the middle, which lies within one line of a PEM key and is never the same in two secrets.
		for _, form := range []string{string(secret), base64.StdEncoding.EncodeToString(secret)} {
			if strings.Contains(visible, form[len(form)/2:][:20]) {
				b.T.Errorf("the secret %s is in a log, an event, a config map or a condition", name)
			}
		}
	}
}

func scrape(b bed, node, url string, config *tls.Config) string {
	b.T.Helper()
	anonymous, err := getFrom(b, node, url, config)
	isTurnedAway := anonymous.code == http.StatusForbidden || anonymous.code == http.StatusUnauthorized
	if err != nil || !isTurnedAway {
		b.T.Fatalf("an anonymous request for %s gives %v, %v", url, anonymous, err)
	}

	// OpenShift's monitoring operator grants this; the sandbox has none.
	b.Do(b.Apply(b.Ctx(), `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, `+
		`metadata: {name: prometheus},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:monitoring"},
  subjects: [{kind: ServiceAccount, name: prometheus-k8s, namespace: openshift-monitoring}]}`))
	pair := b.CA().Client("system:serviceaccount:openshift-monitoring:prometheus-k8s", sandbox.Year)
	config = config.Clone()
	config.Certificates = []tls.Certificate{testbed.Must(tls.X509KeyPair(pair.Cert, pair.Key))(b.T)}

	var series string
	b.Eventually("Prometheus to be let in", func() error {
		response, err := getFrom(b, node, url, config)
		series = response.body
		return testbed.Unless(err == nil && response.code == http.StatusOK, "%v %s", err, series)
	})
	return series
}

func operatorMetrics(b bed) string {
	b.T.Helper()
	pod := b.RunningOperator()
	config := schedulerTLS(b)
	config.ServerName = "metrics." + operatorNS + ".svc"
	config.InsecureSkipVerify = b.IsKubeadm() // As the chart's ServiceMonitor has it.
	return scrape(b, pod.Spec.NodeName, "https://"+pod.Status.PodIP+":8443/metrics", config)
}

func metrics(b bed) {
	series := operatorMetrics(b)
	testbed.Mentions(b.T, series,
		"\ncluster_master_schedulable 1\n",
		"\ncluster_legacy_scheduler_policy 0\n",
		"\ncluster_default_node_selector 0\n",
		`kube_scheduler_operator_fix_carried{fix="SchedulerError"} 1`,
		`kube_scheduler_operator_fix_carried{fix="NominatedNode"} 0`)

	alerts := testbed.Must(manifests.Files.ReadFile("0000_90_kube-scheduler-operator_02_alerts.yaml"))(b.T)
	used := regexp.MustCompile(`expr: .*\(([a-z]+_[a-z_]+)`).FindAllStringSubmatch(string(alerts), -1)
	// The one other series is `up`, which Prometheus derives from scraping the schedulers.
	if len(used) != strings.Count(string(alerts), "expr:")-1 {
		b.T.Fatalf("the alerts use more than %q", used)
	}
	for _, match := range used {
		testbed.Mentions(b.T, series, "\n"+match[1])
	}

	leader := b.Leader(b.Ctx())
	testbed.Mentions(b.T, scrape(b, leader, schedulerURL+"/metrics", schedulerTLS(b)), "scheduler_pending_pods")
	resources := scrape(b, leader, schedulerURL+"/metrics/resources", schedulerTLS(b))
	testbed.Mentions(b.T, resources, "kube_pod_resource_request")
}
