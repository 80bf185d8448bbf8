package placer

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestWhenTheOperatorIsPlaced(t *testing.T) {
	const never = -1
	tainted := func(key string, effect corev1.TaintEffect) func(*corev1.Node) {
		return func(node *corev1.Node) { node.Spec.Taints = []corev1.Taint{{Key: key, Effect: effect}} }
	}
	for name, test := range map[string]struct {
		change func(*corev1.Node)
		second int
	}{
		"on a healthy node":        {tainted("tolerated", corev1.TaintEffectNoSchedule), 20},
		"on a cordoned one":        {func(node *corev1.Node) { node.Spec.Unschedulable = true }, 120},
		"on a tainted one":         {tainted("other", corev1.TaintEffectNoSchedule), 120},
		"on one that would evict":  {tainted("other", corev1.TaintEffectNoExecute), never},
		"on one that is not ready": {func(node *corev1.Node) { node.Status.Conditions = nil }, never},
		"on one it does not want":  {func(node *corev1.Node) { node.Labels = nil }, never},
	} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n", Labels: map[string]string{"role": "master"}}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "operator", UID: "1"}, Spec: corev1.PodSpec{
			NodeSelector: node.Labels,
			Tolerations:  []corev1.Toleration{{Key: "tolerated", Operator: corev1.TolerationOpExists}},
		}}
		test.change(node)

		client := fake.NewClientset(node)
		second := 0
		placed := never
		client.PrependReactor("create", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
			binding := action.(clienttesting.CreateAction).GetObject().(*corev1.Binding)
			if binding.UID == pod.UID && binding.Target.Name == "n" {
				placed = second
			}
			return true, nil, nil
		})
		placer := &Placer{Client: client, Node: "n"}
		for ; second < 600 && placed == never; second += 5 {
			if err := placer.place(t.Context(), []*corev1.Pod{pod}, rollouttest.At(second)); err != nil {
				t.Fatal(err)
			}
		}
		if placed != test.second {
			t.Errorf("%s it is placed at %d s", name, placed)
		}
	}
}
