// Package agents gives each control-plane node an agent that starts with no scheduler and no operator.
//
// The pods of an ordinary DaemonSet wait for a scheduler. So each node has a DaemonSet of its own, whose template
// names the node: the controller manager alone then replaces a lost agent, which in turn places the operator.
package agents

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes"
	admissionlisters "k8s.io/client-go/listers/admissionregistration/v1"
	appslisters "k8s.io/client-go/listers/apps/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	discoverylisters "k8s.io/client-go/listers/discovery/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/configmap"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/apiaccess"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/view"
)

// Name is the controller's name.
const Name = "Agents"

// ReservationPolicy names the chart's admission policy for the schedulers' lease, and its binding.
const ReservationPolicy = "kube-scheduler-lease-reservation"

const (
	// template names the chart's PodTemplate, and is also the value of the app label on the agents' pods.
	template      = "agent"
	instanceLabel = "app.kubernetes.io/instance"
	enforceLabel  = "pod-security.kubernetes.io/enforce"
)

// Controller maintains one agent DaemonSet for each control-plane node.
// It ignores its listers' errors, since their only error is NotFound, which leaves the result nil.
type Controller struct {
	Client     kubernetes.Interface
	View       *view.View
	Templates  corelisters.PodTemplateNamespaceLister
	DaemonSets appslisters.DaemonSetNamespaceLister
	Namespaces corelisters.NamespaceLister
	Endpoints  discoverylisters.EndpointSliceNamespaceLister
	Policies   admissionlisters.ValidatingAdmissionPolicyLister
	Bindings   admissionlisters.ValidatingAdmissionPolicyBindingLister
}

// Sync labels the namespace, stores the API servers' addresses, and then creates, updates and deletes the DaemonSets.
// It also returns an error if the ReservationPolicy is missing.
func (c Controller) Sync(ctx context.Context) error {
	return errors.Join(c.allowHostAccess(ctx), c.storeAPIServers(ctx), c.syncDaemonSets(ctx), c.checkReservation())
}

func (c Controller) checkReservation() error {
	policy, _ := c.Policies.Get(ReservationPolicy)
	binding, _ := c.Bindings.Get(ReservationPolicy)
	if policy == nil || binding == nil {
		return fmt.Errorf("the ValidatingAdmissionPolicy %s or its binding does not exist, "+
			"so a scheduler without the settings may lead; install the chart again", ReservationPolicy)
	}
	return nil
}

// allowHostAccess sets the namespace's Pod Security level to privileged if it has none, as after `helm install
// --create-namespace`. It never changes a level that an administrator has set.
func (c Controller) allowHostAccess(ctx context.Context) error {
	namespace, _ := c.Namespaces.Get(kubeadm.Operator)
	if namespace == nil {
		return nil
	}

	switch level := namespace.Labels[enforceLabel]; level {
	case "privileged":
		return nil
	case "":
		patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:"privileged"}}}`, enforceLabel)
		namespaces := c.Client.CoreV1().Namespaces()
		_, err := namespaces.Patch(ctx, namespace.Name, types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	default:
		return fmt.Errorf("the namespace %s has the Pod Security level %s, which keeps agents and installers "+
			"from the nodes' files; set its label %s to privileged", namespace.Name, level, enforceLabel)
	}
}

func (c Controller) storeAPIServers(ctx context.Context) error {
	slice, _ := c.Endpoints.Get(apiaccess.Service)
	if slice == nil || len(slice.Endpoints) == 0 {
		return nil // Keep the stored addresses, which are better than none.
	}
	data := map[string]string{apiaccess.Key: apiaccess.Addresses(slice)}
	configMaps := c.Client.CoreV1().ConfigMaps(kubeadm.Operator)
	return configmap.Write(ctx, configMaps, apiaccess.ConfigMap, c.View.ConfigMap(apiaccess.ConfigMap), data)
}

func (c Controller) syncDaemonSets(ctx context.Context) error {
	from, _ := c.Templates.Get(template)
	if from == nil {
		return fmt.Errorf("the PodTemplate %s/%s does not exist; install the chart again", kubeadm.Operator, template)
	}

	nodes, _ := c.View.Nodes.List(labels.Everything())
	var errs []error
	isWanted := map[string]bool{}
	for _, node := range nodes {
		wanted := daemonSet(from, node.Name)
		isWanted[wanted.Name] = true
		errs = append(errs, c.apply(ctx, wanted))
	}

	existing, _ := c.DaemonSets.List(labels.Everything())
	for _, set := range existing {
		if set.Spec.Template.Labels["app"] == template && !isWanted[set.Name] {
			err := c.Client.AppsV1().DaemonSets(kubeadm.Operator).Delete(ctx, set.Name, metav1.DeleteOptions{})
			errs = append(errs, unlessStale(err))
		}
	}
	return errors.Join(errs...)
}

// daemonSet returns a node's DaemonSet. The PodTemplate owns it, so that uninstalling the chart deletes it.
func daemonSet(from *corev1.PodTemplate, node string) *appsv1.DaemonSet {
	name := template + "-" + node
	if len(name) > validation.LabelValueMaxLength {
		name = fmt.Sprintf("%s-%.8x", template, sha256.Sum256([]byte(node)))
	}
	selector := map[string]string{"app": template, instanceLabel: name}

	pod := *from.Template.DeepCopy()
	pod.Labels = labels.Merge(pod.Labels, selector)
	pod.Spec.NodeName = node

	owner := metav1.OwnerReference{APIVersion: "v1", Kind: "PodTemplate", Name: from.Name, UID: from.UID}
	return &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Labels: maps.Clone(pod.Labels), OwnerReferences: []metav1.OwnerReference{owner},
		},
		Spec: appsv1.DaemonSetSpec{Selector: &metav1.LabelSelector{MatchLabels: selector}, Template: pod},
	}
}

func (c Controller) apply(ctx context.Context, wanted *appsv1.DaemonSet) error {
	api := c.Client.AppsV1().DaemonSets(kubeadm.Operator)
	existing, _ := c.DaemonSets.Get(wanted.Name)
	if existing == nil {
		_, err := api.Create(ctx, wanted, metav1.CreateOptions{})
		return unlessStale(err)
	}

	updated := existing.DeepCopy()
	updated.OwnerReferences = wanted.OwnerReferences
	updated.Spec.Template = wanted.Spec.Template
	if equality.Semantic.DeepEqual(existing, updated) {
		return nil
	}
	_, err := api.Update(ctx, updated, metav1.UpdateOptions{})
	return unlessStale(err)
}

// unlessStale ignores the errors that a stale cache causes. Another Sync follows when the cache catches up.
func unlessStale(err error) error {
	if apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}
