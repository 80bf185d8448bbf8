package planned

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

func TestPodsAreMadeAsControllersAndAdmissionWould(t *testing.T) {
	const existing = `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"},
  "spec":{"priorityClassName":"high","priority":7}}`
	const files = `---
{apiVersion: batch/v1, kind: Job, metadata: {name: train},
  spec: {parallelism: 5, completions: 2, template: {spec: {priorityClassName: high, containers: [{name: a}]}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: shop}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {spec: {
  priorityClassName: unknown, containers: [{name: a}],
  volumes: [{name: a, persistentVolumeClaim: {claimName: data}}]}}}}
---
{apiVersion: apps/v1, kind: ControllerRevision}
---
{apiVersion: v1, kind: Pod, metadata: {generateName: one-}, spec: {containers: [{name: a}]}}`

	plan := Plan{Namespace: "team"}
	cluster, err := snapshot.Read(strings.NewReader(existing))
	if err != nil {
		t.Fatal(err)
	}
	if err := plan.Read(strings.NewReader(files)); err != nil {
		t.Fatal(err)
	}
	pods, err := plan.AddTo(cluster)

	var got []string
	for _, pod := range pods {
		got = append(got, fmt.Sprintf("%s of %s, priority %d, %d volumes",
			pod.Name, snapshot.Workload(pod), ptr.Deref(pod.Spec.Priority, 0), len(pod.Spec.Volumes)))
	}
	want := []string{
		"train-0 of Job team/train, priority 7, 0 volumes",
		"train-1 of Job team/train, priority 7, 0 volumes",
		"web-0 of Deployment shop/web, priority 0, 0 volumes",
		"one-planned of Pod team/one-planned, priority 0, 0 volumes",
	}
	if err != nil || !slices.Equal(got, want) || len(cluster.Pods) != 5 {
		t.Errorf("got %q, %v", got, err)
	}
	for _, want := range []string{"shop/data", "priority class unknown", "ControllerRevision"} {
		if !strings.Contains(strings.Join(cluster.Notes, "\n"), want) {
			t.Errorf("%q is not in %q", want, cluster.Notes)
		}
	}
}
