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

// Selection is the field selector and the label selector of an informer.
type Selection struct{ Fields, Labels string }

// Named selects the object of one name.
func Named(name string) Selection { return Selection{Fields: "metadata.name=" + name} }

// Apply sets the selectors in an informer's list options, and lengthens its watch timeout.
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

// Informers returns an informer factory for the selected objects in a namespace. Pass "" for cluster-scoped kinds.
func Informers(client kubernetes.Interface, namespace string, selection Selection) informers.SharedInformerFactory {
	return informers.NewSharedInformerFactoryWithOptions(client, 0,
		informers.WithNamespace(namespace),
		informers.WithTweakListOptions(selection.Apply),
		informers.WithTransform(DropUnusedFields))
}

// DropUnusedFields is an informer's transform. It drops the large fields that nothing here reads.
func DropUnusedFields(object any) (any, error) {
	switch typed := object.(type) {
	case *corev1.Node:
		typed.ManagedFields = nil
		typed.Status.Images = nil
	case *corev1.Pod:
		typed.ManagedFields = nil
	}
	return object, nil
}

// NameOnly is an informer's transform that keeps only the name and resource version, for when only existence matters.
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

// LeaderChanges wraps the informer of a lease, so that its frequent renewals trigger no event.
// A controller still sees them in the cache at its next periodic sync.
func LeaderChanges(leases cache.SharedIndexInformer) LeaseInformer { return LeaseInformer{leases} }

// AddEventHandler registers a handler for adds, deletes, and updates that change the lease's holder.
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
