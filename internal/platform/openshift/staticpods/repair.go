package staticpods

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/apiserver/jsonpatch"
	"github.com/openshift/library-go/pkg/controller/factory"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// newNodeRepair installs the scheduler again on a node that has lost it (library-go#2178).
func newNodeRepair(cluster *watch.Cluster) factory.Controller {
	installed := func(node rollout.Node) bool {
		if node.Target == 0 {
			return node.Current > 0
		}
		return slices.ContainsFunc(cluster.Pods(), func(pod *corev1.Pod) bool {
			return pod.Spec.NodeName == node.Name && strings.HasPrefix(pod.Name, fmt.Sprintf("installer-%d-", node.Target)) && installerSucceeded(pod)
		})
	}
	created := func(revision int32) time.Time {
		if status := cluster.ConfigMap(openshift.OperandNamespace, openshift.Revisioned(openshift.RevisionStatusConfigMap, revision)); status != nil {
			return status.CreationTimestamp.Time
		}
		return time.Time{}
	}
	var timers rollout.Timers
	sync := func(ctx context.Context, syncCtx factory.SyncContext) error {
		nodes, err := cluster.Observe()
		if err != nil {
			return err
		}
		timers.Begin(time.Now())
		lost := rollout.Lost(nodes, installed, created, &timers)
		watch.WakeFor(syncCtx, &timers)
		if lost == "" {
			return nil
		}
		return forget(ctx, cluster, lost)
	}
	return factory.New().WithInformers(cluster.RolloutInformers()...).
		WithSync(cluster.WhileManaged(sync)).WithSyncDegradedOnError(cluster.Operator).ToController("NodeRepair", cluster.Recorder)
}

// forget makes library-go see the node as new. A revision may never go down, so its whole status is removed.
func forget(ctx context.Context, cluster *watch.Cluster, node string) error {
	cluster.Recorder.Warningf("SchedulerReinstalled", "The node %s is ready but has no scheduler pod; installing it again", node)
	if err := cluster.Kube.CoreV1().Pods(openshift.OperandNamespace).DeleteCollection(ctx, *metav1.NewDeleteOptions(0),
		metav1.ListOptions{LabelSelector: "app=installer", FieldSelector: "spec.nodeName=" + node}); err != nil {
		return err
	}
	_, status, _, err := cluster.Operator.GetStaticPodOperatorState()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(status.NodeStatuses, func(n operatorv1.NodeStatus) bool { return n.NodeName == node })
	if i < 0 {
		return nil
	}
	path := fmt.Sprint("/status/nodeStatuses/", i)
	return cluster.Operator.PatchStaticOperatorStatus(ctx, jsonpatch.New().WithRemove(path, jsonpatch.NewTestCondition(path+"/nodeName", node)))
}
