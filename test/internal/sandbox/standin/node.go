package standin

import (
	"context"
	"log"
	"runtime"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationapply "k8s.io/client-go/applyconfigurations/coordination/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
)

const heartbeatInterval = 5 * time.Second

var asKubelet = metav1.ApplyOptions{FieldManager: "kubelet", Force: true}

// heartbeat registers the node, says that it is ready, and renews its lease.
func (n node) heartbeat(ctx context.Context) {
	if err := n.reportReady(ctx); err != nil {
		log.Print(err)
	}
}

func (n node) reportReady(ctx context.Context) error {
	nodes := n.client.CoreV1().Nodes()
	labelled := corev1apply.Node(n.name).
		WithLabels(map[string]string{corev1.LabelHostname: n.name, corev1.LabelOSStable: runtime.GOOS})
	registered, err := nodes.Apply(ctx, labelled, asKubelet)
	if err != nil {
		return err
	}

	room := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("2"),
		corev1.ResourceMemory: resource.MustParse("16Gi"),
		corev1.ResourcePods:   resource.MustParse("110"),
	}
	ready := corev1apply.NodeCondition().WithType(corev1.NodeReady).WithStatus(corev1.ConditionTrue).
		WithLastTransitionTime(registered.CreationTimestamp)
	status := corev1apply.NodeStatus().WithCapacity(room).WithAllocatable(room).WithConditions(ready).
		WithAddresses(corev1apply.NodeAddress().WithType(corev1.NodeInternalIP).WithAddress(n.ip))
	if _, err := nodes.ApplyStatus(ctx, corev1apply.Node(n.name).WithStatus(status), asKubelet); err != nil {
		return err
	}

	renewed := coordinationapply.LeaseSpec().WithHolderIdentity(n.name).WithRenewTime(metav1.NowMicro())
	lease := coordinationapply.Lease(n.name, corev1.NamespaceNodeLease).WithSpec(renewed)
	_, err = n.client.CoordinationV1().Leases(corev1.NamespaceNodeLease).Apply(ctx, lease, asKubelet)
	return err
}
