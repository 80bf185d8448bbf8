package run_test

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// A static pod has no pull Secrets, and a service account's would hide that a node cannot pull.
func TestAnImageIsPulledOnEachNodeAsAStaticPodsWouldBe(t *testing.T) {
	client := fake.NewClientset(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: report.ConfigMap, Namespace: kubeadm.Operator},
	})
	created := make(chan *corev1.Pod, 2)
	client.PrependReactor("create", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
		created <- action.(clienttesting.CreateAction).GetObject().(*corev1.Pod)
		return true, nil, errors.New("the test has seen enough")
	})

	bothNodes := func() []string { return []string{"a", "b"} }
	runner := run.Cluster{Client: client, Layout: kubeadm.Layout(), ReadyNodes: bothNodes}
	if _, err := runner.InspectEverywhere(t.Context(), bundle.Program{Image: "private"}); err == nil {
		t.Error("a pod that cannot be created passes")
	}
	close(created)

	nodes := sets.New[string]()
	for pod := range created {
		nodes.Insert(pod.Spec.NodeName)
		resources := pod.Spec.Containers[0].Resources
		for claim, holds := range map[string]bool{
			"has no pull Secrets": pod.Spec.ServiceAccountName == "pull-check" && pod.Spec.ImagePullSecrets == nil,
			"lets a drain pass":   metav1.GetControllerOf(pod) != nil,
			"has limits":          !resources.Limits.Cpu().IsZero() && !resources.Limits.Memory().IsZero(),
			"requests nothing":    len(resources.Requests) == 2 && resources.Requests.Cpu().IsZero(),
		} {
			if !holds {
				t.Errorf("not true: the pod %s", claim)
			}
		}
	}
	if !nodes.Equal(sets.New("a", "b")) {
		t.Errorf("it pulls on %v", sets.List(nodes))
	}
}
