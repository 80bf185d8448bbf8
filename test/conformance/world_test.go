package conformance

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openshift/library-go/pkg/operator/events"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// world is the real controller on one platform. It is the controller's Source, and lets every rehearsal pass.
type world struct {
	*testing.T
	pipeline.Rehearser

	client     *fake.Clientset
	caches     informers.SharedInformerFactory
	recorder   events.Recorder
	platform   platform
	controller *pipeline.Controller

	proposal gate.Proposal
	gates    health.Gates
}

// newWorld returns once every node runs some first settings.
func newWorld(t *testing.T, create func(*world) platform) *world {
	t.Helper()
	w := &world{T: t, client: newClient(), recorder: events.NewInMemoryRecorder("test", clock.RealClock{})}
	w.caches = informers.NewSharedInformerFactory(w.client, 0)
	w.platform = create(w)

	layout := w.platform.inputs().Layout
	core := w.caches.Core().V1()
	configMaps := core.ConfigMaps().Lister().ConfigMaps(layout.Namespace)
	w.controller = &pipeline.Controller{
		Source: w, Target: w.platform, Status: w, Credentials: w, Rehearser: w,
		Store: &pipeline.Store{Cache: configMaps, Client: w.client.CoreV1().ConfigMaps(layout.Namespace)},
		Archive: &pipeline.Archive{
			Secrets:    core.Secrets().Lister().Secrets(layout.Namespace),
			ConfigMaps: configMaps,
			Client:     w.client.CoreV1().Secrets(layout.Namespace),
		},
		Lease: pipeline.Lease{
			Name:   layout.Lease(),
			Cache:  w.caches.Coordination().V1().Leases().Lister().Leases(layout.Lease().Namespace),
			Client: w.client.CoordinationV1().Leases(layout.Lease().Namespace),
		},
		Recorder: w.recorder,
		Clock:    clock.RealClock{},
		Timings:  timing.Default().Rollout,
		Wake:     func(time.Duration) {},
	}
	w.caches.Start(t.Context().Done())
	w.caches.WaitForCacheSync(t.Context().Done())

	w.propose(1)
	w.runUntilDelivered(w.proposal.Bundle)
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) propose(parallelism int32) {
	spec := settingsv1.Spec{Configuration: &settingsv1.Configuration{Parallelism: &parallelism}}
	w.proposal = gate.Proposal{Inputs: w.platform.inputs().With(bundle.ObjectPart(spec))}
	server := version.MajorMinor(1, 34)
	w.proposal.APIServers = gate.APIServers{Oldest: server, Newest: server}
	if w.proposal.Bundle, w.proposal.Findings = bundle.Render(w.proposal.Inputs); w.proposal.Bundle == nil {
		w.Fatal(w.proposal.Findings)
	}
}

func (w *world) advance() {
	synctest.Wait()
	w.platform.advance()
	synctest.Wait()
}

// runUntil syncs once in each of the bubble's seconds.
func (w *world) runUntil(what string, isDone func() bool) {
	w.Helper()
	step := func(ctx context.Context) (bool, error) {
		err := w.controller.Sync(ctx)
		w.advance()
		return isDone(), err
	}
	if err := wait.PollUntilContextTimeout(w.Context(), time.Second, time.Minute, false, step); err != nil {
		w.Fatalf("waiting for %s: %v\n%+v\n%+v", what, err, w.gates, w.observe())
	}
}

func (w *world) runUntilDelivered(files bundle.Bundle) {
	w.Helper()
	w.runUntil("every node", func() bool {
		state := w.state()
		return state.LastGood.Is(files.Hash()) && state.Join(w.observe()).Settled()
	})
	if running := w.nodesRunning(files); len(running) != len(nodeNames) {
		w.Fatalf("it counts as delivered, and runs on %v", running)
	}
}

func (w *world) state() rollout.State {
	state, err := w.controller.Store.Load(w.Context())
	w.must(err)
	return state
}

func (w *world) observe() rollout.Cluster {
	cluster, err := w.platform.Observe()
	w.must(err)
	return cluster
}

func (w *world) nodesRunning(files bundle.Bundle) (nodes []string) {
	for _, node := range w.observe().Nodes {
		if node.Scheduler.Hash == files.Hash() {
			nodes = append(nodes, node.Name)
		}
	}
	return nodes
}

func (*world) Managed() bool                     { return true }
func (*world) CheckAccess(context.Context) error { return nil }
func (*world) HasServingCert() bool              { return false }
func (*world) CleanUp(context.Context) error     { return nil }

func (w *world) Read(context.Context, *rollout.State) (gate.Proposal, error) { return w.proposal, nil }

func (w *world) ReportGates(_ context.Context, gates health.Gates) error {
	w.gates = gates
	return nil
}

func (*world) ReportNodes(_ context.Context, _ rollout.Cluster, _ *rollout.State, failed pipeline.InstallErrors) error {
	return errors.Join(failed.Updates, failed.Repairs)
}

func (*world) Rehearse(context.Context, string, rehearsal.Candidate) (rehearsal.Verdict, error) {
	return rehearsal.Verdict{}, nil
}

func (*world) TestLeader(context.Context, bundle.Bundle, string) (probe.Answer, error) {
	return probe.Answer{Bound: true}, nil
}

func (w *world) RehearseOnBase(
	ctx context.Context, node string, candidate rehearsal.Candidate,
) (rollout.Compatibility, error) {
	return w.DescribeOnBase(ctx, node, candidate.Bundle)
}

func (w *world) DescribeOnBase(_ context.Context, node string, files bundle.Bundle) (rollout.Compatibility, error) {
	base := w.platform.(pipeline.BaseProvider).Bases().ByNode[node]
	return rollout.Compatibility{Hash: files.Hash(), Base: overlay.BaseDigest(base)}, nil
}
