package e2e

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// extenderStops is the latest change's fault, though its rehearsal and its rollout went well.
func extenderStops(b bed) {
	const address = "127.0.0.1:8889"
	var extenders []io.Closer
	for _, node := range b.Nodes() {
		extenders = append(extenders, startGuest(b, node, "lenient-extender", address))
	}

	good := b.Latest()
	before := userConfig(b)
	b.OneRevision(func() {
		b.SetConfig(header + "extenders: [{urlPrefix: 'http://" + address + "/scheduler', " +
			"filterVerb: filter, nodeCacheCapable: true}]\n")
	})

	for _, extender := range extenders {
		extender.Close()
	}
	b.AwaitDegraded("AttemptsFailing", address, "connection refused")
	awaitRollback(b, good, "binds no pod", "connection refused",
		"Correct "+configPlace(b))
	b.PodsRun()
	b.SetConfig(before)
}

func configPlace(b bed) string {
	return testbed.Must(b.Inspect().Settings(b.Ctx()))(b.T).Inputs.PlaceOf(bundle.ConfigSetting).String()
}

// bindingsDenied is no change's fault.
func bindingsDenied(b bed) {
	b.OneRevision(func() { editConfig(b) })
	operator := b.RunningOperator()

	b.Untouched(func() {
		lift := b.Deny("CREATE", "pods/binding", "true")
		b.AwaitDegraded("AttemptsFailing", "ValidatingAdmissionPolicy", "denied request")
		b.Do(b.Says(configv1.OperatorAvailable, configv1.ConditionFalse, "AttemptsFailing"))
		b.Sh("oc scheduler status").Expect(1, "AttemptsFailing", "denied request")
		testbed.Mentions(b.T, operatorMetrics(b), `kube_scheduler_operator_attempts_failing{pods="every"} 1`,
			`kube_scheduler_operator_degraded{reason="AttemptsFailing"} 1`)

		acquitted := regexp.MustCompile(fmt.Sprintf(`revision=%d earlier=\d+ changeIsCause=false`, b.Latest()))
		b.Eventually("the latest change to be cleared", func() error {
			log := b.Sh("oc logs -n $1 $2", operator.Namespace, operator.Name).Stdout
			return testbed.Unless(acquitted.MatchString(log), "the operator has not compared it")
		})

		lift()
		b.Converge()
	})
}

// onePodsOwnError must not let a tenant degrade the operator.
func onePodsOwnError(b bed) {
	pod := sandbox.WorkerPod("own-error", "")
	pod.Spec.NodeSelector = nil
	pod.Spec.Affinity = probe.SchedulerErrorPod(openshift.Layout(), "", "", nil).Spec.Affinity
	b.Create(pod)

	b.Eventually("a canary to clear the leader", func() error {
		log := b.Sh("oc logs -n $1 deployment/$1", operatorNS).Stdout
		return testbed.Unless(strings.Contains(log, `"Gave the leader a canary" bound=true`), "it has had none")
	})
	b.Eventually("a warning that names the pod", func() error {
		status := b.Sh("oc scheduler status -o json").Expect(0).Stdout
		return testbed.Unless(strings.Contains(status, "default/own-error"), "the status is %s", status)
	})
	b.Do(b.Kube.CoreV1().Pods(pod.Namespace).Delete(b.Ctx(), pod.Name, metav1.DeleteOptions{}))
}
