// Package staticresources keeps the objects in bindata/static as they are written there.
//
// library-go's controller reads every object from the API server each minute, and misses some
// edits, such as a Service's ports. This one is idle until a watched object changes.
package staticresources

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/openshift/library-go/pkg/controller/factory"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/cache"

	"github.com/kubescheduleroperator/kube-scheduler-operator/bindata"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/manifest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
)

type resource struct {
	wanted   *unstructured.Unstructured
	informer cache.SharedIndexInformer
	// verified is the resource version that was last found or made right.
	verified string
}

// New returns the controller.
func New(cluster *watch.Cluster) (factory.Controller, error) {
	objects, err := manifest.Read(bindata.Files, "static/*.yaml")
	if err != nil {
		return nil, err
	}
	builder := factory.New().WithInformers(cluster.Operator.Informer())
	var resources []*resource
	for _, object := range objects {
		informer := cluster.NamedAny(manifest.Resource(object), object.GetNamespace(), object.GetName())
		builder.WithInformers(informer)
		resources = append(resources, &resource{wanted: object, informer: informer})
	}
	sync := func(ctx context.Context, _ factory.SyncContext) error {
		var errs []error
		for _, r := range resources {
			if err := r.repair(ctx, cluster); err != nil {
				errs = append(errs, fmt.Errorf("%s %s: %w", r.wanted.GetKind(), r.wanted.GetName(), err))
			}
		}
		return errors.Join(errs...)
	}
	return builder.WithSync(cluster.WhileManaged(sync)).WithSyncDegradedOnError(cluster.Operator).ToController("StaticResources", cluster.Recorder), nil
}

func (r *resource) repair(ctx context.Context, cluster *watch.Cluster) error {
	kind, name := r.wanted.GetKind(), r.wanted.GetName()
	api := cluster.Dynamic.Resource(manifest.Resource(r.wanted)).Namespace(r.wanted.GetNamespace())
	cached := r.informer.GetStore().List()
	if len(cached) == 0 {
		// Unlike a plain create, an apply can be granted for one name.
		created, err := api.Apply(ctx, name, r.wanted, metav1.ApplyOptions{FieldManager: openshift.OperatorProgram, Force: true})
		if err == nil {
			r.verified = created.GetResourceVersion()
		}
		return err
	}
	existing := cached[0].(*unstructured.Unstructured)
	if existing.GetResourceVersion() == r.verified || existing.GetDeletionTimestamp() != nil {
		return nil
	}
	// The API server fills in the defaults, and stores nothing if the result is what it has.
	updated, err := api.Update(ctx, overwrite(existing, r.wanted), metav1.UpdateOptions{})
	switch {
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err):
		return nil // The watch brings the newer state.
	case apierrors.IsInvalid(err) && kind != "Namespace":
		cluster.Recorder.Eventf("StaticResourceReplaced", "Replacing %s %s, which differs in a field that cannot change", kind, name)
		return api.Delete(ctx, name, *metav1.NewRVDeletionPrecondition(existing.GetResourceVersion()))
	case err != nil:
		return err
	}
	if r.verified = updated.GetResourceVersion(); r.verified != existing.GetResourceVersion() {
		cluster.Recorder.Eventf("StaticResourceRepaired", "Restored %s %s", kind, name)
	}
	return nil
}

// overwrite replaces each wanted top-level field whole, and keeps others' labels and annotations.
func overwrite(existing, wanted *unstructured.Unstructured) *unstructured.Unstructured {
	result := existing.DeepCopy()
	metadata := result.Object["metadata"]
	maps.Copy(result.Object, wanted.Object)
	result.Object["metadata"] = metadata
	result.SetLabels(labels.Merge(existing.GetLabels(), wanted.GetLabels()))
	result.SetAnnotations(labels.Merge(existing.GetAnnotations(), wanted.GetAnnotations()))
	return result
}
