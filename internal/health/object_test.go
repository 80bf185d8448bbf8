package health

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestKstatusReadsTheObjectRightly(t *testing.T) {
	refused := func(reason rollout.Reason) func(*watched) {
		return func(w *watched) {
			w.State.Decision.Reason = reason
			w.State.Decision.Refusal = "why"
			w.Gates.Blocked = Condition{true, reason, "why"}
		}
	}
	then := func(steps ...func(*watched)) func(*watched) {
		return func(w *watched) {
			for _, step := range steps {
				step(w)
			}
		}
	}
	edited := func(w *watched) { w.Object.Generation++ }
	recreated := func(w *watched) { w.Object.UID = "other" }
	rehearsing := func(w *watched) {
		w.State.Decision.Reason = rollout.Rehearsing
		w.State.Decision.Refusal = ""
	}
	heldUp := func(w *watched) { w.State.Decision.IsRetrying = true }
	approved := func(w *watched) { w.State.Approved = release("1.34.3") }
	nodeIsDown := func(w *watched) { w.Cluster.Nodes[1].Ready = false }
	unready := func(w *watched) { w.scheduler(1).Ready = false }

	const (
		current    = kstatus.CurrentStatus
		inProgress = kstatus.InProgressStatus
		failed     = kstatus.FailedStatus
	)
	for name, test := range map[string]struct {
		change        func(*watched)
		atOnce, later kstatus.Status
		reason        rollout.Reason
	}{
		"running":                {then(), current, current, rollout.AsExpected},
		"edited":                 {edited, inProgress, inProgress, rollout.Checking},
		"created anew":           {recreated, inProgress, inProgress, rollout.Checking},
		"rehearsed":              {rehearsing, inProgress, inProgress, rollout.Rehearsing},
		"approved":               {approved, inProgress, inProgress, rollout.RollingOut},
		"refused":                {refused(rollout.HarmsWorkloads), failed, failed, rollout.HarmsWorkloads},
		"rolled back":            {refused(rollout.RolledBack), failed, failed, rollout.RolledBack},
		"edited after a refusal": {then(refused(rollout.RolledBack), edited), inProgress, inProgress, rollout.Checking},
		"without its Secret":     {refused(rollout.InputUnusable), inProgress, failed, rollout.InputUnusable},
		"a node is down":         {then(approved, nodeIsDown), inProgress, failed, rollout.NodeNotReady},
		"a scheduler is unready": {unready, inProgress, failed, rollout.SchedulerNotReady},
		"its cure is under way":  {then(unready, approved), inProgress, inProgress, rollout.RollingOut},
		"held up": {
			then(refused(rollout.RehearsalBlocked), rehearsing, heldUp), inProgress, failed, rollout.RehearsalBlocked,
		},
		"its predecessor was held up": {
			then(refused(rollout.RehearsalBlocked), rehearsing), inProgress, inProgress, rollout.Rehearsing,
		},
		"unmanaged": {then(edited, func(w *watched) { w.Managed = false }), failed, failed, rollout.Unmanaged},
	} {
		w := healthy()
		w.Object = &settingsobject.Stored{ObjectMeta: metav1.ObjectMeta{UID: "uid", Generation: 3}}
		w.State.Decision = rollout.Decision{Object: "uid", Generation: 3}
		test.change(w)

		atOnce, _ := w.kstatusAt(t, 0)
		later, reason := w.kstatusAt(t, 3600)
		if atOnce != test.atOnce || later != test.later || reason != string(test.reason) {
			t.Errorf("%s: it is %s, and later %s (%s)", name, atOnce, later, reason)
		}
	}
}

func (w *watched) kstatusAt(t *testing.T, second int) (_ kstatus.Status, reason string) {
	t.Helper()
	status := ObjectStatus(&w.Snapshot, w.at(second))
	object := settingsv1.SchedulerSettings{ObjectMeta: w.Object.ObjectMeta, Status: status}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&object)
	if err != nil {
		t.Fatal(err)
	}

	result, err := kstatus.Compute(&unstructured.Unstructured{Object: content})
	if err != nil {
		t.Fatal(err)
	}
	return result.Status, meta.FindStatusCondition(object.Status.Conditions, settingsv1.Ready).Reason
}
