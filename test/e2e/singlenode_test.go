package e2e

import (
	"fmt"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func TestSingleNode(t *testing.T) {
	t.Parallel()
	b := testbed.Install(t, 1)
	// The only scheduler is down while its revision fails.
	allowed := observe.Allowance{Reasons: []string{"RolledBack", "NoSchedulerReady"}}
	b.Step("the bootstrap scheduler is replaced in place", func(b bed) {
		b.Converge()
		b.PodsRun()
		if pods := b.Sh("oc get pods,poddisruptionbudgets -A -o name | grep -e bootstrap -e guard").Stdout; pods != "" {
			b.T.Errorf("there are still:\n%s", pods)
		}
	})
	b.Step("a change does not flip Available", func(b bed) {
		b.Watched(observe.Allowance{}, func() { b.OneRevision(b.Redeploy) })
	})
	b.Step("a crashing revision is rolled back, though the operator is killed halfway", func(b bed) {
		good, operator := b.Latest(), b.RunningOperator()
		b.Watched(allowed, func() {
			b.SetArguments(crashesOnNodeOnly)
			awaitSchedulerAt(b, good+1)
			b.Signal(operator, "", "KILL")
			awaitRollback(b, good, "no such file")
		})
	})
	b.Step("a scheduler that never gets ready makes the operator unavailable, and is rolled back", func(b bed) {
		good := b.Latest()
		b.Sh("oc annotate kubescheduler cluster kubescheduler.operator.openshift.io/skip-rehearsal=true").Expect(0)
		b.Watched(allowed, func() {
			b.SetArguments(`{"authorization-always-allow-paths":"/nothing"}`)
			b.Sh("oc delete clusterrolebinding system:public-info-viewer").Expect(0)
			awaitSchedulerAt(b, good+1)
			b.T.Log("unavailable after", b.Eventually("Available=False", func() error {
				return b.Says(configv1.OperatorAvailable, configv1.ConditionFalse, "NoSchedulerReady")
			}))
			awaitRollback(b, good, "not ready within")
		})
		b.Sh("oc annotate kubescheduler cluster kubescheduler.operator.openshift.io/skip-rehearsal-").Expect(0)
		b.SetArguments("")
		b.Converge()
	})
}

// awaitSchedulerAt waits until some node has a revision's pod.
func awaitSchedulerAt(b bed, revision int32) {
	b.T.Helper()
	b.Eventually(fmt.Sprint("revision ", revision, " to reach a node"), func() error {
		return testbed.Unless(len(b.Pods(fmt.Sprint("scheduler=true,revision=", revision))) > 0, "it has not")
	})
}
