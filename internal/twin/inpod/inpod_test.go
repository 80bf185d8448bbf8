package inpod

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/rpc/jsonrpc"
	"slices"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

func TestAReportAlwaysFitsATerminationMessage(t *testing.T) {
	// JSON writes each of these characters as six.
	long := harm.Report{Harm: "web " + strings.Repeat("<", 2000), Warnings: slices.Repeat([]string{"a warning"}, 500)}
	encoded := encodeReport(long)
	var report harm.Report
	if err := json.Unmarshal(encoded, &report); err != nil || len(encoded) > maxMessage {
		t.Fatalf("%d bytes, %v", len(encoded), err)
	}
	if !strings.HasPrefix(report.Harm, "web <") {
		t.Errorf("the harm is lost: %+v", report)
	}
}

func TestANodeWithLittleMemoryGetsASmallerTwinOrNone(t *testing.T) {
	roomy, _ := weightWithin(64 << 30)
	tight, _ := weightWithin(1 << 30)
	_, err := weightWithin(100 << 20)
	if roomy != MaxWeight || tight <= 0 || tight > MaxWeight/3 || err == nil {
		t.Errorf("got %d, %d and %v", roomy, tight, err)
	}
}

func TestTheTwinMakesRoomForTheCanariesScheduler(t *testing.T) {
	medium := weightBeside(40000)
	large := weightBeside(150000)
	larger := weightBeside(1000000)
	if medium != MaxWeight || large > MaxWeight/2 || larger < 64<<20 {
		t.Errorf("got %d, %d and %d", medium, large, larger)
	}
}

// firstNode places every pod there.
type firstNode struct{ twin.Host }

func (firstNode) Run(_ context.Context, task twin.Task, _ twin.Progress) (twin.Result, error) {
	if len(task.Replay) == 0 {
		return twin.Result{}, &twin.ExitError{Line: "no such plugin"}
	}
	answer := twin.Answer{Node: task.Cluster.Nodes[0].Name}
	return twin.Result{Answers: map[string]twin.Answer{task.Replay[0]: answer}}, nil
}

func TestTasksCrossOneStreamUnlessTheyAreTooHeavy(t *testing.T) {
	cluster, err := snapshot.Read(strings.NewReader(`{"apiVersion":"v1","kind":"Node","metadata":{"name":"a"}}
{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web"}}`))
	if err != nil {
		t.Fatal(err)
	}
	ours, theirs := net.Pipe()
	defer ours.Close()
	service := &Service{ctx: t.Context(), host: firstNode{}, maxWeight: cluster.Weight()}
	go serve(service, theirs) //nolint:errcheck // Calls fail.
	host := &Host{pods: map[string]*hostPod{`["" ""]`: {client: jsonrpc.NewClient(ours)}}}

	var done int
	task := twin.Task{Cluster: cluster, Replay: []string{"default/web"}}
	result, err := host.Run(t.Context(), task, func(now, _ int) { done = now })
	if err != nil || done != 1 || result.Answers["default/web"].Node != "a" {
		t.Errorf("got %+v after %d, %v", result, done, err)
	}

	_, err = host.Run(t.Context(), twin.Task{Cluster: cluster}, nil)
	if exit, hasExited := errors.AsType[*twin.ExitError](err); !hasExited || exit.Line != "no such plugin" {
		t.Errorf("a scheduler that stops gives %v", err)
	}

	task.Cluster = cluster.WithPods(append(cluster.Pods, cluster.Pods...))
	if _, err = host.Run(t.Context(), task, nil); err == nil || !strings.Contains(err.Error(), "--scheduler-binary") {
		t.Errorf("a cluster above the limit gives %v", err)
	}
}
