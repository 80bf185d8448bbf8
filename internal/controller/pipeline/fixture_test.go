package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openshift/library-go/pkg/operator/events"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/fake"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	coordinationlisters "k8s.io/client-go/listers/coordination/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// fixture is a Controller on a platform that exists in memory. Tests run in a synctest bubble, with its clock.
type fixture struct {
	*testing.T
	controller *Controller
	client     *fake.Clientset
	recorder   events.InMemoryRecorder
	leases     cache.Indexer
	secrets    cache.Indexer

	unmanaged bool
	proposal  gate.Proposal
	cluster   rollout.Cluster
	revisions map[int32]bundle.Bundle

	// What the Stage and the nodes answer.
	verdict             rehearsal.Verdict
	trouble, installErr error
	canary              probe.Answer
	changeIsCause       bool
	rehearsals, sweeps  atomic.Int32
	installs            []rollout.Install
	gates               health.Gates
	installErrors       InstallErrors
}

// inFixture starts with the configuration "parallelism: 1" running as revision 1, and no State.
func inFixture(t *testing.T, test func(*fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t, client: fake.NewClientset(), leases: newCache()}
		f.recorder = events.NewInMemoryRecorder("test", clock.RealClock{})
		f.secrets = newCache()
		f.propose(1)
		f.cluster = rollouttest.Settled(1, f.proposal.Bundle.Hash())
		f.revisions = map[int32]bundle.Bundle{1: f.proposal.Bundle}

		// The fake gives out no resource versions by itself.
		versions := 0
		f.client.PrependReactor("*", "configmaps", func(action clienttesting.Action) (bool, runtime.Object, error) {
			if write, ok := action.(clienttesting.CreateAction); ok {
				versions++
				write.GetObject().(*corev1.ConfigMap).ResourceVersion = strconv.Itoa(versions)
			}
			return false, nil, nil
		})
		f.restart()
		f.sync()
		test(f)
	})
}

func (f *fixture) restart() {
	empty := corelisters.NewConfigMapLister(newCache())
	f.controller = &Controller{
		Source: f, Target: f, Status: f, Credentials: f, Rehearser: f,
		Store: &Store{Cache: empty.ConfigMaps("ns"), Client: f.configMaps(), Recorder: f.recorder},
		Archive: &Archive{
			Secrets:    corelisters.NewSecretLister(f.secrets).Secrets("ns"),
			ConfigMaps: empty.ConfigMaps("ns"),
			Client:     f.client.CoreV1().Secrets("ns"),
		},
		Lease: Lease{
			Name:   types.NamespacedName{Namespace: "ns", Name: "lease"},
			Cache:  coordinationlisters.NewLeaseLister(f.leases).Leases("ns"),
			Client: f.client.CoordinationV1().Leases("ns"),
		},
		Recorder: f.recorder,
		Clock:    clock.RealClock{},
		Timings:  timing.Default().Rollout,
		Wake:     func(time.Duration) {},
	}
}

func (f *fixture) configMaps() corev1client.ConfigMapInterface {
	return f.client.CoreV1().ConfigMaps("ns")
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) propose(parallelism int) {
	config := fmt.Sprintf("{apiVersion: %s, kind: %s, parallelism: %d}",
		schedconfig.APIVersion, schedconfig.Kind, parallelism)
	f.proposal = gate.Proposal{Inputs: bundle.Inputs{
		Layout:  openshift.Layout(),
		Release: bundle.Release{Image: "scheduler"},
		Image:   bundle.Image{Name: "scheduler", Version: "1.34.3"},
		Parts:   []bundle.Part{bundle.FilePart(openshift.ConfigSource, []byte(config))},
	}}
	f.proposal.Bundle, f.proposal.Findings = bundle.Render(f.proposal.Inputs)
}

// sync repeats until what the first Sync has set off has had its effect.
func (f *fixture) sync() {
	f.Helper()
	for range 4 {
		f.must(f.controller.Sync(f.Context()))
		synctest.Wait()
		f.cacheSecrets()
	}
}

func (f *fixture) cacheSecrets() {
	// The tracker does not count this among the controller's requests.
	secrets := corev1.SchemeGroupVersion.WithResource("secrets")
	list, err := f.client.Tracker().List(secrets, corev1.SchemeGroupVersion.WithKind("Secret"), "ns")
	f.must(errors.Join(err, f.secrets.Replace(nil, "")))
	for _, secret := range list.(*corev1.SecretList).Items {
		f.must(f.secrets.Add(&secret))
	}
}

func (f *fixture) wait(duration time.Duration) {
	f.Helper()
	pause(f.Context(), duration)
	synctest.Wait()
	f.sync()
}

func (f *fixture) stored() rollout.State {
	f.Helper()
	object, err := f.configMaps().Get(f.Context(), rollout.StateConfigMap, metav1.GetOptions{})
	f.must(err)
	state, err := rollout.DecodeState(object.Data)
	f.must(err)
	return state
}

func (f *fixture) countEvents(reason string) int {
	isAnother := func(e *corev1.Event) bool { return e.Reason != reason }
	return len(slices.DeleteFunc(slices.Clone(f.recorder.Events()), isAnother))
}

func (f *fixture) Managed() bool                       { return !f.unmanaged }
func (f *fixture) Bundle(revision int32) bundle.Bundle { return f.revisions[revision] }
func (f *fixture) Observe() (rollout.Cluster, error)   { return f.cluster, nil }
func (f *fixture) CheckAccess(context.Context) error   { return nil }
func (f *fixture) HasServingCert() bool                { return false }

func (f *fixture) Read(context.Context, *rollout.State) (gate.Proposal, error) {
	return f.proposal, nil
}

func (f *fixture) Publish(_ context.Context, state *rollout.State) error {
	if !state.Approved.Is(f.cluster.LatestHash) {
		f.cluster.Latest++
		f.cluster.LatestHash = state.Approved.Hash
		f.revisions[f.cluster.Latest] = state.Approved.Bundle
	}
	return nil
}

func (f *fixture) Install(_ context.Context, install rollout.Install) error {
	if !slices.Contains(f.installs, install) {
		f.installs = append(f.installs, install)
	}
	return f.installErr
}

func (f *fixture) ReportGates(_ context.Context, gates health.Gates) error {
	f.gates = gates
	return nil
}

func (f *fixture) ReportNodes(_ context.Context, _ rollout.Cluster, _ *rollout.State, failed InstallErrors) error {
	f.installErrors = failed
	return nil
}

func (f *fixture) Inspect(context.Context, string, bundle.Program) (run.Inspection, error) {
	return run.Inspection{Failure: "it is empty"}, nil
}

func (f *fixture) Rehearse(context.Context, string, rehearsal.Candidate) (rehearsal.Verdict, error) {
	f.rehearsals.Add(1)
	return f.verdict, f.trouble
}

func (f *fixture) TestLeader(context.Context, bundle.Bundle, string) (probe.Answer, error) {
	return f.canary, nil
}

func (f *fixture) ChangeIsCause(context.Context, string, bundle.Bundle, bundle.Bundle, string) (bool, error) {
	return f.changeIsCause, nil
}

func (f *fixture) CleanUp(context.Context) error {
	f.sweeps.Add(1)
	return nil
}

func newCache() cache.Indexer {
	byNamespace := cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc}
	return cache.NewIndexer(cache.MetaNamespaceKeyFunc, byNamespace)
}
