package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/inpod"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/whatif"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

const workloads = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: default}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: IMAGE}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: default}
spec:
  selector: {matchLabels: {app: agent}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: a, image: IMAGE}]}}
`

func testTwin(t *testing.T) {
	b := testbed.InstallOnStandIns(t, 3)
	startWorkloads(b)
	b.Sh("oc label node master-3 pool=special").Expect(0)

	b.Step("a harmful change touches no node", harmIsRefused)
	b.Step("the plugin answers as the operator does", sameAnswersOnOpenShift)
	b.Step("harm is accepted for one change", harmIsAccepted)
	b.Step("an extender that one node cannot reach", unreachableExtender)
	b.Step("the run stayed within its rights", wellBehaved)
}

func startWorkloads(b bed) {
	b.Do(b.Apply(b.Ctx(), strings.ReplaceAll(workloads, "IMAGE", sandbox.PauseImage)))
	b.Sh("oc rollout status --timeout=4m deployment/web daemonset/agent").Expect(0)
}

func harmful(b bed, name string) string { return testbed.HarmCase(b.T, name).Config }

func harmIsRefused(b bed) {
	b.Untouched(func() {
		pod := rehearsalOf(b, func() { b.SetConfig(harmful(b, "hard-spread-over-absent-zones")) })
		b.AwaitDegraded("HarmsWorkloads", "Deployment default/web", "Deployment "+operatorNS+"/"+operatorNS,
			"didn't match pod topology spread constraints", "is running on 3 of 3 nodes")
		expectTwinIsConfined(b, pod)
		testbed.Mentions(b.T, operatorMetrics(b), `configuration_blocked{reason="HarmsWorkloads"} 1`)

		b.Sh("oc scheduler apply -f -  <<< $1", harmful(b, "without-NodeResourcesFit")).
			Expect(1, "HarmsWorkloads", "NodeResourcesFit", "too large for the node", "but is not running")
		b.Sh("oc scheduler check --server-side -f - <<< $1", harmful(b, "every-pod-tied-to-one-pool")).
			Expect(1, "HarmsWorkloads", "DaemonSet default/agent", "--accept-harm")

		b.SetConfig("")
		b.Converge()
		b.AwaitTidy()
	})
}

// rehearsalOf returns the pod in which a change is rehearsed.
func rehearsalOf(b bed, change func()) *corev1.Pod {
	fromCache := metav1.ListOptions{ResourceVersion: "0"}
	events := testbed.Must(b.Kube.CoreV1().Pods(operandNS).Watch(b.Ctx(), fromCache))(b.T)
	defer events.Stop()
	defer time.AfterFunc(testbed.Timeout, events.Stop).Stop()
	change()

	isTwin := func(c corev1.Container) bool { return c.Name == inpod.TwinContainer }
	for event := range events.ResultChan() {
		pod, isPod := event.Object.(*corev1.Pod)
		if isPod && slices.ContainsFunc(pod.Spec.Containers, isTwin) {
			return pod
		}
	}
	b.T.Fatal("no pod with a twin has appeared")
	return nil
}

func expectTwinIsConfined(b bed, pod *corev1.Pod) {
	for _, c := range pod.Spec.Containers {
		isBounded := !c.Resources.Limits.Memory().IsZero() && c.Resources.Requests.Memory().IsZero()
		if strings.HasPrefix(c.Name, inpod.TwinContainer) && (!isBounded || !isConfined(c.SecurityContext)) {
			b.T.Errorf("%s runs with %v and %v", c.Name, c.Resources, c.SecurityContext)
		}
		hasOnlyTwinFiles := len(c.VolumeMounts) == 1 && c.VolumeMounts[0].MountPath == inpod.Dir
		if strings.HasPrefix(c.Name, inpod.TwinContainer+"-") && !hasOnlyTwinFiles {
			b.T.Errorf("the scheduler %s has %v", c.Name, c.VolumeMounts)
		}
	}
}

func previewOnCluster(b bed) {
	startWorkloads(b)
	defer b.Sh("oc delete deployment/web daemonset/agent")

	since := time.Now()
	b.Untouched(func() {
		const line = "oc scheduler preview -o json --preset HighNodeUtilization -f - <<< $1"
		var report preview.Report
		b.Do(json.Unmarshal([]byte(b.Sh(line, harmful(b, "hard-spread-over-absent-zones")).Expect(1).Stdout), &report))

		running := report.Runs[0]
		spread := report.Runs[1]
		packed := report.Runs[2]
		if running.Name != "running" || running.Unplaced != 0 || packed.Unplaced != 0 || packed.Harm.IsHarmful() {
			b.T.Errorf("the running configuration gives %+v, and the preset %+v", running, packed)
		}
		testbed.Mentions(b.T, spread.Harm.String(), "Deployment default/web")
		if spread.Placements[operandNS+"/"+openshift.MirrorPod("master-2")] != "master-2" {
			b.T.Errorf("a static pod has moved: %v", spread.Placements)
		}

		const absentPlugin = header + "profiles: [{plugins: {permit: {enabled: [{name: Coscheduling}]}}}]"
		b.Sh("oc scheduler preview -f - <<< $1", absentPlugin).Expect(1, `"Coscheduling" does not exist`)
		b.AwaitTidy()

		created := podsCreated(b, func() {
			asked := b.Sh("oc scheduler what-if lose --each node -o json")
			var each whatif.LoseEach
			b.Do(json.Unmarshal([]byte(asked.Stdout), &each))
			if len(each.Cases) != 3 || asked.Stderr != "" {
				b.T.Errorf("it answers %+v", asked)
			}
			b.Sh("oc scheduler preview --runs 2 --preset NoScoring HighNodeUtilization").Expect(0)
		})
		if created.Len() != 2 {
			b.T.Errorf("two commands have used the pods %v", sets.List(created))
		}
		b.AwaitTidy()
	})

	for _, request := range testbed.Must(observe.Requests(b.Sandbox, since))(b.T) {
		if request.Resource == "pods/binding" {
			b.T.Errorf("a real pod was bound: %+v", request)
		}
	}
}

// podsCreated names the pods that were created in the operand's namespace during some work.
func podsCreated(b bed, work func()) sets.Set[string] {
	pods := b.Kube.CoreV1().Pods(operandNS)
	before := testbed.Must(pods.List(b.Ctx(), metav1.ListOptions{}))(b.T)
	work()

	// The events are replayed up to the creation of a last pod.
	last := sandbox.WorkerPod("last", "none")
	last.Namespace = operandNS
	testbed.Must(pods.Create(b.Ctx(), last, metav1.CreateOptions{}))(b.T)
	b.Do(pods.Delete(b.Ctx(), last.Name, metav1.DeleteOptions{}))
	events := testbed.Must(pods.Watch(b.Ctx(), metav1.ListOptions{ResourceVersion: before.ResourceVersion}))(b.T)
	defer events.Stop()

	created := sets.New[string]()
	for event := range events.ResultChan() {
		pod := event.Object.(*corev1.Pod)
		if pod.Name == last.Name {
			break
		}
		if event.Type == watch.Added {
			created.Insert(pod.Name)
		}
	}
	return created
}

var acceptCommand = regexp.MustCompile(`(?m)^oc annotate .*`)

func harmIsAccepted(b bed) {
	tied := harmful(b, "every-pod-tied-to-one-pool")
	b.SetConfig(tied)
	command := acceptCommand.FindString(b.AwaitDegraded("HarmsWorkloads", "DaemonSet default/agent"))
	b.OneRevision(func() { b.Sh(command).Expect(0, "annotated") })
	b.Sh("oc scheduler status").Expect(0, "harm was accepted")

	// The same harm is no news, while another is not covered by the annotation.
	b.OneRevision(func() { b.PatchScheduler(`{"profile":"HighNodeUtilization"}`) })
	another := harmful(b, "without-TaintToleration")
	b.Sh("oc scheduler apply -f - <<< $1", another).Expect(1, "HarmsWorkloads", "TaintToleration")
	b.OneRevision(func() {
		b.Sh("oc scheduler apply --accept-harm -f - <<< $1", another).Expect(0, "Applied", "harm was accepted")
	})
}

func unreachableExtender(b bed) {
	startGuest(b, "master-1", "extender", "127.0.0.1:8888")
	startGuest(b, "master-3", "extender", "127.0.0.1:8888")
	b.Eventually("two of the nodes to have the extender", func() error {
		said := b.Sh("oc scheduler check --server-side -f $1", example(b, "extender.yaml")).
			Expect(0, "master-2 cannot reach the extender at 127.0.0.1:8888").Stdout
		return testbed.Unless(strings.Contains(said, "1 warning."), "check says:\n%s", said)
	})
	b.AwaitTidy()
}
