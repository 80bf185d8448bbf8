package binder

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/fake"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

var errDenied = errors.New("denied by a webhook")

// cluster has the nodes a and b. Its clock is synctest's.
type cluster struct {
	*testing.T
	*fake.Clientset
	binder *Binder
	// answer is the API server's to a binding. It denies every one unless a test says otherwise.
	answer func(*corev1.Binding) error
}

func inCluster(t *testing.T, limits settingsv1.ClientConnection, test func(*cluster)) {
	synctest.Test(t, func(t *testing.T) {
		a := &corev1.Node{}
		b := &corev1.Node{}
		a.Name = "a"
		b.Name = "b"
		c := &cluster{T: t, Clientset: fake.NewClientset(a, b)}
		c.answer = func(*corev1.Binding) error { return errDenied }
		c.PrependReactor("create", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
			return true, nil, c.answer(action.(clienttesting.CreateAction).GetObject().(*corev1.Binding))
		})
		c.binder = New(c.CoreV1(), limits, binderconfig.RetryFor)
		test(c)
	})
}

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cluster) addPod(name string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name, UID: types.UID("uid-" + name)}}
	c.must(c.Tracker().Add(pod))
	return pod
}

func (c *cluster) update(pod *corev1.Pod, change func(*corev1.Pod)) error {
	changed := pod.DeepCopy()
	change(changed)
	return c.Tracker().Update(corev1.SchemeGroupVersion.WithResource("pods"), changed, pod.Namespace)
}

func (c *cluster) setNode(name string, spec corev1.NodeSpec) error {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec}
	_, err := c.CoreV1().Nodes().Update(c.Context(), node, metav1.UpdateOptions{})
	return err
}

func (c *cluster) bind(pod *corev1.Pod, node string) (time.Duration, error) {
	start := time.Now()
	binding := &corev1.Binding{ObjectMeta: pod.ObjectMeta, Target: corev1.ObjectReference{Name: node}}
	err := c.binder.Bind(c.Context(), binding)
	return time.Since(start), err
}

func (c *cluster) expectGiveUp(pod *corev1.Pod, node string, reason binderconfig.Reason, within time.Duration) {
	c.Helper()
	before := c.binder.Counts().GiveUps[reason]
	took, err := c.bind(pod, node)
	if !errors.Is(err, errDenied) || !strings.Contains(err.Error(), string(reason)) || took > within {
		c.Errorf("want %s within %s, got %v after %s", reason, within, err, took)
	}
	if counts := c.binder.Counts(); counts.GiveUps[reason] != before+1 {
		c.Errorf("it has counted %v", counts)
	}
}

var defaultLimits settingsv1.ClientConnection

func TestAnErrorThatPassesIsOutlasted(t *testing.T) {
	for _, lasts := range []time.Duration{0, time.Second, 10 * time.Second, 27 * time.Second} {
		inCluster(t, defaultLimits, func(c *cluster) {
			pod := c.addPod("p")
			ends := time.Now().Add(lasts)
			isAway := func() bool { return time.Now().Before(ends) }
			c.answer = func(binding *corev1.Binding) error {
				if binding.UID != pod.UID {
					c.Errorf("it binds the UID %q", binding.UID)
				}
				return nil
			}
			c.PrependReactor("*", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
				return isAway(), nil, errors.New("connection refused")
			})

			took, err := c.bind(pod, "a")
			retries := c.binder.Counts().Retries
			backsOff := retries <= 5+int64(lasts/backoff.Cap)
			if err != nil || took > lasts+3*time.Second || !backsOff || (retries == 0) != (lasts == 0) {
				c.Errorf("an outage of %s gives %v after %s and %d retries", lasts, err, took, retries)
			}
		})
	}
}

func TestABindingWhoseAnswerWasLostIsDone(t *testing.T) {
	for _, isPaused := range []bool{false, true} {
		inCluster(t, defaultLimits, func(c *cluster) {
			pod := c.addPod("p")
			attempts := 0
			if isPaused {
				c.expectGiveUp(pod, "a", binderconfig.TimedOut, binderconfig.RetryFor)
			}
			c.answer = func(*corev1.Binding) error {
				attempts++
				c.must(c.update(pod, func(p *corev1.Pod) { p.Spec.NodeName = "a" }))
				return errors.New("connection reset")
			}

			if _, err := c.bind(pod, "a"); err != nil || attempts != 1 {
				c.Errorf("got %v after %d attempts", err, attempts)
			}
		})
	}
}

