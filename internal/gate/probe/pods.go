package probe

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// Pods creates the short-lived pods of probes and rehearsals, in a form that a cluster's policies and tools accept.
type Pods struct {
	Client kubernetes.Interface
	Layout *distribution.Layout
	// OperatorImage is the one image that every policy is known to allow. It may be "".
	OperatorImage string
}

// Create completes a pod, and creates it in the Layout's namespace.
func (p Pods) Create(ctx context.Context, pod *corev1.Pod, options metav1.CreateOptions) (*corev1.Pod, error) {
	core := p.Client.CoreV1()
	namespace := p.Layout.Namespace
	if IsCanary(pod) && p.OperatorImage != "" {
		canary := &pod.Spec.Containers[0]
		canary.Image = p.OperatorImage
		canary.Command = []string{p.Layout.Operator.Program, "--version"}
	}
	if p.Layout.PodsHaveLimits {
		for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
			for i := range containers {
				SetResources(&containers[i], "1", "256Mi")
			}
		}
	}
	// Without an owner the pod does its work all the same.
	if owner, err := core.ConfigMaps(namespace).Get(ctx, report.ConfigMap, metav1.GetOptions{}); err == nil {
		pod.OwnerReferences = ControlledBy(owner)
	}

	created, err := core.Pods(namespace).Create(ctx, pod, options)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		err = fmt.Errorf("%w; if a policy or a quota refuses it, exempt the namespace %s", err, namespace)
	}
	return created, err
}

// Delete removes a pod that Create has made.
func (p Pods) Delete(ctx context.Context, name string, options metav1.DeleteOptions) error {
	return p.Client.CoreV1().Pods(p.Layout.Namespace).Delete(ctx, name, options)
}

// ControlledBy gives a pod a controller, since `kubectl drain` stops at a pod with none.
func ControlledBy(owner *corev1.ConfigMap) []metav1.OwnerReference {
	return []metav1.OwnerReference{
		{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID, Controller: new(true)},
	}
}

// SetResources gives a container the requests and limits that it lacks, so that no LimitRange fills them in.
// It requests nothing, so that a busy node admits it and evicts nothing for it.
func SetResources(container *corev1.Container, cpuLimit, memoryLimit string) {
	fill := func(given corev1.ResourceList, cpu, memory string) corev1.ResourceList {
		filled := corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse(cpu),
			corev1.ResourceMemory: resource.MustParse(memory),
		}
		maps.Copy(filled, given)
		return filled
	}
	container.Resources.Requests = fill(container.Resources.Requests, "0", "0")
	container.Resources.Limits = fill(container.Resources.Limits, cpuLimit, memoryLimit)
}
