package testbed

import (
	"fmt"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

// Contest is two equal pods that each need a whole worker of one pool.
type Contest struct {
	Pool          string
	First, Second *corev1.Pod
}

// NewContest creates neither pod.
func NewContest(pool string) Contest {
	return Contest{pool, WholeWorkerPod("first-"+pool, pool), WholeWorkerPod("second-"+pool, pool)}
}

// WholeWorkerPod asks for every GPU of a worker.
func WholeWorkerPod(name, pool string) *corev1.Pod {
	pod := sandbox.WorkerPod(name, pool)
	pod.Spec.Containers[0].Resources.Limits = corev1.ResourceList{sandbox.GPU: resource.MustParse("8")}
	return pod
}

// DenyFirstPods denies the binding of every Contest's first pod.
func (b Bed) DenyFirstPods() (lift func()) {
	b.T.Helper()
	return b.Deny("CREATE", "pods/binding", "request.name.startsWith('first-')")
}

func (b Bed) denials(pod *corev1.Pod) (count int) {
	for _, r := range Must(observe.Requests(b.Sandbox, time.Time{}))(b.T) {
		if r.Resource == "pods/binding" && r.Name == pod.Name && r.Code == http.StatusUnprocessableEntity {
			count++
		}
	}
	return count
}

// AwaitDenials waits until the API server has denied a pod's binding so many times.
func (b Bed) AwaitDenials(pod *corev1.Pod, count int) {
	b.T.Helper()
	b.Eventually(fmt.Sprint(count, " denials of ", pod.Name), func() error {
		denials := b.denials(pod)
		return Unless(denials >= count, "there were %d", denials)
	})
}

// AwaitDenying waits until DenyFirstPods has reached the scheduler's own API server, which may be one of several.
func (b Bed) AwaitDenying(pool string) {
	b.T.Helper()
	b.Eventually("the scheduler to be denied", func() error {
		trial := sandbox.WorkerPod("first-trial-"+rand.String(5), pool)
		wasDenied := false
		b.Create(trial)
		b.AwaitPod(trial, "bound or denied", func(p *corev1.Pod) bool {
			wasDenied = b.denials(trial) > 0
			return wasDenied || p.Spec.NodeName != ""
		})
		b.Sh("oc delete pod $1", trial.Name).Expect(0)
		return Unless(wasDenied, "it still binds")
	})
}

// AwaitAnswer waits until a scheduler has bound a pod or turned it down.
func (b Bed) AwaitAnswer(pod *corev1.Pod) *corev1.Pod {
	b.T.Helper()
	return b.AwaitPod(pod, "answered", func(p *corev1.Pod) bool { return len(p.Status.Conditions) > 0 })
}

// AwaitBinding waits until a pod has a node, and returns that.
func (b Bed) AwaitBinding(pod *corev1.Pod) string {
	b.T.Helper()
	return b.AwaitPod(pod, "bound", func(p *corev1.Pod) bool { return p.Spec.NodeName != "" }).Spec.NodeName
}

// ExpectFirstWins waits until one of the two pods is bound.
func (b Bed) ExpectFirstWins(c Contest) {
	b.T.Helper()
	var winners string
	b.Eventually("a winner in "+c.Pool, func() error {
		const list = "oc get pods -o name -l $1=$2 --field-selector=spec.nodeName!= | grep -e /first- -e /second-"
		winners = b.Sh(list, sandbox.PoolLabel, c.Pool).Stdout
		return Unless(winners != "", "neither pod is bound")
	})
	if winners != "pod/"+c.First.Name+"\n" {
		b.T.Errorf("the room went to %s", winners)
	}
}
