// Package watch holds the operator's clients and caches. It watches the operand's namespace, the
// control-plane nodes and a few named objects, so the size of the cluster costs nothing.
package watch

import (
	"context"

	operatorv1 "github.com/openshift/api/operator/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned"
	configinformers "github.com/openshift/client-go/config/informers/externalversions"
	configv1informers "github.com/openshift/client-go/config/informers/externalversions/config/v1"
	operatorapply "github.com/openshift/client-go/operator/applyconfigurations/operator/v1"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/genericoperatorclient"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// Cluster is what every controller works with.
type Cluster struct {
	Release  bundle.Release
	Recorder events.Recorder

	REST     *rest.Config
	Kube     kubernetes.Interface
	Config   configclient.Interface
	Dynamic  dynamic.Interface
	Operator v1helpers.StaticPodOperatorClient

	// Namespaces holds all of the operand's namespace, and one config map and one secret of openshift-config-managed.
	Namespaces   v1helpers.KubeInformersForNamespaces
	Operand      informers.SharedInformerFactory
	ControlPlane informers.SharedInformerFactory
	// Singletons holds the config.openshift.io objects named "cluster".
	Singletons configv1informers.Interface

	factories []starter
}

type starter interface{ Start(stop <-chan struct{}) }

// New creates the clients. Nothing is watched until Start.
func New(config *rest.Config, release bundle.Release, recorder events.Recorder) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Burst = 50, 100 // The default of 5 a second would pace a rollout.
	c := &Cluster{Release: release, Recorder: recorder, REST: config}
	var err error
	if c.Kube, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	if c.Config, err = configclient.NewForConfig(config); err != nil {
		return nil, err
	}
	if c.Dynamic, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	var operatorInformers starter
	c.Operator, operatorInformers, err = genericoperatorclient.NewStaticPodOperatorClient(clock.RealClock{}, config,
		operatorv1.GroupVersion.WithResource("kubeschedulers"), operatorv1.GroupVersion.WithKind("KubeScheduler"), extractSpec, extractStatus)
	if err != nil {
		return nil, err
	}

	c.Namespaces = v1helpers.NewKubeInformersForNamespacesWithResyncPeriod(c.Kube, 0, openshift.OperandNamespace, openshift.ManagedNamespace)
	c.Operand = c.Namespaces.InformersFor(openshift.OperandNamespace)
	// A factory keeps the first informer that it is given for a type, so library-go gets these narrow ones.
	managed := c.Namespaces.InformersFor(openshift.ManagedNamespace)
	coreinformers.New(managed, openshift.ManagedNamespace, named(openshift.ServerCA)).ConfigMaps().Informer()
	coreinformers.New(managed, openshift.ManagedNamespace, named(openshift.ClientCertSecret)).Secrets().Informer()

	c.ControlPlane = informers.NewSharedInformerFactoryWithOptions(c.Kube, 0, informers.WithTransform(withoutBulk),
		informers.WithTweakListOptions(func(o *metav1.ListOptions) { o.LabelSelector = openshift.ControlPlane + "=" }))
	if err := c.Operand.Core().V1().Pods().Informer().SetTransform(withoutBulk); err != nil {
		return nil, err
	}
	c.factories = []starter{operatorInformers, c.Namespaces, c.ControlPlane}
	c.Singletons = c.NamedConfig(openshift.Singleton)
	return c, nil
}

// Start begins every watch that a controller has asked for.
func (c *Cluster) Start(ctx context.Context) {
	for _, factory := range c.factories {
		factory.Start(ctx.Done())
	}
}

// Named watches built-in objects of one name.
func (c *Cluster) Named(namespace, name string) informers.SharedInformerFactory {
	factory := informers.NewSharedInformerFactoryWithOptions(c.Kube, 0, informers.WithNamespace(namespace), informers.WithTweakListOptions(named(name)))
	c.factories = append(c.factories, factory)
	return factory
}

// NamedConfig watches config.openshift.io objects of one name.
func (c *Cluster) NamedConfig(name string) configv1informers.Interface {
	factory := configinformers.NewSharedInformerFactoryWithOptions(c.Config, 0, configinformers.WithTweakListOptions(named(name)))
	c.factories = append(c.factories, factory)
	return factory.Config().V1()
}

// NamedAny watches one object of any kind.
func (c *Cluster) NamedAny(resource schema.GroupVersionResource, namespace, name string) cache.SharedIndexInformer {
	factory := dynamicinformer.NewFilteredDynamicSharedInformerFactory(c.Dynamic, 0, namespace, named(name))
	c.factories = append(c.factories, factory)
	return factory.ForResource(resource).Informer()
}

func named(name string) func(*metav1.ListOptions) {
	return func(o *metav1.ListOptions) { o.FieldSelector = "metadata.name=" + name }
}

func withoutBulk(object any) (any, error) {
	switch o := object.(type) {
	case *corev1.Node:
		o.ManagedFields, o.Status.Images = nil, nil
	case *corev1.Pod:
		o.ManagedFields = nil
	}
	return object, nil
}

func extractSpec(object *unstructured.Unstructured, manager string) (*operatorapply.StaticPodOperatorSpecApplyConfiguration, error) {
	applied, err := extract(object, manager, operatorapply.ExtractKubeScheduler)
	if err != nil || applied.Spec == nil {
		return nil, err
	}
	return &applied.Spec.StaticPodOperatorSpecApplyConfiguration, nil
}

func extractStatus(object *unstructured.Unstructured, manager string) (*operatorapply.StaticPodOperatorStatusApplyConfiguration, error) {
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
