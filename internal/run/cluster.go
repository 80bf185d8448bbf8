package run

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// Cluster creates short-lived pods in the Layout's namespace, in a form that a site's policies and tools accept.
type Cluster struct {
	Client kubernetes.Interface
	Layout *distribution.Layout
	// OperatorImage is the operator's own image, the only one that every admission policy is known to allow.
	OperatorImage string
	Owner         Owner
	// ReadyNodes lists the ready control-plane nodes. Waiting for a pod ends as soon as its node is not among them.
	ReadyNodes func() []string
}

// Owner is who has created a pod.
type Owner string

// The operator removes its own leftovers at once, and the command line's when they are too old to be in use.
const (
	Operator    Owner = "operator"
	CommandLine Owner = "command-line"
)

// CreatePod creates a pod, with a controller reference, and with limits if the Layout asks for them.
func (c Cluster) CreatePod(ctx context.Context, pod *corev1.Pod, options metav1.CreateOptions) (*corev1.Pod, error) {
	core := c.Client.CoreV1()
	namespace := c.Layout.Namespace
	if c.Layout.PodsHaveLimits {
		for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
			for i := range containers {
				SetResources(&containers[i], "1", "256Mi")
			}
		}
	}
	// The pod also works without an owner, so an error here is ignored.
	if owner, err := core.ConfigMaps(namespace).Get(ctx, report.ConfigMap, metav1.GetOptions{}); err == nil {
		pod.OwnerReferences = ControlledBy(owner)
	}

	created, err := core.Pods(namespace).Create(ctx, pod, options)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		err = fmt.Errorf("%w; if a policy or a quota refuses it, exempt the namespace %s", err, namespace)
	}
	return created, err
}

// ControlledBy returns a controller reference to a config map, since `kubectl drain` refuses a pod with no controller.
func ControlledBy(owner *corev1.ConfigMap) []metav1.OwnerReference {
	return []metav1.OwnerReference{
		{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID, Controller: new(true)},
	}
}
