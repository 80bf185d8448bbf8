// Package staticresources keeps objects as they are written in a manifest.
//
// library-go's controller reads every object from the API server each minute, and misses some
// edits, such as a Service's ports. This one is idle until a watched object changes.
package staticresources

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/openshift/library-go/pkg/operator/events"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/manifest"
)

// Resource is one object to keep as it is in its manifest.
type Resource struct {
	Wanted *unstructured.Unstructured
	// Cache holds only that object, if it exists.
	Cache cache.Store

	// verified is the last resource version that was known to match Wanted.
	verified string
}

// Controller restores Resources that are changed or deleted. Its fields are its dependencies.
type Controller struct {
	Resources    []*Resource
	Client       dynamic.Interface
	FieldManager string
	Recorder     events.Recorder
}

// Sync repairs every Resource that it can.
func (c *Controller) Sync(ctx context.Context) error {
	var errs []error
	for _, resource := range c.Resources {
		if err := c.repair(ctx, resource); err != nil {
			errs = append(errs, fmt.Errorf("%s %s: %w", resource.Wanted.GetKind(), resource.Wanted.GetName(), err))
		}
	}
	return errors.Join(errs...)
}

func (c *Controller) repair(ctx context.Context, r *Resource) error {
	kind := r.Wanted.GetKind()
	name := r.Wanted.GetName()
	api := c.Client.Resource(manifest.Resource(r.Wanted)).Namespace(r.Wanted.GetNamespace())

	cached := r.Cache.List()
	if len(cached) == 0 {
		// RBAC can limit an apply to one name, which it cannot do for a create.
		created, err := api.Apply(ctx, name, r.Wanted, metav1.ApplyOptions{FieldManager: c.FieldManager, Force: true})
		if err == nil {
			r.verified = created.GetResourceVersion()
		}
		return err
	}

	existing := cached[0].(*unstructured.Unstructured)
	if existing.GetResourceVersion() == r.verified || existing.GetDeletionTimestamp() != nil {
		return nil
	}
	restored := overwrite(existing, r.Wanted)
	if equality.Semantic.DeepEqual(existing, restored) {
		r.verified = existing.GetResourceVersion()
		return nil
	}

	// The API server fills in the defaults, and stores nothing if the result is what it has.
	updated, err := api.Update(ctx, restored, metav1.UpdateOptions{})
	switch {
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		return nil // The watch will deliver the newer object.
	case namesImmutableField(err, kind):
		c.Recorder.Eventf("StaticResourceReplaced",
			"Replacing %s %s, which differs in a field that cannot change", kind, name)
		return api.Delete(ctx, name, *metav1.NewRVDeletionPrecondition(existing.GetResourceVersion()))
	case err != nil:
		return err
	}

	r.verified = updated.GetResourceVersion()
	if r.verified != existing.GetResourceVersion() {
		c.Recorder.Eventf("StaticResourceRepaired", "Restored %s %s", kind, name)
	}
	return nil
}

// immutableFields lists, by kind, the fields that can be restored only by replacing the object.
// They are in lower case, since the API server's spelling varies.
var immutableFields = map[string][]string{
	"RoleBinding":   {"roleref"},
	"Secret":        {"type"},
	"Service":       {"spec.clusterip", "spec.clusterips[0]"},
	"PriorityClass": {"value", "preemptionpolicy"},
}

// namesImmutableField reports whether an error is about an immutable field.
// An admission policy's denial is Invalid too, and must not lead to a deletion.
func namesImmutableField(err error, kind string) bool {
	var refusal *apierrors.StatusError
	if !apierrors.IsInvalid(err) || !errors.As(err, &refusal) {
		return false
	}
	causes := ptr.Deref(refusal.Status().Details, metav1.StatusDetails{}).Causes
	return slices.ContainsFunc(causes, func(cause metav1.StatusCause) bool {
		return slices.Contains(immutableFields[kind], strings.ToLower(cause.Field))
	})
}

// overwrite replaces each wanted top-level field whole, and keeps others' labels and annotations.
func overwrite(existing, wanted *unstructured.Unstructured) *unstructured.Unstructured {
	result := existing.DeepCopy()
	metadata := result.Object["metadata"]
	maps.Copy(result.Object, wanted.Object)
	result.Object["metadata"] = metadata

	if len(wanted.GetLabels()) > 0 {
		result.SetLabels(labels.Merge(existing.GetLabels(), wanted.GetLabels()))
	}
	if len(wanted.GetAnnotations()) > 0 {
		result.SetAnnotations(labels.Merge(existing.GetAnnotations(), wanted.GetAnnotations()))
	}
	return result
}
