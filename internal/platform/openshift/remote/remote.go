// Package remote reads OpenShift's objects for the command line, straight from the API server.
package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	operatorv1 "github.com/openshift/api/operator/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	operatorclient "github.com/openshift/client-go/operator/clientset/versioned/typed/operator/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/objects"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// Objects is OpenShift's inspect.Platform.
type Objects struct {
	Kube     kubernetes.Interface
	Config   configclient.ConfigV1Interface
	Operator operatorclient.OperatorV1Interface
}

// New creates the clients. It makes no request.
func New(config *rest.Config) (inspect.Platform, error) {
	configs, configErr := configclient.NewForConfig(config)
	operators, operatorErr := operatorclient.NewForConfig(config)
	kube, kubeErr := kubernetes.NewForConfig(config)
	return Objects{Kube: kube, Config: configs, Operator: operators}, errors.Join(kubeErr, configErr, operatorErr)
}

// Proposal reads the operator's inputs.
func (o Objects) Proposal(
	ctx context.Context, state *rollout.State, object *settingsobject.Stored,
) (gate.Proposal, error) {
	read := objects.Set{Object: object}
	get := metav1.GetOptions{}
	configMaps := o.Kube.CoreV1().ConfigMaps(openshift.UserNamespace)
	var errs [5]error
	var operator *operatorv1.KubeScheduler
	operator, errs[0] = inspect.IgnoreNotFound(o.Operator.KubeSchedulers().Get(ctx, openshift.Singleton, get))
	read.Scheduler, errs[1] = inspect.IgnoreNotFound(o.Config.Schedulers().Get(ctx, openshift.Singleton, get))
	read.FeatureGate, errs[2] = inspect.IgnoreNotFound(o.Config.FeatureGates().Get(ctx, openshift.Singleton, get))
	read.Infrastructure, errs[3] = inspect.IgnoreNotFound(o.Config.Infrastructures().Get(ctx, openshift.Singleton, get))
	read.Config, errs[4] = inspect.IgnoreNotFound(configMaps.Get(ctx, openshift.UserConfigMap, get))
	if err := errors.Join(errs[:]...); err != nil {
		return gate.Proposal{}, err
	}
	if operator != nil {
		read.Operator = &operator.Spec.StaticPodOperatorSpec
		read.OperatorMeta = &operator.ObjectMeta
	}

	proposal := read.Proposal(state.Release, state.Image, &objects.ConfigReader{})
	if proposal.Unusable != nil {
		return gate.Proposal{}, fmt.Errorf("the operator lacks an input: %w", proposal.Unusable)
	}
	return proposal, nil
}

// Observe works out the state of the control plane. There are no bases, since the operator writes the whole manifest.
func (Objects) Observe(_ context.Context, seen observation.Objects) inspect.Nodes {
	return inspect.Nodes{Cluster: seen.Cluster(time.Now())}
}

// Progress reads the KubeScheduler object and the ClusterOperator.
func (o Objects) Progress(ctx context.Context, _ *rollout.State) (inspect.Progress, error) {
	get := metav1.GetOptions{}
	object, objectErr := o.Operator.KubeSchedulers().Get(ctx, openshift.Singleton, get)
	operator, operatorErr := inspect.IgnoreNotFound(o.Config.ClusterOperators().Get(ctx, openshift.Operand, get))
	if err := errors.Join(objectErr, operatorErr); err != nil {
		return inspect.Progress{}, err
	}

	status := &object.Status.StaticPodOperatorStatus
	progress := inspect.Progress{Latest: status.LatestAvailableRevision, Current: openshift.CurrentRevisions(status)}
	if operator != nil {
		progress.Health = conditions.StatusOf(operator.Status)
	}
	return progress, nil
}

// Policy returns the name in spec.policy.
func (o Objects) Policy(ctx context.Context) (string, error) {
	scheduler, err := o.Config.Schedulers().Get(ctx, openshift.Singleton, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return scheduler.Spec.Policy.Name, nil
}

// ClearPolicy removes spec.policy.
func (o Objects) ClearPolicy(ctx context.Context) error {
	patch := []byte(`{"spec":{"policy":null}}`)
	_, err := o.Config.Schedulers().Patch(ctx, openshift.Singleton, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

// Annotate sets an annotation of the KubeScheduler object.
func (o Objects) Annotate(ctx context.Context, key, value string) error {
	api := o.Operator.KubeSchedulers()
	patch := inspect.AnnotationPatch(key, value)
	_, err := api.Patch(ctx, openshift.Singleton, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

// Detect reports whether an API server is OpenShift's.
func Detect(ctx context.Context, server rest.Interface) (bool, error) {
	var served metav1.APIResourceList
	err := server.Get().AbsPath("/apis", operatorv1.GroupVersion.String()).Do(ctx).Into(&served)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	isOurs := func(resource metav1.APIResource) bool { return resource.Name == "kubeschedulers" }
	return slices.ContainsFunc(served.APIResources, isOurs), err
}
