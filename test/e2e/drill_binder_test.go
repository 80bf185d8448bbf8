package e2e

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func switchBinder(b bed, on bool) {
	const settings = "oc apply --server-side --field-manager=binder-drill -f - <<< $1"
	b.OneRevision(func() {
		b.Sh(settings, testbed.Settings(fmt.Sprintf("{keepRoomAfterBindingError: %t}", on))).Expect(0)
	})
}

func awaitStatus(b bed, phrases ...string) {
	b.T.Helper()
	b.Eventually(fmt.Sprintf("a status with %q", phrases), func() error {
		status := strings.Join(strings.Fields(b.Sh("oc scheduler status").Stdout), " ")
		for _, phrase := range phrases {
			if !strings.Contains(status, phrase) {
				return fmt.Errorf("it is %s", status)
			}
		}
		return nil
	})
}

// binderKeepsRoom shows the wiring on real nodes. test/integration has the binder's behaviour.
func binderKeepsRoom(b bed) {
	switchBinder(b, true)
	awaitStatus(b, "NominatedNode yes", binderconfig.Limitations)
	b.Sh("oc scheduler history").Expect(0, "keepRoomAfterBindingError")

	contest := testbed.NewContest(b.Pool("a"))
	lift := b.DenyFirstPods()
	b.AwaitDenying(contest.Pool)
	b.Create(contest.First)
	b.AwaitDenials(contest.First, 1)
	b.Create(contest.Second)
	b.AwaitAnswer(contest.Second)
	lift()
	b.ExpectFirstWins(contest)

	retried := regexp.MustCompile(`kube_scheduler_operator_binder_retries_total\{node="[^"]+"\} [1-9]`)
	b.Eventually("the retries to be a metric", func() error {
		return testbed.Unless(retried.MatchString(operatorMetrics(b)), "there are none")
	})
	b.Sh("oc scheduler verify --test-cluster").Expect(0, "NominatedNode   Carried", "kept its room")

	switchBinder(b, false)
	awaitStatus(b, "NominatedNode no")
}

// bindersPortIsTaken has a stranger answer in the binder's place on every node.
func bindersPortIsTaken(b bed) {
	var strangers []func() error
	for _, node := range b.Nodes() {
		address := fmt.Sprint("127.0.0.1:", binderconfig.Port)
		strangers = append(strangers, startGuest(b, node, "extender", address).Close)
	}

	switchBinder(b, true)
	awaitStatus(b, "NominatedNode no", "address already in use")
	testbed.Mentions(b.T, operatorMetrics(b), `kube_scheduler_operator_binder_up{node="`+b.NodeName(1)+`"} 0`)
	b.PodsRun()

	for _, end := range strangers {
		b.Do(end())
	}
	awaitStatus(b, "NominatedNode yes")
	switchBinder(b, false)
}
