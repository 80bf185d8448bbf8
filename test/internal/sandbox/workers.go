package sandbox

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PoolLabel groups workers, and taints them so that only WorkerPods land there.
const PoolLabel = "sandbox.invalid/pool"

// GPU is a resource that every Worker has eight of.
const GPU corev1.ResourceName = "nvidia.com/gpu"

// Worker is a Node object without a kubelet: pods are bound to it, and never run.
func Worker(name, pool string) *corev1.Node {
	room := corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("8"), corev1.ResourceMemory: resource.MustParse("32Gi"),
		corev1.ResourcePods: resource.MustParse("10000"), GPU: resource.MustParse("8"),
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name:   name,
			Labels: map[string]string{PoolLabel: pool, corev1.LabelHostname: name},
		},
		Spec:   corev1.NodeSpec{Taints: []corev1.Taint{{Key: PoolLabel, Effect: corev1.TaintEffectNoSchedule}}},
		Status: corev1.NodeStatus{Capacity: room, Allocatable: room},
	}
}

// WorkerPod is a pod for one pool. It tolerates the taints that a node without a kubelet collects.
func WorkerPod(name, pool string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name:      name,
			Namespace: metav1.NamespaceDefault,
			Labels:    map[string]string{PoolLabel: pool},
		},
		Spec: corev1.PodSpec{
			NodeSelector:                  map[string]string{PoolLabel: pool},
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			TerminationGracePeriodSeconds: new(int64(0)),
			AutomountServiceAccountToken:  new(false),
			Containers:                    []corev1.Container{{Name: "pause", Image: PauseImage}},
		},
	}
}
