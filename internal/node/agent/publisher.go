package agent

import (
	"context"
	"encoding/json"
	"time"

	"k8s.io/client-go/kubernetes"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

const writeLimit = 10 * time.Second

// publisher keeps one node's Report in the API server.
type publisher struct {
	node   string
	client corev1client.ConfigMapInterface
	cache  corelisters.ConfigMapNamespaceLister
}

// newPublisher returns a publisher once its cache of the reports has synced, or the context has ended.
func newPublisher(ctx context.Context, client kubernetes.Interface, namespace, node string) publisher {
	watched := narrow.Informers(client, namespace, narrow.Named(report.ConfigMap))
	cache := watched.Core().V1().ConfigMaps().Lister().ConfigMaps(namespace)
	watched.Start(ctx.Done())
	watched.WaitForCacheSync(ctx.Done())
	return publisher{node: node, client: client.CoreV1().ConfigMaps(namespace), cache: cache}
}

// publish writes a Report unless the API server has it already.
func (p publisher) publish(ctx context.Context, current report.Report, limit time.Duration) {
	stored, _ := p.cache.Get(report.ConfigMap) // A lister's only error is NotFound, which leaves it nil.
	if text, _ := json.Marshal(current); stored != nil && stored.Data[p.node] == string(text) {
		return
	}

	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := report.Write(ctx, p.client, p.node, &current); err != nil {
		klog.ErrorS(err, "Cannot report on this node")
		return
	}
	klog.V(2).InfoS("Reported on this node", "changed", current.Changed, "failedPod", current.FailedPod)
}
