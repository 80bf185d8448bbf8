// Package view reads the operator's caches of an OpenShift cluster. It can write nothing.
package view

import (
	"time"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/operator/management"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	coordinationlisters "k8s.io/client-go/listers/coordination/v1"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// Object reads the KubeScheduler object.
type Object interface {
	GetObjectMeta() (*metav1.ObjectMeta, error)
	GetStaticPodOperatorState() (*operatorv1.StaticPodOperatorSpec, *operatorv1.StaticPodOperatorStatus, string, error)
}

// View holds the caches. A lister's only error is NotFound, so the methods return nil in its place.
type View struct {
	Object Object
	// ConfigMaps and Secrets cache the operand's namespace, and one object each in openshift-config-managed.
	ConfigMaps corelisters.ConfigMapLister
	Secrets    corelisters.SecretLister
	// PodCache caches the operand's namespace, and Nodes the control-plane nodes.
	PodCache corelisters.PodLister
	Nodes    corelisters.NodeLister
	Leases   coordinationlisters.LeaseLister

	state rollout.StateCache
}

// ConfigMap returns a config map, or nil.
func (v *View) ConfigMap(namespace, name string) *corev1.ConfigMap {
	configMap, _ := v.ConfigMaps.ConfigMaps(namespace).Get(name)
	return configMap
}

// Secret returns a secret, or nil.
func (v *View) Secret(namespace, name string) *corev1.Secret {
	secret, _ := v.Secrets.Secrets(namespace).Get(name)
	return secret
}

// Pods returns the pods in the operand's namespace.
func (v *View) Pods() []*corev1.Pod {
	pods, _ := v.PodCache.List(labels.Everything())
	return pods
}

// Lease returns the schedulers' lease, or nil.
func (v *View) Lease() *coordinationv1.Lease {
	lease, _ := v.Leases.Leases(openshift.OperandNamespace).Get(openshift.Operand)
	return lease
}

// Bundle returns a revision's Bundle, or nil if there is none or it is incomplete.
func (v *View) Bundle(revision int32) bundle.Bundle {
	if revision == 0 {
		return nil
	}
	files, _ := bundle.ReadBundle(revision, v.ConfigMaps.ConfigMaps(openshift.OperandNamespace).Get)
	return files
}

// State returns the stored State, which must not be changed. One that is missing or damaged reads as empty.
func (v *View) State() *rollout.State {
	return v.state.Of(v.ConfigMap(openshift.OperandNamespace, rollout.StateConfigMap))
}

// Managed reports whether the operator may write to the operand.
func (v *View) Managed() bool {
	spec, _, _, err := v.Object.GetStaticPodOperatorState()
	return err == nil && management.IsOperatorManaged(spec.ManagementState)
}

// Observe returns the control plane as it is now.
func (v *View) Observe() (rollout.Cluster, error) {
	_, status, _, err := v.Object.GetStaticPodOperatorState()
	if err != nil {
		return rollout.Cluster{}, err
	}
	return v.ObserveWith(status), nil
}

// ObserveWith is Observe for a status that the caller has read.
func (v *View) ObserveWith(status *operatorv1.StaticPodOperatorStatus) rollout.Cluster {
	nodes, _ := v.Nodes.List(labels.Everything())
	return observation.Objects{
		Layout:  openshift.Layout(),
		Latest:  status.LatestAvailableRevision,
		Current: openshift.CurrentRevisions(status),
		HashOf:  func(revision int32) string { return v.Bundle(revision).Hash() },
		FilesOf: v.filesOf,
		Nodes:   nodes,
		Pods:    v.Pods(),
		Reports: v.ConfigMap(openshift.OperandNamespace, report.ConfigMap),
		Lease:   v.Lease(),
	}.Cluster(time.Now())
}

func (v *View) filesOf(revision int32) map[string][]byte {
	secret := v.Secret(openshift.OperandNamespace, v.Bundle(revision).FilesCopy())
	if secret == nil {
		return nil
	}
	return secret.Data
}
