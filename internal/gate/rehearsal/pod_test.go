package rehearsal

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// The sandbox has no network policy and few taints, so it would not show these mistakes.
func TestThePodSuitsARealCluster(t *testing.T) {
	rendered, _ := bundle.Render(bundle.Inputs{Layout: openshift.Layout()})
	client := fake.NewClientset()
	runner := PodRunner{Cluster: run.Cluster{Client: client, Layout: openshift.Layout()}, Node: "n"}
	group := runner.NewGroup()
	if _, err := runner.Start(t.Context(), Launch{Group: group, Bundle: rendered}); err != nil {
		t.Fatal(err)
	}

	pod, err := client.CoreV1().Pods(openshift.OperandNamespace).Get(t.Context(), group.Name, metav1.GetOptions{})
	if err != nil {
		t.Fatal(err)
	}

	scheduler := pod.Spec.Containers[0]
	everything := []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	portArg := scheduler.Args[len(scheduler.Args)-2]
	for claim, holds := range map[string]bool{
		"is pinned, on the host's network": pod.Spec.NodeName == "n" && pod.Spec.HostNetwork,
		"tolerates everything":             slices.Equal(pod.Spec.Tolerations, everything),
		"has none of the operand's labels": pod.Labels["app"]+pod.Labels["scheduler"]+pod.Labels["revision"] == "",
		"listens on loopback":              slices.Contains(scheduler.Args, "--bind-address=127.0.0.1"),
		"leaves port 10259 alone":          scheduler.Ports == nil && strings.HasPrefix(portArg, "--secure-port=2"),
		"is a management workload":         pod.Annotations["target.workload.openshift.io/management"] != "",
		"displaces nothing":                scheduler.Resources.Requests == nil && pod.Spec.PriorityClassName == "",
	} {
		if !holds {
			t.Errorf("not true: the pod %s", claim)
		}
	}
}
