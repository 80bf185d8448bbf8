package integration

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

const (
	trials = 10
	// longHold is so many denials of one pod, which span 3 s or more.
	longHold = 6
)

func TestBinder(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"1.33.4", tools.KubernetesVersion} {
		t.Run(version, func(t *testing.T) {
			b := testbed.Start(t, 0, version)
			b.Sh("oc create priorityclass modest --value=10").Expect(0)
			b.Sh("oc create priorityclass urgent --value=1000").Expect(0)
			b.Sh("oc create priorityclass patient --value=1000 --preemption-policy=Never").Expect(0)

			b.Step("without it, the room is lost", func(b bed) {
				b.T.Cleanup(testbed.Must(b.RunScheduler(b.Ctx(), sandbox.HostScheduler{Version: version}))(b.T))
				roomIsLost(b)
			})
			b.Step("with it", func(b bed) {
				// The product's 30 s would make these tests depend on the machine's speed.
				supervisor := startWithBinder(b, version, testbed.Timeout)
				b.Step("the room is kept", roomIsKept)
				b.Step("no second victim is evicted", noSecondVictim)
				b.Step("it is killed", func(b bed) { signalled(b, supervisor, syscall.SIGKILL) })
				b.Step("it is stopped", func(b bed) { signalled(b, supervisor, syscall.SIGSTOP) })
				b.Step("the API server is away for 10 s", func(b bed) { apiServerIsAway(b, version) })
			})
			b.Step("a pod that is always denied gives its room up", func(b bed) {
				roomIsGivenUp(b, startWithBinder(b, version, 2*time.Second))
			})
		})
	}
}

// startWithBinder runs a scheduler and the operator's real binder, until the step ends.
func startWithBinder(b bed, version string, retryFor time.Duration) *binder.Supervisor {
	operator := testbed.Program(b.T, openshift.OperatorProgram)
	script := testbed.File(b.T, "binder", fmt.Sprintf("#!/bin/sh\nexec %q \"$@\" --retry-for=%s", operator, retryFor))
	b.Do(os.Chmod(script, 0o700))

	supervisor := &binder.Supervisor{Program: script}
	b.T.Cleanup(testbed.Must(b.RunScheduler(b.Ctx(), sandbox.HostScheduler{Version: version, Binder: supervisor}))(b.T))
	awaitBinder(b, supervisor, nil)
	return supervisor
}

func awaitBinder(b bed, supervisor *binder.Supervisor, other *os.Process) {
	b.Eventually("a new binder to be up", func() error {
		isNew := supervisor.Process() != other
		status := supervisor.Status()
		return testbed.Unless(isNew && status != nil && status.Up, "its status is %+v", status)
	})
}

func contests(b bed) (all []testbed.Contest) {
	for range trials {
		all = append(all, testbed.NewContest(b.Pool("a")))
	}
	return all
}

// contend returns when each first pod has been placed and denied, and each second pod has had its turn.
func contend(b bed, all ...testbed.Contest) {
	for _, c := range all {
		b.Create(c.First)
	}
	for _, c := range all {
		b.AwaitDenials(c.First, 1)
		b.Create(c.Second)
		b.AwaitAnswer(c.Second)
	}
}

// afterPreemption has two workers that are full. Only the first pod may evict.
func afterPreemption(b bed) (c testbed.Contest, victims func() int) {
	c = testbed.NewContest(b.Pool("a", "a"))
	c.First.Spec.PriorityClassName = "urgent"
	c.Second.Spec.PriorityClassName = "patient"
	// A scheduler may preempt again before it has seen its victim go. Between equals, it could choose the other.
	for _, class := range []string{"", "modest"} {
		victim := testbed.WholeWorkerPod("low-"+class+c.Pool, c.Pool)
		victim.Spec.PriorityClassName = class
		b.Place(victim)
	}
	return c, func() int {
		pods := b.Sh("oc get pods -o name -l $1=$2", sandbox.PoolLabel, c.Pool).Expect(0).Stdout
		return 2 - strings.Count(pods, "/low-")
	}
}

// roomIsLost is the control for the next two.
func roomIsLost(b bed) {
	preemption, victims := afterPreemption(b)
	all := append(contests(b), preemption)
	defer b.DenyFirstPods()()

	contend(b, all...)
	for _, c := range all {
		b.AwaitBinding(c.Second)
	}
	b.Eventually("a second victim", func() error { return testbed.Unless(victims() == 2, "there is none") })
}

