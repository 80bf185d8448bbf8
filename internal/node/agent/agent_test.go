package agent

import (
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestAttemptsAreSummedOverProfiles(t *testing.T) {
	got, err := readAttempts(strings.NewReader(`# TYPE scheduler_schedule_attempts_total counter
scheduler_pending_pods{queue="error"} 50
scheduler_schedule_attempts_total{profile="a",result="error"} 2
scheduler_schedule_attempts_total{profile="b,result=\"scheduled\"",result="error"} 3
scheduler_schedule_attempts_total{profile="a",result="scheduled"} 1e+06
scheduler_schedule_attempts_total{profile="a",result="unschedulable"} 9
`))
	want := attempts{bound: 1e6, failed: 5, profiles: []string{"a", `b,result="scheduled"`}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if restarted := (attempts{failed: 2}).since(got); restarted.failed != 2 {
		t.Errorf("after a restart it has counted %+v", restarted)
	}
}

func TestPodsAreListedOnlyWhenErrorsPrevail(t *testing.T) {
	answered := func(name, reason string, created int64) *corev1.Pod {
		pod := probe.Canary(&distribution.Layout{Namespace: "shop"}, name, "packer", nil)
		if name != "canary" {
			pod.Spec.Containers = nil
		}
		pod.CreationTimestamp = metav1.Unix(created, 0)
		pod.Status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: reason, Message: "refused\n"},
		}
		return pod
	}
	client := fake.NewClientset(answered("old", "SchedulerError", 1), answered("new", "SchedulerError", 2),
		answered("large", "Unschedulable", 3), answered("canary", "SchedulerError", 4))
	foreign := answered("foreign", "SchedulerError", 5)
	foreign.Spec.SchedulerName = "another-scheduler"
	if err := client.Tracker().Add(foreign); err != nil {
		t.Fatal(err)
	}
	failing := &rollout.FailedPod{Name: "shop/new", Profile: "packer", Error: "refused "}

	a := &Monitor{}
	for _, step := range []struct {
		recent attempts
		lists  int
		want   *rollout.FailedPod
	}{
		{attempts{}, 0, nil},
		{attempts{bound: 9, failed: 2}, 0, nil},
		{attempts{bound: 1, failed: 2}, 1, failing},
		{attempts{}, 1, failing}, // The pod may be backing off.
		{attempts{bound: 3}, 0, nil},
	} {
		client.ClearActions()
		step.recent.profiles = []string{"packer"}
		err := a.judgeAttempts(t.Context(), step.recent, client.CoreV1())
		got := a.failedPod.Load()
		if err != nil || len(client.Actions()) != step.lists || !reflect.DeepEqual(got, step.want) {
			t.Errorf("%+v gives %+v after %d requests: %v", step.recent, got, len(client.Actions()), err)
		}
	}
}

func TestAStandInChangesOnlyWithNewsOrAHeartbeat(t *testing.T) {
	scheduler := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer scheduler.Close()
	s := schedulerProbe{url: scheduler.URL}
	look := func(second int) report.AgentProbe { return *s.look(t.Context(), rollouttest.At(second)) }

	first := look(0)
	if !first.Ready || look(19) != first || look(20) == first {
		t.Errorf("it went from %+v to %+v", first, s.last)
	}
	scheduler.Close()
	look(21)
	exited := look(22)
	exitIsCounted := exited.Exits == 1 && exited.LastExit.Equal(rollouttest.At(21))
	if exited.Ready || !exitIsCounted {
		t.Errorf("after an exit it is %+v", exited)
	}
}

func TestAReportIsWrittenOnceAndLeavesOthersAlone(t *testing.T) {
	reports := &corev1.ConfigMap{Data: map[string]string{"other": "theirs"}}
	reports.Namespace = "ns"
	reports.Name = report.ConfigMap
	client := fake.NewClientset(reports)
	cached := cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil)
	lister := corelisters.NewConfigMapLister(cached).ConfigMaps("ns")
	p := publisher{node: "n", client: client.CoreV1().ConfigMaps("ns"), cache: lister}
	current := report.Report{Revision: 3, Started: rollouttest.Start}

	p.publish(t.Context(), current, time.Minute)
	stored, err := client.CoreV1().ConfigMaps("ns").Get(t.Context(), report.ConfigMap, metav1.GetOptions{})
	if err != nil || stored.Data["other"] != "theirs" || report.Of(stored, "n").Revision != 3 {
		t.Fatalf("got %v, %v", stored, err)
	}

	if err := cached.Add(stored); err != nil {
		t.Fatal(err)
	}
	client.ClearActions()
	p.publish(t.Context(), current, time.Minute)
	if len(client.Actions()) > 0 {
		t.Errorf("with no news it does %v", client.Actions())
	}
}
