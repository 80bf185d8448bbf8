package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/standin"
)

// OperatorPod returns the pod whose operator holds the lease.
func (s *Sandbox) OperatorPod(ctx context.Context) (*corev1.Pod, error) {
	operator := s.Layout().Operator
	lease, err := s.Kube.CoordinationV1().Leases(operator.Namespace).Get(ctx, operator.Lease, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if lease.Spec.HolderIdentity == nil || *lease.Spec.HolderIdentity == "" {
		return nil, errors.New("no operator holds the lease")
	}

	name, _, _ := strings.Cut(*lease.Spec.HolderIdentity, "_")
	return s.Kube.CoreV1().Pods(operator.Namespace).Get(ctx, name, metav1.GetOptions{})
}

// ProcessOf returns the id, on the pod's node, of a running container's process. "" names a pod's only container.
func (s *Sandbox) ProcessOf(ctx context.Context, pod *corev1.Pod, container string) (string, error) {
	i := slices.IndexFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Running != nil && (container == "" || status.Name == container)
	})
	notRunning := fmt.Errorf("the pod %s has no running container %s", pod.Name, container)
	if i < 0 {
		return "", notRunning
	}

	id := pod.Status.ContainerStatuses[i].ContainerID
	if process, isStandIns := strings.CutPrefix(id, standin.IDPrefix); isStandIns {
		_, err := s.Exec(ctx, pod.Spec.NodeName, "test", "-d", "/proc/"+process)
		return process, err
	}

	tasks, err := s.Exec(ctx, pod.Spec.NodeName, "ctr", "--namespace=k8s.io", "tasks", "list")
	for line := range strings.Lines(tasks) {
		task := strings.Fields(line)
		if len(task) == 3 && "containerd://"+task[0] == id && task[2] == "RUNNING" {
			return task[1], nil
		}
	}
	return "", errors.Join(err, notRunning)
}