func roomIsKept(b bed) {
	all := contests(b)
	lift := b.DenyFirstPods()
	contend(b, all...)
	for _, c := range all {
		b.AwaitDenials(c.First, longHold)
	}

	lift()
	for _, c := range all {
		b.ExpectFirstWins(c)
	}
}

func noSecondVictim(b bed) {
	var all []testbed.Contest
	var victims []func() int
	for range trials {
		c, evicted := afterPreemption(b)
		all = append(all, c)
		victims = append(victims, evicted)
	}
	lift := b.DenyFirstPods()
	contend(b, all...)

	nominated := make([]string, trials)
	for i, c := range all {
		b.AwaitDenials(c.First, longHold)
		nominated[i] = b.AwaitAnswer(c.First).Status.NominatedNodeName
	}

	lift()
	for i, c := range all {
		b.ExpectFirstWins(c)
		if node := b.AwaitBinding(c.First); node != nominated[i] || victims[i]() != 1 {
			b.T.Errorf("nominated for %q, it is bound to %s, with %d victims", nominated[i], node, victims[i]())
		}
	}
}

// apiServerIsAway uses a denial only to have a binding in flight when the outage begins.
func apiServerIsAway(b bed, version string) {
	c := testbed.NewContest(b.Pool("a"))
	lift := b.DenyFirstPods()
	start := time.Now()
	contend(b, c)

	b.Do(b.Stop(sandbox.APIServer))
	time.Sleep(10 * time.Second) //nolint:forbidigo // This is the fault itself.
	b.Do(b.StartAPIServer(b.Ctx(), version))

	lift()
	b.ExpectFirstWins(c)
	b.T.Logf("the pod held its room for %s", time.Since(start).Round(time.Second))
}

func signalled(b bed, supervisor *binder.Supervisor, signal syscall.Signal) {
	pool := b.Pool("a")
	before := supervisor.Status().Retries
	stream := testbed.Must(observe.StartStream(b.Ctx(), b.Sandbox, 100*time.Millisecond))(b.T)
	b.PlaceEach(3, pool, func(*corev1.Pod) {})

	struck := supervisor.Process()
	b.Do(struck.Signal(signal))
	b.PlaceEach(3, pool, func(*corev1.Pod) {})
	awaitBinder(b, supervisor, struck)

	// The scheduler repeats a binding whose answer died with the binder, and the API server refuses that.
	pods, err := stream.Finish(b.Ctx(), testbed.Timeout)
	if !errors.Is(err, observe.ErrBoundTwice) {
		b.Do(err)
	}
	b.T.Logf("%d pods were bound; the longest wait was %s", pods.Pods, pods.LongestWait.Round(100*time.Millisecond))
	if retries := supervisor.Status().Retries; before == 0 || retries < before {
		b.T.Errorf("its retries went from %d to %d", before, retries)
	}
}

func roomIsGivenUp(b bed, supervisor *binder.Supervisor) {
	c := testbed.NewContest(b.Pool("a"))
	defer b.DenyFirstPods()()
	contend(b, c)

	b.AwaitBinding(c.Second)
	b.Eventually("the give-up to be counted", func() error {
		counts := supervisor.Status().Counts
		return testbed.Unless(counts.GiveUps[binderconfig.TimedOut] == 1, "the counts are %v", counts)
	})
}

// tooOldForTheBinder shows why binderconfig.CheckVersion refuses what it does.
func tooOldForTheBinder(b bed) {
	for version, want := range map[string]string{"1.29.4": "connection refused", "1.30.3": ""} {
		dead := sandbox.HostScheduler{Version: version, Binder: &binder.Supervisor{Program: "false"}}
		pod := sandbox.WorkerPod("beside-a-dead-binder-"+version, "pool")
		stop := testbed.Must(b.RunScheduler(b.Ctx(), dead))(b.T)
		b.Create(pod)
		answer := b.AwaitAnswer(pod).Status.Conditions[0]
		stop()

		testbed.Mentions(b.T, answer.Message, want)
		if isBound := answer.Status == corev1.ConditionTrue; isBound != (want == "") {
			b.T.Errorf("%s answers %+v", version, answer)
		}
		b.Sh("oc delete pod $1", pod.Name).Expect(0)
	}
}
