package operator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/loglevel"
	"github.com/openshift/library-go/pkg/operator/revisioncontroller"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/guard"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/node"
	"github.com/openshift/library-go/pkg/operator/unsupportedconfigoverridescontroller"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/bindata"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/staticresources"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/status"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/clusteroperator"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/configobserver"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/inputs"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/resourcesync"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/staticpods"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/takeover"
)

// resync is the interval for noticing what changes without an event, such as certificates that expire and stale
// reports.
const resync = 30 * time.Second

// controllers builds all the controllers for OpenShift, each with the clients and caches that it uses.
func (c *clients) controllers() ([]factory.Controller, error) {
	static, staticErr := c.staticResources()
	guards, guardsErr := c.guards()
	syncer, syncerErr := resourcesync.New(c.view, c.operator, c.namespaces, c.kube.CoreV1(), c.recorder)
	tls := configobserver.New(c.operator, c.singletons.APIServers(), c.recorder)

	return []factory.Controller{
		c.pipeline(), c.status(), c.revisions(), c.pruner(), c.policyMirror(), c.takeover(),
		static, guards, syncer, tls,
		node.NewNodeController(openshift.Operand, c.operator, c.controlPlane, c.recorder, nil),
		unsupportedconfigoverridescontroller.NewUnsupportedConfigOverridesController(
			openshift.OperatorProgram, c.operator, c.recorder),
		loglevel.NewClusterOperatorLoggingController(withoutBodyLogging{c.operator}, c.recorder),
	}, errors.Join(staticErr, guardsErr, syncerErr)
}

// onView returns a factory for a controller that syncs whenever one of the View's caches changes.
func (c *clients) onView() *factory.Factory { return factory.New().WithInformers(c.viewInformers...) }

// whileManaged skips a sync when the operator must not write.
func (c *clients) whileManaged(sync factory.SyncFunc) factory.SyncFunc {
	return func(ctx context.Context, syncCtx factory.SyncContext) error {
		if !c.view.Managed() {
			return nil
		}
		return sync(ctx, syncCtx)
	}
}

func syncFunc(sync func(context.Context) error) factory.SyncFunc {
	return func(ctx context.Context, _ factory.SyncContext) error { return sync(ctx) }
}

func waker(syncCtx factory.SyncContext) func(time.Duration) {
	return func(after time.Duration) { syncCtx.Queue().AddAfter(factory.DefaultQueueKey, after) }
}

func (c *clients) pipeline() factory.Controller {
	const namespace = openshift.OperandNamespace
	userConfig := c.named(openshift.UserNamespace, openshift.UserConfigMap).Core().V1().ConfigMaps()
	apiServerOperator := c.namedConfig(openshift.APIServer).ClusterOperators()
	syncCtx := factory.NewSyncContext(pipeline.Name, c.recorder)

	nodes := staticpods.Nodes{
		View:      c.view,
		Image:     c.release.OperatorImage,
		PodClient: c.kube.CoreV1().Pods(namespace),
		Sources:   c.cachedConfigMaps(),
		Recorder:  c.recorder,
	}
	asScheduler := credentials.Scheduler{
		Secrets: c.view.Secrets.Secrets(namespace),
		Server:  rest.AnonymousClientConfig(c.rest),
	}
	controller := &pipeline.Controller{
		Release: c.release,
		Source: &inputs.Source{
			View:              c.view,
			Release:           c.release,
			Settings:          c.settings,
			Schedulers:        c.singletons.Schedulers().Lister(),
			FeatureGates:      c.singletons.FeatureGates().Lister(),
			Infrastructures:   c.singletons.Infrastructures().Lister(),
			APIServerOperator: apiServerOperator.Lister(),
			UserConfig:        userConfig.Lister().ConfigMaps(openshift.UserNamespace),
			APIServer:         c.kube.Discovery().RESTClient(),
		},
		Target:      nodes,
		Status:      clusteroperator.Object{Client: c.operator},
		Credentials: asScheduler,
		Rehearser: pipeline.PodRehearser{
			ControlPlane: pipeline.ControlPlaneOf(c.kube, openshift.Layout(), c.release, nodes, asScheduler),
			Pods:         c.view.PodCache,
			ConfigMaps:   c.view.ConfigMaps.ConfigMaps(namespace),
		},
		Store: &pipeline.Store{
			Cache:    c.view.ConfigMaps.ConfigMaps(namespace),
			Client:   c.kube.CoreV1().ConfigMaps(namespace),
			Recorder: c.recorder,
		},
		Archive: &pipeline.Archive{
			Secrets:    c.view.Secrets.Secrets(namespace),
			ConfigMaps: c.view.ConfigMaps.ConfigMaps(namespace),
			Client:     c.kube.CoreV1().Secrets(namespace),
		},
		Lease: pipeline.Lease{
			Name:   openshift.Layout().Lease(),
			Cache:  c.view.Leases.Leases(namespace),
			Client: c.kube.CoordinationV1().Leases(namespace),
		},
		Recorder: c.recorder,
		Clock:    clock.RealClock{},
		Timings:  c.timings.Rollout,
		Wake:     waker(syncCtx),
	}

	return c.onView().
		WithInformers(c.lease, c.settings, userConfig.Informer(), apiServerOperator.Informer()).
		WithInformers(c.singletons.Schedulers().Informer()).
		WithInformers(c.singletons.FeatureGates().Informer(), c.singletons.Infrastructures().Informer()).
		ResyncEvery(resync).WithSyncContext(syncCtx).WithSync(syncFunc(controller.Sync)).
		WithSyncDegradedOnError(c.operator).ToController(pipeline.Name, c.recorder)
}

