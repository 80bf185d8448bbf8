package harm

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

func clusterOf(t *testing.T, objects ...string) *snapshot.Snapshot {
	t.Helper()
	cluster, err := snapshot.Read(strings.NewReader("---\n" + strings.Join(objects, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func node(name, labels string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s}}}", name, labels)
}

// pod belongs to the workload that its name begins with.
func pod(kind, name, node, meta string) string {
	owner, _, _ := strings.Cut(name, "-")
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, spec: {nodeName: %q},
  metadata: {name: %s, %s ownerReferences: [{kind: %s, name: %s, controller: true}]}}`, node, name, meta, kind, owner)
}

func isOperator(pod *corev1.Pod) bool { return strings.HasPrefix(pod.Name, "operator") }

func TestShapes(t *testing.T) {
	cluster := clusterOf(t, node("a", ""), node("b", ""), node("gpu", "gpu: 'yes'"),
		pod("Job", "waiting-1", "", ""),
		pod("Job", "web-1", "a", ""), pod("Job", "web-2", "b", ""), pod("Job", "web-3", "b", ""),
		pod("DaemonSet", "agent-a", "a", ""), pod("DaemonSet", "agent-b", "b", ""),
		pod("DaemonSet", "agent-gpu", "gpu", ""),
		pod("Node", "static-a", "a", ""),
		pod("Job", "leaving-1", "a", "deletionTimestamp: '2026-01-01T00:00:00Z',"),
		pod("Job", "pinned-1", "a", `managedFields: [{fieldsV1: {"f:spec": {"f:nodeName": {}}}}],`),
		pod("Job", "operator-1", "a", ""))

	var names []string
	for _, shape := range Shapes(cluster, schedconfig.Config{}, isOperator) {
		names = append(names, shape.Pod.Name)
	}
	if want := []string{"operator-1", "web-2", "agent-a", "agent-gpu", "waiting-1"}; !slices.Equal(names, want) {
		t.Errorf("want %q, got %q", want, names)
	}
}

// scripted gives every trial the same answer, or none if it is nil.
type scripted struct{ answer *twin.Answer }

func (s scripted) Run(_ context.Context, task twin.Task, _ twin.Progress) (twin.Result, error) {
	result := twin.Result{Answers: map[string]twin.Answer{}}
	for _, pod := range task.Trials {
		if s.answer != nil {
			result.Answers[snapshot.Key(pod)] = *s.answer
		}
	}
	return result, nil
}

func TestOnlyALostPlaceIsHarm(t *testing.T) {
	here, elsewhere := &twin.Answer{Node: "a"}, &twin.Answer{Node: "b"}
	byPreemption, nowhere := &twin.Answer{Node: "a", Preempts: true}, &twin.Answer{Message: "no room"}
	cluster := clusterOf(t, node("a", ""), pod("Job", "web-1", "a", ""))
	config := schedconfig.Config{Profiles: []schedconfig.Profile{{SchedulerName: schedconfig.DefaultProfile}}}
	side := func(answer *twin.Answer) Side { return Side{twin.Scheduler{Config: config}, scripted{answer}} }

	for name, test := range map[string]struct {
		running, candidate *twin.Answer
		says               string
	}{
		"lost":                    {here, nowhere, "Of Job default/web it says: no room."},
		"another node":            {here, elsewhere, ""},
		"never had one":           {nowhere, nowhere, ""},
		"gained":                  {nowhere, here, ""},
		"had one only by force":   {byPreemption, nowhere, ""},
		"keeps one by force":      {here, byPreemption, ""},
		"no time for a trial":     {here, nil, "tried a sample of the workloads: 0 of 1"},
		"no time for the control": {nil, nowhere, "compared a sample of 0"},
	} {
		comparison := Comparison{Cluster: cluster, Running: side(test.running), Candidate: side(test.candidate)}
		comparison.Shapes = Shapes(cluster, config, isOperator)
		verdict, err := comparison.Judge(t.Context())
		said := verdict.String() + strings.Join(verdict.Notes, "")
		isAsExpected := strings.Contains(said, test.says) && (said == "") == (test.says == "")
		if err != nil || !isAsExpected || verdict.IsHarmful() != (name == "lost") {
			t.Errorf("%s: got %q, %v", name, said, err)
		}
	}
}
