package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func template(profile, labels string) string {
	return fmt.Sprintf(`template: {metadata: {labels: {%s}},
  spec: {schedulerName: %s, containers: [{name: a, env: [{name: A, value: hidden}]}]}}`, labels, profile)
}

func revision(deployment string, number int, profile string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: %[1]s-r%[2]d, uid: %[1]s-r%[2]d,
  annotations: {deployment.kubernetes.io/revision: "%[2]d"},
  ownerReferences: [{kind: Deployment, name: %[1]s, controller: true}]}, spec: {replicas: 0, %[3]s}}`,
		deployment, number, template(profile, fmt.Sprint("pod-template-hash: r", number)))
}

func replica(deployment, phase string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, status: {phase: %s}, metadata: {name: %s,
  labels: {pod-template-hash: r1},
  ownerReferences: [{kind: ReplicaSet, name: %[2]s-r1, uid: %[2]s-r1, controller: true}]}}`,
		phase, deployment)
}

var withIdleWorkloads = "---\n" + strings.Join([]string{
	replica("busy", "Running"),
	replica("evicted", "Failed"),
	revision("busy", 1, "default-scheduler"),
	replica("changed", "Running"),
	revision("changed", 1, "current"),
	revision("evicted", 1, "current"),
	strings.Replace(replica("leaving", "Running"), "labels:",
		"deletionTimestamp: '2026-01-01T00:00:00Z', labels:", 1),
	revision("leaving", 1, "default-scheduler"),
	revision("moved", 10, "current"),
	revision("moved", 9, "old"),
	"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 0, " + template("current", "") +
		", volumeClaimTemplates: [{metadata: {name: data}}, {metadata: {name: new}}]}}",
	"{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate: {spec: {parallelism: 2, " +
		template("current", "") + "}}}}",
	"{apiVersion: batch/v1, kind: Job, metadata: {name: queued}, spec: {suspend: true, " +
		template("current", "") + "}}",
	"{apiVersion: batch/v1, kind: Job, metadata: {name: done}, spec: {" + template("old", "") + "}}",
	"{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-0}}",
}, "\n---\n")

func describeIdle(s *Snapshot) (described []string) {
	for _, pod := range s.WithoutTerminatingPods().IdlePods() {
		text := Workload(pod) + " " + pod.Spec.SchedulerName
		for _, volume := range s.Claims().WithoutUnknown(pod).Spec.Volumes {
			text += " " + ClaimName(pod, &volume)
		}
		described = append(described, text)
	}
	return described
}

func TestIdlePodsAreThoseOfCurrentRevisionsWithNoPod(t *testing.T) {
	file := read(t, withIdleWorkloads)
	sampled := newSample(Bounds{Weight: 1 << 30})
	owners := newOwnerFilter(sampled)
	err := EachItem(strings.NewReader(withIdleWorkloads), func(item Item) error {
		object, err := item.Object()
		if item.Kind == "PersistentVolumeClaim" {
			owners.flush()
		}
		owners.add(object)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	want := []string{
		"Deployment default/changed current",
		"StatefulSet default/db current data-db-0",
		"Deployment default/evicted current",
		"Deployment default/leaving default-scheduler",
		"Deployment default/moved current",
		"CronJob default/nightly current",
		"CronJob default/nightly current",
		"Job default/queued current",
	}
	for source, s := range map[string]*Snapshot{
		"a file": file, "a snapshot of that": read(t, written(t, file)), "a cluster": sampled.result(),
	} {
		if got := describeIdle(s); !slices.Equal(got, want) || strings.Contains(written(t, s), "hidden") {
			t.Errorf("%s gives %q in:\n%s", source, got, written(t, s))
		}
	}
}

func TestAFileNeedsNoReplicaSetForADeployment(t *testing.T) {
	deployment := func(name, profile string) string {
		return "\n---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + "}, spec: {replicas: 0, " +
			template(profile, "") + "}}"
	}
	s := read(t, replica("busy", "Running")+deployment("busy", "default-scheduler")+deployment("idle", "current"))
	if got := describeIdle(s); !slices.Equal(got, []string{"Deployment default/idle current"}) {
		t.Errorf("got %q", got)
	}
}