func (c *clients) status() factory.Controller {
	const name = "Status"
	own := c.namedConfig(openshift.Operand).ClusterOperators()
	syncCtx := factory.NewSyncContext(name, c.recorder)
	controller := &status.Controller{
		Platform: &clusteroperator.Reporter{
			Object:  clusteroperator.Object{Client: c.operator},
			View:    c.view,
			Release: c.release,
			Cache:   own.Lister(),
			Client:  c.config.ConfigV1().ClusterOperators(),
			Leases:  c.kube.CoordinationV1().Leases(openshift.OperandNamespace),
		},
		Object: c.settings,
		Viewers: status.SummaryConfigMap{
			Cache:  c.view.ConfigMaps.ConfigMaps(openshift.OperandNamespace),
			Client: c.kube.CoreV1().ConfigMaps(openshift.OperandNamespace),
		},
		Clock:        clock.RealClock{},
		GracePeriods: c.timings.Status,
		Wake:         waker(syncCtx),
	}
	return c.onView().WithInformers(c.lease, c.settings, own.Informer()).ResyncEvery(time.Minute).
		WithSyncContext(syncCtx).WithSync(syncFunc(controller.Sync)).ToController(name, c.recorder)
}

func (c *clients) revisions() factory.Controller {
	const namespace = openshift.OperandNamespace
	checks := staticpods.Revisions{
		View:       c.view,
		ConfigMaps: c.kube.CoreV1().ConfigMaps(namespace),
		Secrets:    c.kube.CoreV1().Secrets(namespace),
	}
	configMaps, secrets := checks.Resources()
	controller := revisioncontroller.NewRevisionController(openshift.Operand, namespace, configMaps, secrets,
		c.operand, c.operator, c.cachedConfigMaps(), v1helpers.CachedSecretGetter(c.kube.CoreV1(), c.namespaces),
		c.recorder, checks.SourcesAreValid, checks.CopiesAreValid)
	// Wrap the controller, so that it also waits for the caches that the checks read.
	return c.onView().WithSync(controller.Sync).
		WithSyncDegradedOnError(c.operator).ToController(controller.Name(), c.recorder)
}

func (c *clients) pruner() factory.Controller {
	pruner := staticpods.Pruner{
		View:       c.view,
		Image:      c.release.OperatorImage,
		Pods:       c.kube.CoreV1().Pods(openshift.OperandNamespace),
		ConfigMaps: c.kube.CoreV1().ConfigMaps(openshift.OperandNamespace),
	}
	return c.onView().WithSync(c.whileManaged(syncFunc(pruner.Sync))).ToController("Prune", c.recorder)
}