func TestItGivesUpAtOnceWhenNothingIsLeftToTry(t *testing.T) {
	edited := func(change func(*corev1.Pod)) func(*cluster, *corev1.Pod) error {
		return func(c *cluster, pod *corev1.Pod) error { return c.update(pod, change) }
	}
	closed := func(spec corev1.NodeSpec) func(*cluster, *corev1.Pod) error {
		return func(c *cluster, _ *corev1.Pod) error { return c.setNode("a", spec) }
	}
	for name, test := range map[string]struct {
		happens func(*cluster, *corev1.Pod) error
		want    binderconfig.Reason
	}{
		"deleted": {func(c *cluster, pod *corev1.Pod) error {
			return c.CoreV1().Pods(pod.Namespace).Delete(c.Context(), pod.Name, metav1.DeleteOptions{})
		}, binderconfig.PodGone},
		"no node": {func(c *cluster, _ *corev1.Pod) error {
			return c.CoreV1().Nodes().Delete(c.Context(), "a", metav1.DeleteOptions{})
		}, binderconfig.NodeGone},
		"replaced": {edited(func(p *corev1.Pod) {
			p.UID = "other"
			p.Spec.NodeName = "a"
		}), binderconfig.PodGone},
		"terminating": {edited(func(p *corev1.Pod) { p.DeletionTimestamp = new(metav1.Now()) }), binderconfig.PodGone},
		"cordoned":    {closed(corev1.NodeSpec{Unschedulable: true}), binderconfig.NodeClosed},
		"tainted":     {closed(corev1.NodeSpec{Taints: []corev1.Taint{leaving}}), binderconfig.NodeClosed},
		"elsewhere":   {edited(func(p *corev1.Pod) { p.Spec.NodeName = "b" }), binderconfig.BoundElsewhere},
	} {
		t.Run(name, func(t *testing.T) {
			inCluster(t, defaultLimits, func(c *cluster) {
				pod := c.addPod("p")
				c.must(test.happens(c, pod))
				c.expectGiveUp(pod, "a", test.want, 2*backoff.Duration)
			})
		})
	}
}

var leaving = corev1.Taint{Key: "leaving", Effect: corev1.TaintEffectNoSchedule}

func TestAPodThatToleratesAClosedNodeIsHeld(t *testing.T) {
	inCluster(t, defaultLimits, func(c *cluster) {
		pod := c.addPod("p")
		c.must(c.update(pod, func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{{Operator: "Exists"}} }))
		c.must(c.setNode("a", corev1.NodeSpec{Unschedulable: true, Taints: []corev1.Taint{leaving}}))
		c.expectGiveUp(pod, "a", binderconfig.TimedOut, binderconfig.RetryFor)
	})
}

func TestOnlyRefusedCredentialsCountAsDown(t *testing.T) {
	inCluster(t, defaultLimits, func(c *cluster) {
		unauthorized := apierrors.NewUnauthorized("no")
		hasExpired := false
		c.answer = func(*corev1.Binding) error { return unauthorized }
		c.PrependReactor("get", "*", func(clienttesting.Action) (bool, runtime.Object, error) {
			return hasExpired, nil, unauthorized
		})
		if took, _ := c.bind(c.addPod("denied"), "b"); took != binderconfig.RetryFor || !c.binder.Status().Up {
			c.Errorf("a webhook's 401 ends a hold after %s, with %+v", took, c.binder.Status())
		}

		hasExpired = true
		took, _ := c.bind(c.addPod("p"), "a")
		if status := c.binder.Status(); took > 0 || status.Up || status.GiveUps[binderconfig.Unauthorized] != 1 {
			c.Errorf("it holds the pod for %s, with %+v", took, status)
		}

		c.answer = func(*corev1.Binding) error { return nil }
		if _, err := c.bind(c.addPod("later"), "a"); err != nil || !c.binder.Status().Up {
			c.Errorf("got %v, with %+v", err, c.binder.Status())
		}
	})
}

// silentOnce leaves its first binding unanswered.
type silentOnce struct {
	corev1client.CoreV1Interface
	corev1client.PodInterface
	attempts int
}

func (s *silentOnce) Pods(string) corev1client.PodInterface { return s }

func (s *silentOnce) Bind(ctx context.Context, _ *corev1.Binding, _ metav1.CreateOptions) error {
	if s.attempts++; s.attempts == 1 {
		<-ctx.Done()
	}
	return ctx.Err()
}

func TestASilentServerLeavesTimeForARetry(t *testing.T) {
	inCluster(t, defaultLimits, func(c *cluster) {
		c.binder.client = &silentOnce{CoreV1Interface: c.CoreV1(), PodInterface: c.CoreV1().Pods("team")}
		if took, err := c.bind(c.addPod("p"), "a"); err != nil || took > requestLimit+time.Second {
			c.Errorf("got %v after %s", err, took)
		}
	})
}

