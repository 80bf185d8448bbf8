package operator

import (
	"context"
	"errors"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/events"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/settingswatch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/status"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/agents"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/apiaccess"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/inputs"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/nodes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/reporter"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// These are the timings of kubeadm's own controllers.
const (
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	retryPeriod   = 2 * time.Second
)

// RunOnKubeadm runs the operator until the context ends. When it loses its lease, it starts again without exiting.
// An upgrade takes the API server down, and the kubelet's restart back-off would delay the operator when it is needed.
func RunOnKubeadm(ctx context.Context, release bundle.Release) error {
	timings, err := timing.FromEnvironment()
	if err != nil {
		return err
	}
	go keepHeapSmall(ctx)

	work, ctx := errgroup.WithContext(ctx)
	work.Go(func() error { return serveMetrics(ctx) })
	work.Go(func() (err error) {
		for err == nil && ctx.Err() == nil {
			err = leadOnKubeadm(ctx, release, timings)
		}
		return err
	})
	return work.Wait()
}

// leadOnKubeadm waits for the lease and runs the controllers until it is lost. Each call makes new clients and caches.
func leadOnKubeadm(ctx context.Context, release bundle.Release, timings timing.Timings) error {
	config, err := apiaccess.Config()
	if err != nil {
		return err
	}
	config.QPS = 50
	config.Burst = 100
	forLease := rest.CopyConfig(config)
	forLease.Timeout = renewDeadline / 2

	kube, kubeErr := kubernetes.NewForConfig(config)
	dynamicClient, dynamicErr := dynamic.NewForConfig(config)
	leases, leasesErr := coordinationclient.NewForConfig(forLease)
	if err := errors.Join(kubeErr, dynamicErr, leasesErr); err != nil {
		return err
	}

	deployment := &corev1.ObjectReference{
		APIVersion: "apps/v1", Kind: "Deployment", Namespace: kubeadm.Operator, Name: kubeadm.Operator,
	}
	recorder := events.NewKubeRecorderWithOptions(kube.CoreV1().Events(kubeadm.Operator),
		events.RecommendedClusterSingletonCorrelatorOptions(), kubeadm.Operator, deployment, clock.RealClock{})
	defer recorder.Shutdown()

	c := &kubeadmClients{kube: kube, release: release, timings: timings, recorder: recorder}
	if err := c.buildView(dynamicClient); err != nil {
		return err
	}
	runElected(ctx, leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: kubeadm.Operator, Name: kubeadm.Operator},
			Client:     leases,
			LockConfig: resourcelock.ResourceLockConfig{Identity: leaseIdentity()},
		},
		LeaseDuration:   leaseDuration,
		RenewDeadline:   renewDeadline,
		RetryPeriod:     retryPeriod,
		ReleaseOnCancel: true,
		Callbacks:       leaderelection.LeaderCallbacks{OnStoppedLeading: func() { klog.InfoS("Not leading") }},
	}, c.start, c.controllers())
	return nil
}

// kubeadmClients holds the clients and caches that the controllers share. Only the operator's namespace, the
// control-plane nodes and their schedulers are cached, so memory does not grow with the cluster.
type kubeadmClients struct {
	kube     kubernetes.Interface
	release  bundle.Release
	timings  timing.Timings
	recorder events.Recorder

	view         *view.View
	settings     *settingswatch.Watch
	informers    []factory.Informer
	nodeInformer factory.Informer
	factories    []starter
}

func (c *kubeadmClients) buildView(dynamicClient dynamic.Interface) error {
	layout := kubeadm.Layout()
	own := narrow.Informers(c.kube, layout.Namespace, narrow.Selection{})
	schedulers := narrow.Informers(c.kube, layout.SchedulerNamespace,
		narrow.Selection{Labels: layout.SchedulerSelector})
	controlPlane := narrow.Informers(c.kube, "", narrow.Selection{Labels: layout.ControlPlaneSelector})
	lease := narrow.Informers(c.kube, layout.Lease().Namespace, narrow.Named(layout.Lease().Name))

	core := own.Core().V1()
	mirrors := schedulers.Core().V1().Pods()
	members := controlPlane.Core().V1().Nodes()
	leases := lease.Coordination().V1().Leases()
	c.view = &view.View{
		ConfigMaps: core.ConfigMaps().Lister().ConfigMaps(layout.Namespace),
		Secrets:    core.Secrets().Lister().Secrets(layout.Namespace),
		PodCache:   core.Pods().Lister(),
		Mirrors:    mirrors.Lister(),
		Nodes:      members.Lister(),
		Leases:     leases.Lister().Leases(layout.Lease().Namespace),
	}

	var err error
	c.settings, err = settingswatch.NewWatch(dynamicClient)
	c.nodeInformer = members.Informer()
	c.factories = []starter{own, schedulers, controlPlane, lease}
	c.informers = []factory.Informer{
		core.ConfigMaps().Informer(), core.Secrets().Informer(), core.Pods().Informer(),
		mirrors.Informer(), members.Informer(), narrow.LeaderChanges(leases.Informer()), c.settings,
	}
	return err
}

func (c *kubeadmClients) start(ctx context.Context) {
	for _, watches := range c.factories {
		watches.Start(ctx.Done())
	}
	go c.settings.Run(ctx)
}

