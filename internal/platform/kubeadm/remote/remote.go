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

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/objects"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Objects is kubeadm's inspect.Platform.
type Objects struct {
	Kube    kubernetes.Interface
	Dynamic dynamic.Interface
}

// New creates the clients. It makes no request.
func New(config *rest.Config) (inspect.Platform, error) {
	kube, kubeErr := kubernetes.NewForConfig(config)
	dynamicClient, dynamicErr := dynamic.NewForConfig(config)
	return Objects{kube, dynamicClient}, errors.Join(kubeErr, dynamicErr)
}

// Proposal reads the operator's inputs.
func (o Objects) Proposal(
	ctx context.Context, state *rollout.State, object *settingsobject.Stored,
) (gate.Proposal, error) {
	status, err := o.status(ctx)
	return objects.Proposal(state, object, status), err
}

// Observe works out the state of the control plane, using the agents' pods as well.
// If those cannot be listed, it relies on the agents' last reports.
func (o Objects) Observe(ctx context.Context, seen observation.Objects) inspect.Nodes {
	selection := metav1.ListOptions{LabelSelector: observation.AgentSelector}
	if agents, err := o.Kube.CoreV1().Pods(kubeadm.Operator).List(ctx, selection); err == nil {
		for i := range agents.Items {
			seen.Pods = append(seen.Pods, &agents.Items[i])
		}
	}
	return inspect.Nodes{Cluster: seen.ClusterOverBases(), Bases: seen.Bases()}
}

// LacksControlPlane reports whether the cluster has no control-plane node. It is false if nodes cannot be listed.
func (o Objects) LacksControlPlane(ctx context.Context) bool {
	nodes, err := o.Kube.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: kubeadm.ControlPlane})
	return err == nil && len(nodes.Items) == 0
}

func (o Objects) status(ctx context.Context) (*corev1.ConfigMap, error) {
	configMaps := o.Kube.CoreV1().ConfigMaps(kubeadm.Operator)
	return inspect.IgnoreNotFound(configMaps.Get(ctx, kubeadm.StatusConfigMap, metav1.GetOptions{}))
}

// Progress reads the operator's status.
func (o Objects) Progress(ctx context.Context, state *rollout.State) (inspect.Progress, error) {
	stored, err := o.status(ctx)
	return inspect.Progress{Latest: state.LastEntry().Revision, Health: kubeadm.StatusIn(stored)}, err
}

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
