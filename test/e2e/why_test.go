package e2e

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

func whyNotPlaced(b bed) {
	pool := b.Pool("a", "b")
	pod := func(name string, shape func(*corev1.Pod)) *corev1.Pod {
		created := sandbox.WorkerPod(name, pool)
		shape(created)
		b.Create(created)
		return created
	}
	answered := func(p *corev1.Pod) bool { return probe.AnswerTo(p) != probe.Answer{} }

	b.AwaitPod(pod("huge", requesting(corev1.ResourceCPU, "100")), "answered", answered)
	b.Sh("oc scheduler why huge").Expect(1, "fits on no node", "2 nodes  Insufficient cpu", "3 nodes  didn't match")

	faulty := pod("faulty", func(p *corev1.Pod) {
		p.Spec.Affinity = probe.SchedulerErrorPod(openshift.Layout(), "", "", nil).Spec.Affinity
	})
	b.AwaitPod(faulty, "answered", answered)
	b.Sh("oc scheduler why pod/faulty").Expect(1, "SchedulerError", "More nodes will not help", "not-a-number")

	pod("gated", func(p *corev1.Pod) {
		p.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/quota"}}
	})
	b.Sh("oc scheduler why gated -o json").Expect(1, `"verdict": "Gated"`, "example.com/quota")

	pod("lost", func(p *corev1.Pod) { p.Spec.SchedulerName = "default-schedular" })
	b.Sh("oc scheduler why lost").Expect(1, "Nobody has served", `did you mean "default-scheduler"`)

	// With no kubelet to end them, displaced pods stay, and the pod that displaced them goes on waiting.
	for _, name := range []string{"low-a", "low-b"} {
		low := pod(name, func(p *corev1.Pod) {
			requesting(corev1.ResourceCPU, "8")(p)
			p.Spec.TerminationGracePeriodSeconds = new(int64(3600))
		})
		b.AwaitPod(low, "bound", func(p *corev1.Pod) bool { return p.Spec.NodeName != "" })
	}

	b.Sh("oc scheduler why low-a").Expect(0, "placed on the node "+pool)

	b.Sh("oc create priorityclass urgent --value=1000").Expect(0)
	urgent := sandbox.WorkerPod("urgent", pool)
	oneCPU(urgent)
	urgent.Spec.PriorityClassName = "urgent"
	b.Eventually("the priority class to be known", func() error {
		_, err := b.Kube.CoreV1().Pods(urgent.Namespace).Create(b.Ctx(), urgent, metav1.CreateOptions{})
		return err
	})
	b.AwaitPod(urgent, "nominated", func(p *corev1.Pod) bool { return p.Status.NominatedNodeName != "" })
	b.Sh("oc scheduler why urgent").Expect(1, "nominated for the node "+pool)

	b.Sh("oc scheduler why nothing").Expect(2, "no pod", "-n")
}
