package conformance

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// newClient gives out resource versions, which the fake does not by itself.
func newClient() *fake.Clientset {
	client := fake.NewClientset()
	versions := 0
	client.PrependReactor("*", "configmaps", func(action clienttesting.Action) (bool, runtime.Object, error) {
		if write, isWrite := action.(clienttesting.CreateAction); isWrite {
			versions++
			return false, nil, meta.NewAccessor().SetResourceVersion(write.GetObject(), strconv.Itoa(versions))
		}
		return false, nil, nil
	})
	return client
}

// kubelets are those of a platform whose schedulers are static pods.
type kubelets struct {
	*world
	layout *distribution.Layout
}

func newKubelets(w *world, layout *distribution.Layout) kubelets {
	for _, name := range nodeNames {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		w.must(w.client.Tracker().Add(node))
	}
	return kubelets{w, layout}
}

// runInstallers ends each new installer, and starts the pod that it would have written.
func (k kubelets) runInstallers(podOf func(revision int32, attempt int) *corev1.Pod) {
	pods := k.client.CoreV1().Pods(k.layout.Namespace)
	list, err := pods.List(k.Context(), metav1.ListOptions{})
	k.must(err)

	for _, pod := range list.Items {
		installer, isInstaller := observation.InstallerOn(&pod, pod.Spec.NodeName)
		if !isInstaller || pod.Status.Phase != "" {
			continue
		}
		pod.Status.Phase = corev1.PodSucceeded
		exited := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{State: exited}}
		_, err := pods.Update(k.Context(), &pod, metav1.UpdateOptions{})
		k.must(err)
		k.start(pod.Spec.NodeName, podOf(installer.Revision, installer.Attempt))
	}
}

func (k kubelets) start(node string, pod *corev1.Pod) {
	pod.Name = k.layout.MirrorPod(node)
	pod.Spec.NodeName = node
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "kube-scheduler", Ready: true, State: running}}

	pods := k.client.CoreV1().Pods(k.layout.SchedulerNamespace)
	_ = pods.Delete(k.Context(), pod.Name, metav1.DeleteOptions{}) // At first there is none.
	_, err := pods.Create(k.Context(), pod, metav1.CreateOptions{})
	k.must(err)
}

func (k kubelets) crash(node string) {
	pods := k.client.CoreV1().Pods(k.layout.SchedulerNamespace)
	pod, err := pods.Get(k.Context(), k.layout.MirrorPod(node), metav1.GetOptions{})
	k.must(err)

	exit := &corev1.ContainerStateTerminated{ExitCode: 1, Message: "panic: boom", FinishedAt: metav1.Now()}
	pod.Status.Conditions = nil
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: "kube-scheduler", RestartCount: 1, State: corev1.ContainerState{Terminated: exit}},
	}
	_, err = pods.Update(k.Context(), pod, metav1.UpdateOptions{})
	k.must(err)
}
