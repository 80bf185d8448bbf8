// Package narrow makes informers that see few objects and cost few requests.
package narrow

import (
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

// Selection limits what an informer is sent.
type Selection struct{ Fields, Labels string }

// Named selects the object of one name.
func Named(name string) Selection { return Selection{Fields: "metadata.name=" + name} }

// Apply is an informer's tweak for its list options.
func (s Selection) Apply(options *metav1.ListOptions) {
	options.FieldSelector = s.Fields
	options.LabelSelector = s.Labels
	// A watch that lasts about an hour, not 5 to 10 minutes, saves most requests at rest.
	// HTTP/2's pings still find a dead connection.
	const longer = 8
	if options.TimeoutSeconds != nil {
		options.TimeoutSeconds = new(*options.TimeoutSeconds * longer)
	}
}

// Informers watches built-in kinds in a namespace, or cluster-scoped ones for "".
func Informers(client kubernetes.Interface, namespace string, selection Selection) informers.SharedInformerFactory {
	return informers.NewSharedInformerFactoryWithOptions(client, 0,
		informers.WithNamespace(namespace),
		informers.WithTweakListOptions(selection.Apply),
		informers.WithTransform(WithoutBulk))
}

// WithoutBulk is an informer's transform. It drops the large fields that nothing here reads.
func WithoutBulk(object any) (any, error) {
	switch typed := object.(type) {
	case *corev1.Node:
		typed.ManagedFields = nil
		typed.Status.Images = nil
	case *corev1.Pod:
		typed.ManagedFields = nil
	}
	return object, nil
}

// NameOnly is the transform for an object of which it only matters whether it exists.
func NameOnly(object any) (any, error) {
	whole, isObject := object.(metav1.Object)
	if !isObject {
		return object, nil
	}

	name := metav1.ObjectMeta{Name: whole.GetName(), ResourceVersion: whole.GetResourceVersion()}
	return &metav1.PartialObjectMetadata{ObjectMeta: name}, nil
}

// LeaseInformer passes on a change of a lease's holder, but not each renewal.
type LeaseInformer struct{ cache.SharedIndexInformer }

// LeaderChanges wraps the informer of a lease that is renewed every few seconds. A resync then sees the renewals.
func LeaderChanges(leases cache.SharedIndexInformer) LeaseInformer { return LeaseInformer{leases} }

// AddEventHandler is the informer's own, less the renewals.
func (l LeaseInformer) AddEventHandler(
	handler cache.ResourceEventHandler,
) (cache.ResourceEventHandlerRegistration, error) {
	holder := func(lease any) string { return ptr.Deref(lease.(*coordinationv1.Lease).Spec.HolderIdentity, "") }
	return l.SharedIndexInformer.AddEventHandler(cache.ResourceEventHandlerDetailedFuncs{
		AddFunc:    handler.OnAdd,
		DeleteFunc: handler.OnDelete,
		UpdateFunc: func(before, after any) {
			if holder(before) != holder(after) {
				handler.OnUpdate(before, after)
			}
		},
	})
}