func (c *clients) guards() (factory.Controller, error) {
	const namespace = openshift.OperandNamespace
	infrastructures := c.singletons.Infrastructures()
	wanted := func() (bool, bool, error) {
		create, known := staticpods.GuardsWanted(c.view, infrastructures.Lister())
		return create, known, nil
	}
	pods := staticpods.GuardPods{PodInterface: c.kube.CoreV1().Pods(namespace), Cache: c.view.PodCache.Pods(namespace)}

	// Every scheduler that can be taken over has /healthz; /readyz came with 1.31.
	controller, err := guard.NewGuardController(namespace, labels.Set{"app": openshift.StaticPod}.AsSelector(),
		openshift.StaticPod, openshift.OperatorProgram, fmt.Sprint(openshift.SchedulerPort), "healthz",
		new(policyv1.AlwaysAllow), c.operand, c.controlPlane, c.operator, pods, c.kube.PolicyV1(), c.kube.CoreV1(),
		c.recorder, wanted, nil)
	if err != nil {
		return nil, err
	}

	// Wrap library-go's controller, which ignores managementState and does not watch its PodDisruptionBudget.
	accounts := c.operand.Core().V1().ServiceAccounts()
	budgets := c.operand.Policy().V1().PodDisruptionBudgets()
	return c.onView().WithInformers(infrastructures.Informer(), accounts.Informer(), budgets.Informer()).
		WithSync(c.whileManaged(controller.Sync)).
		WithSyncDegradedOnError(c.operator).ToController(controller.Name(), c.recorder), nil
}

func (c *clients) staticResources() (factory.Controller, error) {
	objects, err := manifest.Read(bindata.Files, "static/*.yaml")
	if err != nil {
		return nil, err
	}

	others := staticresources.Controller{
		Client:       c.dynamic,
		FieldManager: openshift.OperatorProgram,
		Recorder:     c.recorder,
	}
	ofInstallers := others // The installers' resources have a condition of their own.
	builder := factory.New().WithInformers(c.operator.Informer())
	for _, object := range objects {
		informer := c.namedAny(manifest.Resource(object), object.GetNamespace(), object.GetName())
		builder.WithInformers(informer)

		controller := &others
		if slices.Contains([]string{"installer-sa", "kube-scheduler-installer"}, object.GetName()) {
			controller = &ofInstallers
		}
		resource := &staticresources.Resource{Wanted: object, Cache: informer.GetStore()}
		controller.Resources = append(controller.Resources, resource)
	}

	sync := func(ctx context.Context) error {
		othersErr := others.Sync(ctx) // These go first, since they include the namespace.
		installersErr := ofInstallers.Sync(ctx)
		reportErr := clusteroperator.Object{Client: c.operator}.ReportStaticResources(ctx, installersErr, othersErr)
		return errors.Join(othersErr, installersErr, reportErr)
	}
	return builder.WithSync(c.whileManaged(syncFunc(sync))).
		WithSyncDegradedOnError(c.operator).ToController("StaticResources", c.recorder), nil
}

func (c *clients) policyMirror() factory.Controller {
	const name = "PolicyMirror"
	syncCtx := factory.NewSyncContext(name, c.recorder)
	mirror := configobserver.PolicyMirror{
		Schedulers: c.singletons.Schedulers().Lister(),
		Policies:   c.kube.CoreV1().ConfigMaps(openshift.UserNamespace),
		Mirrors:    c.cachedConfigMaps(),
		Recorder:   c.recorder,
		Wake:       waker(syncCtx),
	}
	configMaps := c.operand.Core().V1().ConfigMaps()
	return factory.New().
		WithInformers(c.operator.Informer(), c.singletons.Schedulers().Informer(), configMaps.Informer()).
		WithSyncContext(syncCtx).WithSync(c.whileManaged(syncFunc(mirror.Sync))).
		WithSyncDegradedOnError(c.operator).ToController(name, c.recorder)
}

func (c *clients) takeover() factory.Controller {
	controller := &takeover.Controller{
		Object:   c.operator,
		State:    c.view.State,
		Bindings: c.kube.RbacV1(),
		Recorder: c.recorder,
	}
	return c.onView().WithSync(c.whileManaged(syncFunc(controller.Sync))).ToController("Takeover", c.recorder)
}
