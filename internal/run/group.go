package run

import (
	"context"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
)

// ServiceAccount is the default service account of a Group's pods. It has no permissions.
const ServiceAccount = "rehearsal"

// Group is the objects of one run: a pod on a node, its files, and any canaries. CleanUp removes them together.
type Group struct {
	Cluster
	// Name is the name of the pod and its config map, and the prefix of the other objects' names.
	Name   string
	Labels map[string]string
}

// NewGroup returns a Group with a random name. It creates no object.
func (c Cluster) NewGroup() Group {
	name := "rehearsal-" + rand.String(6)
	labels := map[string]string{groupLabel(c.Layout): name, ownerLabel(c.Layout): string(c.Owner)}
	return Group{c, name, labels}
}

// Selector returns a label selector for the Group's objects.
func (g Group) Selector() string { return groupLabel(g.Layout) + "=" + g.Name }

// CreateConfigMap creates the Group's one config map.
func (g Group) CreateConfigMap(ctx context.Context, data map[string]string) (*corev1.ConfigMap, error) {
	files := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: g.Name, Labels: g.Labels}, Data: data}
	created, err := g.Client.CoreV1().ConfigMaps(g.Layout.Namespace).Create(ctx, files, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("cannot create the rehearsal's config map: %w", err)
	}
	return created, nil
}

// CreateSecret creates a Secret that the Group's config map owns, so that cleaning up needs no right to list Secrets.
func (g Group) CreateSecret(
	ctx context.Context, name string, data map[string][]byte, owner *corev1.ConfigMap,
) error {
	owners := []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: owner.Name, UID: owner.UID}}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: owner.Labels, OwnerReferences: owners},
		Data:       data,
	}
	if _, err := g.Client.CoreV1().Secrets(g.Layout.Namespace).Create(ctx, secret, metav1.CreateOptions{}); err != nil {
		return fmt.Errorf("cannot create the rehearsal's secret: %w", err)
	}
	return nil
}

// NewPod returns a pod that is pinned to a node, so that it needs no scheduler.
// It has no requests and no critical priority, so a kubelet admits it on a busy node and evicts nothing for it.
func (g Group) NewPod(node string, containers ...corev1.Container) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: g.Name, Labels: g.Labels, Annotations: maps.Clone(g.Layout.PodAnnotations)},
		Spec: corev1.PodSpec{
			NodeName: node,
			// The namespace denies egress, and extenders often listen on the node's loopback.
			HostNetwork:                   true,
			RestartPolicy:                 corev1.RestartPolicyNever,
			ActiveDeadlineSeconds:         new(int64(Lifetime.Seconds())),
			TerminationGracePeriodSeconds: new(int64(1)),
			ServiceAccountName:            ServiceAccount,
			AutomountServiceAccountToken:  new(false),
			EnableServiceLinks:            new(false),
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			SecurityContext: &corev1.PodSecurityContext{
				RunAsUser:      new(int64(0)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: containers,
		},
	}
}

// Start creates a pod from NewPod.
func (g Group) Start(ctx context.Context, pod *corev1.Pod) (*Pod, error) {
	if _, err := g.CreatePod(ctx, pod, metav1.CreateOptions{}); err != nil {
		return nil, fmt.Errorf("cannot create the rehearsal's pod: %w", err)
	}
	return &Pod{Group: g, node: pod.Spec.NodeName, created: time.Now()}, nil
}

// Complete starts a pod, and waits until all its containers have succeeded.
func (g Group) Complete(ctx context.Context, pod *corev1.Pod) (*Pod, error) {
	started, err := g.Start(ctx, pod)
	if err != nil {
		return nil, err
	}
	return started, started.awaitSuccess(ctx)
}
