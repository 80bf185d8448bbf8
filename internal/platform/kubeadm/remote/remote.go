// Package remote reads a kubeadm cluster for the command line, straight from the API server.
package remote

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Objects is kubeadm's inspect.Platform.
type Objects struct {
	Kube    kubernetes.Interface
	Dynamic dynamic.Interface
}

// New creates the clients, and calls nothing yet.
func New(config *rest.Config) (inspect.Platform, error) {
	kube, kubeErr := kubernetes.NewForConfig(config)
	anyKind, anyKindErr := dynamic.NewForConfig(config)
	return Objects{kube, anyKind}, errors.Join(kubeErr, anyKindErr)
}

// Settings reads only whether a removal has been accepted, since kubeadm has no objects of its own for settings.
func (o Objects) Settings(ctx context.Context, state rollout.State, _ *corev1.ConfigMap) (inspect.Settings, error) {
	settings := inspect.Settings{State: state, Managed: true}
	settings.Inputs = bundle.Inputs{Layout: kubeadm.Layout(), Image: state.Image}

	status, err := o.status(ctx)
	if status != nil {
		settings.SetRemovalAnnotations(status.Annotations)
	}
	return settings, err
}

func (o Objects) status(ctx context.Context) (*corev1.ConfigMap, error) {
	configMaps := o.Kube.CoreV1().ConfigMaps(kubeadm.Operator)
	return inspect.Optional(configMaps.Get(ctx, kubeadm.StatusConfigMap, metav1.GetOptions{}))
}

// Progress reads the operator's status.
func (o Objects) Progress(ctx context.Context, state *rollout.State) (inspect.Progress, error) {
	stored, err := o.status(ctx)
	return inspect.Progress{Latest: state.LastEntry().Revision, Health: kubeadm.StatusIn(stored)}, err
}

// Policy is never in an object here.
func (Objects) Policy(context.Context) (string, error) { return "", nil }

// ClearPolicy has nothing to clear.
func (Objects) ClearPolicy(context.Context) error { return nil }

// Annotate sets an annotation of the SchedulerSettings object, or of the status's config map if there is none.
func (o Objects) Annotate(ctx context.Context, key, value string) error {
	patch := inspect.AnnotationPatch(key, value)
	api := o.Dynamic.Resource(settingsv1.Resource)
	_, err := api.Patch(ctx, settingsv1.Name, types.MergePatchType, patch, metav1.PatchOptions{})
	if apierrors.IsNotFound(err) {
		configMaps := o.Kube.CoreV1().ConfigMaps(kubeadm.Operator)
		_, err = configMaps.Patch(ctx, kubeadm.StatusConfigMap, types.MergePatchType, patch, metav1.PatchOptions{})
	}
	return err
}
