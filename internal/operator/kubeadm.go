package operator

import (
	"context"
	"errors"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/openshift/library-go/pkg/controller/controllercmd"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/events"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/narrow"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/status"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/inputs"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/nodes"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/reporter"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/view"
)

// RunOnKubeadm works until the context ends or the lease is lost.
func RunOnKubeadm(ctx context.Context, process *controllercmd.ControllerContext, release bundle.Release) error {
	config := rest.CopyConfig(process.KubeConfig)
	config.QPS, config.Burst = 50, 100
	kube, kubeErr := kubernetes.NewForConfig(config)
	anyKind, anyKindErr := dynamic.NewForConfig(config)
	if err := errors.Join(kubeErr, anyKindErr); err != nil {
		return err
	}

	c := &kubeadmClients{kube: kube, release: release, recorder: process.EventRecorder}
	if err := c.buildView(anyKind); err != nil {
		return err
	}
	return lead(ctx, process, configv1.LeaderElection{Name: kubeadm.Operator}, c.start, c.controllers())
}

// kubeadmClients is all that the wiring hands out. Its caches hold the operator's namespace,
// the control-plane nodes and their schedulers, so the size of the cluster costs nothing.
type kubeadmClients struct {
	kube     kubernetes.Interface
	release  bundle.Release
	recorder events.Recorder

	view      *view.View
	settings  *settingsobject.Watch
	informers []factory.Informer
	factories []starter
}

func (c *kubeadmClients) buildView(anyKind dynamic.Interface) error {
	layout := kubeadm.Layout()
	own := narrow.Informers(c.kube, layout.Namespace, narrow.Selection{})
	schedulers := narrow.Informers(c.kube, layout.SchedulerNamespace,
		narrow.Selection{Labels: layout.SchedulerSelector})
	controlPlane := narrow.Informers(c.kube, "", narrow.Selection{Labels: layout.ControlPlaneSelector()})
	lease := narrow.Informers(c.kube, layout.Lease().Namespace, narrow.Named(layout.Lease().Name))

	core, mirrors := own.Core().V1(), schedulers.Core().V1().Pods()
	members, leases := controlPlane.Core().V1().Nodes(), lease.Coordination().V1().Leases()
	c.view = &view.View{
		ConfigMaps: core.ConfigMaps().Lister().ConfigMaps(layout.Namespace),
		Secrets:    core.Secrets().Lister().Secrets(layout.Namespace),
		PodCache:   core.Pods().Lister(),
		Mirrors:    mirrors.Lister(),
		Nodes:      members.Lister(),
		Leases:     leases.Lister().Leases(layout.Lease().Namespace),
	}

	var err error
	c.settings, err = settingsobject.NewWatch(anyKind)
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
		Platform: reports,
		Object:   c.settings,
		Viewers:  status.SummaryConfigMap{Cache: c.view.ConfigMaps, Client: reports.Client},
		Clock:    clock.RealClock{},
		Wake:     waker(statusCtx),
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
		on(pipelineCtx).WithSync(plain(sync)).ToController(pipeline.Name, c.recorder),
		on(statusCtx).WithSync(plain(statuses.Sync)).ToController(statusName, c.recorder),
	}
}

func (c *kubeadmClients) pipeline(reports pipeline.Status, wake func(time.Duration)) *pipeline.Controller {
	core := c.kube.CoreV1()
	installs := nodes.Nodes{View: c.view, Image: c.release.OperatorImage, Client: core}
	stage := &pipeline.OverlayStage{Bases: c.view.Bases, Mirror: c.view.Mirror, PodStage: pipeline.PodStage{
		Client:        c.kube,
		Layout:        kubeadm.Layout(),
		Nodes:         installs,
		Credentials:   ownAccess{c.kube},
		OperatorImage: c.release.OperatorImage,
		Pods:          c.view.PodCache,
		ConfigMaps:    c.view.ConfigMaps,
	}}

	return &pipeline.Controller{
		Release:     c.release,
		Inputs:      &inputs.Source{View: c.view, Settings: c.settings, APIServer: c.kube.Discovery().RESTClient()},
		Nodes:       installs,
		Status:      reports,
		Credentials: ownAccess{c.kube},
		Stage:       stage,
		Bases:       stage,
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
		// It has no Client: a lease of 15 s runs out soon enough by itself.
		Lease:    pipeline.Lease{Name: kubeadm.Scheduler, Cache: c.view.Leases},
		Recorder: c.recorder,
		Clock:    clock.RealClock{},
		Wake:     wake,
	}
}

// ownAccess stands in for the scheduler's credentials, which are only on the nodes.
type ownAccess struct{ kube kubernetes.Interface }

func (ownAccess) HasServingCert() bool { return false }

func (a ownAccess) Try(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()

	_, err := a.kube.CoordinationV1().Leases(kubeadm.Operator).Get(ctx, kubeadm.Operator, metav1.GetOptions{})
	return err
}
