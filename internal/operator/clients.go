package operator

import (
	"context"
	"errors"

	operatorv1 "github.com/openshift/api/operator/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned"
	configinformers "github.com/openshift/client-go/config/informers/externalversions"
	configv1informers "github.com/openshift/client-go/config/informers/externalversions/config/v1"
	operatorapply "github.com/openshift/client-go/operator/applyconfigurations/operator/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/genericoperatorclient"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/settingswatch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// clients holds the clients and caches that the controllers share on OpenShift. Only the operand's namespace, the
// control-plane nodes and a few named objects are cached, so memory does not grow with the cluster.
type clients struct {
	release  bundle.Release
	timings  timing.Timings
	recorder events.Recorder

	rest     *rest.Config
	kube     kubernetes.Interface
	config   configclient.Interface
	dynamic  dynamic.Interface
	operator v1helpers.StaticPodOperatorClient

	namespaces   v1helpers.KubeInformersForNamespaces
	operand      informers.SharedInformerFactory
	controlPlane informers.SharedInformerFactory
	// singletons holds the config.openshift.io objects named "cluster".
	singletons configv1informers.Interface
	lease      cache.SharedIndexInformer
	settings   *settingswatch.Watch

	view          *view.View
	viewInformers []factory.Informer
	factories     []starter
}

type starter interface{ Start(stop <-chan struct{}) }

// newClients creates the clients and informers. The informers do not run until start is called.
func newClients(config *rest.Config, release bundle.Release, recorder events.Recorder) (*clients, error) {
	config = rest.CopyConfig(config)
	config.QPS = 50
	config.Burst = 100 // The default of 5 requests a second would slow a rollout down.
	c := &clients{release: release, recorder: recorder, rest: config}

	var errs [4]error
	var operatorInformers starter
	c.kube, errs[0] = kubernetes.NewForConfig(config)
	c.config, errs[1] = configclient.NewForConfig(config)
	c.dynamic, errs[2] = dynamic.NewForConfig(config)
	c.operator, operatorInformers, errs[3] = genericoperatorclient.NewStaticPodOperatorClient(clock.RealClock{}, config,
		operatorv1.GroupVersion.WithResource("kubeschedulers"), operatorv1.GroupVersion.WithKind("KubeScheduler"),
		extractSpec, extractStatus)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}

	c.namespaces = v1helpers.NewKubeInformersForNamespacesWithResyncPeriod(c.kube, 0,
		openshift.OperandNamespace, openshift.ManagedNamespace)
	c.operand = c.namespaces.InformersFor(openshift.OperandNamespace)
	c.controlPlane = narrow.Informers(c.kube, "", narrow.Selection{Labels: openshift.ControlPlane + "="})
	c.factories = []starter{operatorInformers, c.namespaces, c.controlPlane}
	c.singletons = c.namedConfig(openshift.Singleton)

	var err error
	c.settings, err = settingswatch.NewWatch(c.dynamic)
	return c, errors.Join(err, c.buildView())
}

func (c *clients) buildView() error {
	// A factory keeps the first informer that is registered for a type.
	// Register these, which each watch one name, before library-go asks for informers of the whole namespace.
	managed := func(name string) coreinformers.Interface {
		shared := c.namespaces.InformersFor(openshift.ManagedNamespace)
		return coreinformers.New(shared, openshift.ManagedNamespace, narrow.Named(name).Apply)
	}
	core := c.operand.Core().V1()
	nodes := c.controlPlane.Core().V1().Nodes()
	c.viewInformers = []factory.Informer{
		managed(openshift.ServerCA).ConfigMaps().Informer(),
		managed(openshift.ClientCertSecret).Secrets().Informer(),
		c.operator.Informer(), nodes.Informer(),
		core.Pods().Informer(), core.ConfigMaps().Informer(), core.Secrets().Informer(),
	}

	leases := c.named(openshift.OperandNamespace, openshift.Operand).Coordination().V1().Leases()
	c.lease = leases.Informer()
	c.view = &view.View{
		Object:     c.operator,
		ConfigMaps: c.namespaces.ConfigMapLister(),
		Secrets:    c.namespaces.SecretLister(),
		PodCache:   core.Pods().Lister(),
		Nodes:      nodes.Lister(),
		Leases:     leases.Lister(),
	}
	return core.Pods().Informer().SetTransform(narrow.DropUnusedFields)
}

// start begins every watch that a controller has asked for.
func (c *clients) start(ctx context.Context) {
	for _, watches := range c.factories {
		watches.Start(ctx.Done())
	}
	go c.settings.Run(ctx)
}

// cachedConfigMaps reads from the cache and writes to the API server.
func (c *clients) cachedConfigMaps() corev1client.ConfigMapsGetter {
	return v1helpers.CachedConfigMapGetter(c.kube.CoreV1(), c.namespaces)
}

// named watches built-in objects of one name.
func (c *clients) named(namespace, name string) informers.SharedInformerFactory {
	watches := narrow.Informers(c.kube, namespace, narrow.Named(name))
	c.factories = append(c.factories, watches)
	return watches
}

// namedConfig watches config.openshift.io objects of one name.
func (c *clients) namedConfig(name string) configv1informers.Interface {
	only := configinformers.WithTweakListOptions(narrow.Named(name).Apply)
	watches := configinformers.NewSharedInformerFactoryWithOptions(c.config, 0, only)
	c.factories = append(c.factories, watches)
	return watches.Config().V1()
}

// namedAny watches one object of any kind.
func (c *clients) namedAny(resource schema.GroupVersionResource, namespace, name string) cache.SharedIndexInformer {
	byName := narrow.Named(name)
	watches := dynamicinformer.NewFilteredDynamicSharedInformerFactory(c.dynamic, 0, namespace, byName.Apply)
	c.factories = append(c.factories, watches)
	return watches.ForResource(resource).Informer()
}

func extractSpec(
	object *unstructured.Unstructured, manager string,
) (*operatorapply.StaticPodOperatorSpecApplyConfiguration, error) {
	applied, err := extract(object, manager, operatorapply.ExtractKubeScheduler)
	if err != nil || applied.Spec == nil {
		return nil, err
	}
	return &applied.Spec.StaticPodOperatorSpecApplyConfiguration, nil
}

func extractStatus(
	object *unstructured.Unstructured, manager string,
) (*operatorapply.StaticPodOperatorStatusApplyConfiguration, error) {
	applied, err := extract(object, manager, operatorapply.ExtractKubeSchedulerStatus)
	if err != nil || applied.Status == nil {
		return nil, err
	}
	return &applied.Status.StaticPodOperatorStatusApplyConfiguration, nil
}

func extract(object *unstructured.Unstructured, manager string,
	from func(*operatorv1.KubeScheduler, string) (*operatorapply.KubeSchedulerApplyConfiguration, error),
) (*operatorapply.KubeSchedulerApplyConfiguration, error) {
	typed := &operatorv1.KubeScheduler{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, typed); err != nil {
		return nil, err
	}
	return from(typed, manager)
}