func TestABacklogLeavesRoomForRetries(t *testing.T) {
	inCluster(t, defaultLimits, func(c *cluster) {
		var first sync.Once
		c.answer = func(*corev1.Binding) (err error) {
			first.Do(func() { err = errDenied })
			return err
		}
		if _, givenBack := c.bindMany("p", 2000); givenBack > 0 {
			c.Errorf("it gives %d pods back", givenBack)
		}
	})
}

func TestPodsThatCanNeverBeBoundDoNotHoldRoomForGood(t *testing.T) {
	inCluster(t, defaultLimits, func(c *cluster) {
		first := c.addPod("first")
		next := c.addPod("next")
		c.expectGiveUp(first, "a", binderconfig.TimedOut, binderconfig.RetryFor)

		// Neither the same pod on another node, nor another pod on the same one.
		c.expectGiveUp(first, "b", binderconfig.TimedOutBefore, 0)
		c.expectGiveUp(next, "a", binderconfig.TimedOutBefore, 0)

		<-time.After(nodePause + time.Second)
		c.expectGiveUp(first, "a", binderconfig.TimedOutBefore, 0)
		c.expectGiveUp(next, "a", binderconfig.TimedOut, binderconfig.RetryFor)

		c.answer = func(*corev1.Binding) error { return nil }
		_, err := c.bind(first, "a")
		c.must(err)
	})
}

// bindMany binds pods all at once, and returns how long that took and how many were given back.
func (c *cluster) bindMany(prefix string, count int) (took time.Duration, givenBack int) {
	start := time.Now()
	errs := make([]error, count)
	var calls sync.WaitGroup
	for i := range count {
		pod := c.addPod(fmt.Sprint(prefix, i))
		calls.Go(func() { _, errs[i] = c.bind(pod, "a") })
	}
	calls.Wait()

	for _, err := range errs {
		if err != nil {
			givenBack++
		}
	}
	return time.Since(start), givenBack
}

func TestItKeepsToTheSchedulersRateLimit(t *testing.T) {
	for limits, want := range map[settingsv1.ClientConnection]time.Duration{
		defaultLimits:        2 * time.Second,
		{QPS: 10, Burst: 50}: 15 * time.Second,
		{QPS: -1}:            0,
	} {
		inCluster(t, limits, func(c *cluster) {
			c.answer = func(*corev1.Binding) error { return nil }
			if took, givenBack := c.bindMany("p", 200); took.Round(time.Second) != want || givenBack > 0 {
				c.Errorf("with %+v it takes %s, and gives %d pods back", limits, took, givenBack)
			}
		})
	}
}

func TestAQueueThatIsTooLongGoesBackToTheScheduler(t *testing.T) {
	inCluster(t, settingsv1.ClientConnection{QPS: 1, Burst: 1}, func(c *cluster) {
		c.answer = func(*corev1.Binding) error { return nil }
		took, givenBack := c.bindMany("p", 100)
		overloaded := c.binder.Counts().GiveUps[binderconfig.Overloaded]
		if took > binderconfig.QueueLimit || givenBack < 19 || givenBack > 20 || overloaded != int64(givenBack) {
			c.Errorf("it takes %s, gives %d pods back, and counts %d", took, givenBack, overloaded)
		}
	})
}

func TestRetriesDoNotStarveOtherPods(t *testing.T) {
	inCluster(t, defaultLimits, func(c *cluster) {
		c.answer = func(binding *corev1.Binding) error {
			if strings.HasPrefix(binding.Name, "denied") {
				return errDenied
			}
			return nil
		}
		var denied sync.WaitGroup
		defer denied.Wait()
		start := time.Now()
		denied.Go(func() { c.bindMany("denied", 300) })

		<-time.After(10 * time.Second)
		took, givenBack := c.bindMany("sound", 100)
		if took > 3*time.Second || givenBack > 0 {
			c.Errorf("100 pods take %s, and %d are given back", took, givenBack)
		}
		requests := len(c.Actions())
		allowed := 100 + 55*int(time.Since(start).Seconds()+1)
		if requests > allowed {
			c.Errorf("it has made %d requests, where the limit allows %d", requests, allowed)
		}
	})
}

func TestACallerThatLeavesIsNoGiveUp(t *testing.T) {
	inCluster(t, defaultLimits, func(c *cluster) {
		pod := c.addPod("p")
		binding := &corev1.Binding{ObjectMeta: pod.ObjectMeta, Target: corev1.ObjectReference{Name: "a"}}
		ctx, cancel := context.WithTimeout(c.Context(), time.Second)
		defer cancel()
		if err := c.binder.Bind(ctx, binding); err == nil || c.binder.Counts().GiveUps != nil {
			c.Errorf("got %v, with %v", err, c.binder.Counts())
		}

		// The pod has not had its time, so it gets it now.
		c.expectGiveUp(pod, "a", binderconfig.TimedOut, binderconfig.RetryFor)
	})
}
