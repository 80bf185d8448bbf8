package integration

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// workload is a Deployment or DaemonSet. fields go into its spec, and podFields into its pods'.
func workload(kind, name, fields, podFields, requests string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: default},
  spec: {%s selector: {matchLabels: {app: %[2]s}}, template: {metadata: {labels: {app: %[2]s}}, spec: {%[4]s
    tolerations: [{operator: Exists}], terminationGracePeriodSeconds: 0,
    containers: [{name: a, image: a, command: [hidden-command], env: [{name: A, value: hidden-value}],
      resources: {requests: {%s}}}]}}}}`, kind, name, fields, podFields, requests)
}

// settle runs a plain scheduler until the namespace default has so many pods with a node, and so many without.
func settle(b bed, profiles []settingsv1.Profile, bound, pending int) {
	config := settingsv1.Configuration{APIVersion: schedconfig.APIVersion, Kind: schedconfig.Kind, Profiles: profiles}
	b.Do(b.StartScheduler(b.Ctx(), config))
	b.Eventually("the pods to settle", func() error { return expectPods(b, bound, pending) })
	b.Do(b.Stop(sandbox.PlainScheduler))
}

func expectPods(b bed, bound, pending int) error {
	nodes := b.Sh(`oc get pods -o 'jsonpath={range .items[*]}[{.spec.nodeName}]{end}'`).Stdout
	isAsExpected := strings.Count(nodes, "[node-") == bound && strings.Count(nodes, "[]") == pending
	return testbed.Unless(isAsExpected, "the pods are on %s", nodes)
}

// after returns the gates of a cluster that already runs a configuration.
func (g gates) after(config string) gates {
	g.running, _ = bundle.Render(g.inputs(testbed.Case{Config: config}))
	return g
}

func TestHarm(t *testing.T) {
	t.Parallel()
	b := testbed.Start(t, 0, tools.KubernetesVersion)
	allowRehearsals(b)
	for _, name := range []string{"node-1", "node-2", "node-3"} {
		node := sandbox.Worker(name, "harm")
		if name == "node-3" {
			node.Labels["pool"] = "special"
		}
		testbed.Must(b.Kube.CoreV1().Nodes().Create(b.Ctx(), node, metav1.CreateOptions{}))(t)
	}
	const apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},"
	b.Do(b.Apply(b.Ctx(), workload("Deployment", "web", "replicas: 3,", apart, "cpu: 1")))
	b.Do(b.Apply(b.Ctx(), workload("DaemonSet", "agent", "", "", "")))
	settle(b, nil, 6, 0)

	b.Step("every case", func(b bed) {
		g := newGates(b, tools.KubernetesVersion)
		for _, c := range testbed.HarmCases(b.T) {
			g.expect(c)
		}
	})
	b.Step("harm that the running configuration does too", harmAlreadyDone)
	b.Step("workloads with no pod", idleWorkloads)
	b.Step("an extender that is down", extenderInUse)
	b.Step("a profile that is in use", removedProfile)
	b.Step("a full cluster", fullCluster)
	b.Step("a reader's snapshot and preview", readOnlyPreview)
}

func harmAlreadyDone(b bed) {
	const packed = "percentageOfNodesToScore: 100\n"
	for _, name := range []string{"every-pod-tied-to-one-pool", "without-VolumeBinding", "without-SchedulingGates"} {
		config := testbed.HarmCase(b.T, name).Config
		g := newGates(b, tools.KubernetesVersion).after(config)
		g.expect(testbed.Case{Name: name, Config: config + packed, Expect: "warn"})
	}
}

const withSecondProfile = header + "profiles: [{schedulerName: default-scheduler}, {schedulerName: second}]"

func idleWorkloads(b bed) {
	g := newGates(b, tools.KubernetesVersion).after(withSecondProfile)
	awaitRevisions := func(count int) {
		b.Eventually("the Deployment's revisions", func() error {
			names := b.Sh("oc get replicasets -l app=report -o name").Stdout
			return testbed.Unless(strings.Count(names, "\n") == count, "there are %s", names)
		})
	}

	b.Do(b.Apply(b.Ctx(), workload("Deployment", "report", "replicas: 0,", "schedulerName: second,", "")))
	awaitRevisions(1)
	g.expect(testbed.Case{Name: "scaled to zero", Expect: "refuse", Mentions: "Deployment default/report"})

	b.Sh("oc patch deployment report -p 'spec: {template: {spec: {schedulerName: default-scheduler}}}'").Expect(0)
	awaitRevisions(2)
	g.expect(testbed.Case{Name: "only an old revision", Expect: "accept"})

	b.Do(b.Apply(b.Ctx(), `{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, namespace: default},
  spec: {schedule: "@yearly", suspend: true, jobTemplate: {spec: {template: {spec: {
    schedulerName: second, restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}`))
	g.expect(testbed.Case{Name: "a CronJob", Expect: "refuse", Mentions: "CronJob default/nightly"})
	b.Sh("oc delete cronjob/nightly deployment/report --cascade=foreground").Expect(0)
}

func extenderInUse(b bed) {
	render := workload("Deployment", "render", "", "", "nvidia.com/gpu: 1")
	b.Do(b.Apply(b.Ctx(), strings.Replace(render, "requests:", "limits:", 1)))
	settle(b, nil, 7, 0)

	const down = header + `extenders: [{urlPrefix: "http://127.0.0.1:1", filterVerb: f, nodeCacheCapable: true,
  managedResources: [{name: nvidia.com/gpu}], ignorable: %t}]`
	g := newGates(b, tools.KubernetesVersion)
	g.expect(testbed.Case{
		Name: "required", Config: fmt.Sprintf(down, false), Expect: "refuse", Mentions: "Deployment default/render",
	})
	g.expect(testbed.Case{Name: "ignorable", Config: fmt.Sprintf(down, true), Expect: "warn", Mentions: "cannot reach"})
	b.Sh("oc delete deployment render --cascade=foreground").Expect(0)
}

func removedProfile(b bed) {
	b.Do(b.Apply(b.Ctx(), workload("Deployment", "batch", "", "schedulerName: second,", "")))
	settle(b, []settingsv1.Profile{{SchedulerName: "second"}}, 7, 0)

	g := newGates(b, tools.KubernetesVersion)
	g.after(withSecondProfile).expect(testbed.Case{
		Name: "removed", Expect: "refuse", Mentions: "default/batch it says: no profile is named second",
	})
	g.expect(testbed.Case{Name: "never served", Config: header + "percentageOfNodesToScore: 100", Expect: "accept"})
}

func fullCluster(b bed) {
	b.Do(b.Apply(b.Ctx(), workload("Deployment", "filler", "replicas: 25,", "", "cpu: 1")))
	settle(b, nil, 7+21, 4)

	g := newGates(b, tools.KubernetesVersion)
	g.expect(testbed.Case{Name: "packing", Config: testbed.Examples(b.T)["gpu-packing.yaml"], Expect: "accept"})
	g.expect(testbed.HarmCase(b.T, "hard-spread-over-hosts"))
	stranding := testbed.HarmCase(b.T, "hard-spread-over-absent-zones")
	stranding.Mentions = "Deployment default/filler"
	g.expect(stranding)
}

func readOnlyPreview(b bed) {
	b.Sh("oc create clusterrole reader --verb=list --resource=nodes,pods && " +
		"oc create clusterrolebinding reader --clusterrole=reader --user=reader").Expect(0)
	b.Eventually("the role", func() error {
		return testbed.Unless(b.Sh("oc auth can-i --as=reader list pods -A").Exit == 0, "it is not in force")
	})

	taken := b.Sh("oc scheduler snapshot").Expect(0, `"kind":"List"`, `"kind":"ReplicaSet"`, `"nodeName":"node-1"`)
	if strings.Contains(taken.Stdout, "hidden-") {
		b.T.Errorf("the snapshot holds a command or the environment:\n%s", taken.Stdout)
	}

	binary := schedulerBinary(b.T, tools.KubernetesVersion)
	harmful := testbed.File(b.T, "harmful.yaml", testbed.HarmCase(b.T, "hard-spread-over-absent-zones").Config)
	const preview = "oc scheduler preview -f $1 --scheduler-binary $2"
	for source, line := range map[string]string{
		"live":     preview + " --as=reader",
		"ours":     "oc scheduler snapshot | KUBECONFIG=absent " + preview + " --snapshot -",
		"oc, JSON": "oc get nodes,pods -A -o json | KUBECONFIG=absent " + preview + " --snapshot -",
		"oc, YAML": "oc get nodes,pods -A -o yaml | KUBECONFIG=absent " + preview + " --snapshot -",
	} {
		b.Step(source, func(b bed) {
			b.Sh(line, harmful, binary).Expect(1, "Placed 28 of 32 pods afresh", "harms workloads",
				"Deployment default/web", "The pods of the scheduler second stay", "the baseline is the defaults")
		})
	}
	b.Sh("oc scheduler preview -f $1", harmful).Expect(2, "needs no operator with --scheduler-version auto")
	if err := expectPods(b, 28, 4); err != nil {
		b.T.Errorf("a twin has changed the cluster: %v", err)
	}
}