func (c *kubeadmClients) controllers() []factory.Controller {
	const statusName = "Status"
	statusCtx := factory.NewSyncContext(statusName, c.recorder)
	reports := &reporter.Reporter{
		View:   c.view,
		Client: c.kube.CoreV1().ConfigMaps(kubeadm.Operator),
		Wake:   waker(statusCtx),
	}
	statuses := &status.Controller{
		Platform:     reports,
		Object:       c.settings,
		Viewers:      status.SummaryConfigMap{Cache: c.view.ConfigMaps, Client: reports.Client},
		Clock:        clock.RealClock{},
		GracePeriods: c.timings.Status,
		Wake:         waker(statusCtx),
	}

	pipelineCtx := factory.NewSyncContext(pipeline.Name, c.recorder)
	changes := c.pipeline(reports, waker(pipelineCtx))
	sync := func(ctx context.Context) error {
		err := changes.Sync(ctx)
		reports.NoteError(pipeline.Name, err)
		return err
	}

	on := func(syncCtx factory.SyncContext) *factory.Factory {
		return factory.New().WithInformers(c.informers...).ResyncEvery(resync).WithSyncContext(syncCtx)
	}
	return []factory.Controller{
		on(pipelineCtx).WithSync(syncFunc(sync)).ToController(pipeline.Name, c.recorder),
		on(statusCtx).WithSync(syncFunc(statuses.Sync)).ToController(statusName, c.recorder),
		c.agents(reports),
	}
}

// agents returns the controller of the agents' DaemonSets. Its informers are kept apart from c.informers, so that the
// pipeline, and thus a rollback, never waits for them to sync.
func (c *kubeadmClients) agents(reports *reporter.Reporter) factory.Controller {
	own := narrow.Informers(c.kube, kubeadm.Operator, narrow.Selection{})
	namespace := narrow.Informers(c.kube, "", narrow.Named(kubeadm.Operator))
	service := narrow.Informers(c.kube, metav1.NamespaceDefault, narrow.Named(apiaccess.Service))
	reservation := narrow.Informers(c.kube, "", narrow.Named(agents.ReservationPolicy))
	c.factories = append(c.factories, own, namespace, service, reservation)

	templates := own.Core().V1().PodTemplates()
	daemonSets := own.Apps().V1().DaemonSets()
	namespaces := namespace.Core().V1().Namespaces()
	endpoints := service.Discovery().V1().EndpointSlices()
	admission := reservation.Admissionregistration().V1()
	policies := admission.ValidatingAdmissionPolicies()
	bindings := admission.ValidatingAdmissionPolicyBindings()
	controller := agents.Controller{
		Policies:   policies.Lister(),
		Bindings:   bindings.Lister(),
		Client:     c.kube,
		View:       c.view,
		Templates:  templates.Lister().PodTemplates(kubeadm.Operator),
		DaemonSets: daemonSets.Lister().DaemonSets(kubeadm.Operator),
		Namespaces: namespaces.Lister(),
		Endpoints:  endpoints.Lister().EndpointSlices(metav1.NamespaceDefault),
	}
	sync := func(ctx context.Context) error {
		err := controller.Sync(ctx)
		reports.NoteError(agents.Name, err)
		return err
	}
	return factory.New().ResyncEvery(resync).WithSync(syncFunc(sync)).
		WithInformers(templates.Informer(), daemonSets.Informer(), namespaces.Informer(), endpoints.Informer()).
		WithInformers(c.nodeInformer, policies.Informer(), bindings.Informer()).
		WithBareInformers(c.informers...).
		ToController(agents.Name, c.recorder)
}

func (c *kubeadmClients) pipeline(reports pipeline.Status, wake func(time.Duration)) *pipeline.Controller {
	core := c.kube.CoreV1()
	installs := nodes.Nodes{View: c.view, Image: c.release.OperatorImage, Client: core}
	asOperator := operatorCredentials{c.kube}
	rehearser := pipeline.PodRehearser{
		ControlPlane: pipeline.ControlPlaneOf(c.kube, kubeadm.Layout(), c.release, installs, asOperator),
		Pods:         c.view.PodCache,
		ConfigMaps:   c.view.ConfigMaps,
	}

	return &pipeline.Controller{
		Release:     c.release,
		Source:      &inputs.Source{View: c.view, Settings: c.settings, APIServer: c.kube.Discovery().RESTClient()},
		Target:      installs,
		Status:      reports,
		Credentials: asOperator,
		Rehearser:   rehearser,
		Store: &pipeline.Store{
			Cache:    c.view.ConfigMaps,
			Client:   core.ConfigMaps(kubeadm.Operator),
			Recorder: c.recorder,
		},
		Archive: &pipeline.Archive{
			Secrets:    c.view.Secrets,
			ConfigMaps: c.view.ConfigMaps,
			Client:     core.Secrets(kubeadm.Operator),
		},
		Lease: pipeline.Lease{
			Name:   kubeadm.Layout().Lease(),
			Cache:  c.view.Leases,
			Client: c.kube.CoordinationV1().Leases(metav1.NamespaceSystem),
		},
		Recorder: c.recorder,
		Clock:    clock.RealClock{},
		Timings:  c.timings.Rollout,
		Wake:     wake,
	}
}

// operatorCredentials checks the API server with the operator's own credentials, since the scheduler's are only on the
// nodes.
type operatorCredentials struct{ kube kubernetes.Interface }

func (operatorCredentials) HasServingCert() bool { return false }

func (c operatorCredentials) CheckAccess(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()

	_, err := c.kube.CoordinationV1().Leases(kubeadm.Operator).Get(ctx, kubeadm.Operator, metav1.GetOptions{})
	return err
}

// The pipeline finds these optional interfaces by type assertion, so a missing method would otherwise go unnoticed.
var (
	_ pipeline.BaseTester      = pipeline.PodRehearser{}
	_ pipeline.BaseProvider    = nodes.Nodes{}
	_ pipeline.SchedulerHolder = nodes.Nodes{}
)
