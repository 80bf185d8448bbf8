package snapshot

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/pager"
)

// collector keeps what it wants of the objects, which it is given in the order of the Kinds.
type collector interface {
	add(object Object)
	result() *Snapshot
}

// Take reads a whole cluster. It only lists, a page at a time.
func Take(ctx context.Context, client kubernetes.Interface) (*Snapshot, error) {
	return take(ctx, client, newWhole())
}

func take(ctx context.Context, client kubernetes.Interface, into collector) (*Snapshot, error) {
	owners := newOwnerFilter(into)

	// An error names groups that are away, and comes with all the others.
	_, served, _ := client.Discovery().ServerGroupsAndResources()
	var notes []string
	for _, kind := range Kinds {
		if isAbsent(kind, served) {
			continue
		}

		err := list(ctx, client, kind, func(object Object) { owners.add(Trim(object)) })
		owners.flush()
		isOptional := !slices.Contains([]string{"nodes", "pods"}, kind.Resource)
		switch {
		case isOptional && apierrors.IsNotFound(err):
		case isOptional && apierrors.IsForbidden(err):
			notes = append(notes, "There is no permission to list "+kind.Resource+", so they are left out.")
		case err != nil:
			return nil, fmt.Errorf("cannot list %s: %w", kind.Resource, err)
		}
	}

	snapshot := into.result()
	snapshot.Notes, snapshot.Served = append(snapshot.Notes, notes...), served
	return snapshot, nil
}

// ownerFilter stands before a collector. It drops a Deployment's history, which is most of a cluster's ReplicaSets.
type ownerFilter struct {
	into collector
	// withPods has the UIDs of the owners that have a pod.
	withPods sets.Set[types.UID]
	// current is of the kind that is being listed.
	current currentRevisions
}

func newOwnerFilter(into collector) ownerFilter {
	return ownerFilter{into, sets.New[types.UID](), currentRevisions{}}
}

func (f ownerFilter) add(object Object) {
	if pod, isPod := object.(*corev1.Pod); isPod && !hasEnded(pod) {
		for _, owner := range pod.OwnerReferences {
			f.withPods.Insert(owner.UID)
		}
	}
	source, makesPods := podSourceOf(object)
	if !makesPods {
		f.into.add(object)
		return
	}

	f.current.add(object)
	if f.withPods.Has(object.GetUID()) {
		*source.template = corev1.PodTemplateSpec{} // Its pods say the same.
		f.into.add(object)
	}
}

// flush hands on the current revisions that have no pod, once a whole kind has been listed.
func (f ownerFilter) flush() {
	for _, object := range f.current.list() {
		if !f.withPods.Has(object.GetUID()) {
			f.into.add(object)
		}
	}
	clear(f.current)
}

// isAbsent goes by discovery, since listing a kind that a cluster lacks is mostly answered with Forbidden.
func isAbsent(kind Kind, served []*metav1.APIResourceList) bool {
	isItsGroup := func(list *metav1.APIResourceList) bool { return list.GroupVersion == kind.GroupVersion().String() }
	return len(served) > 0 && kind.Group != "" && !slices.ContainsFunc(served, isItsGroup)
}

func list(ctx context.Context, client kubernetes.Interface, kind Kind, add func(Object)) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		request := client.CoreV1().RESTClient().Get().UseProtobufAsDefault().AbsPath(kind.path())
		return request.VersionedParams(&options, scheme.ParameterCodec).Do(ctx).Get()
	})
	pages.PageBufferSize = 1
	return pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		add(item.(Object))
		return nil
	})
}

// whole is the collector that leaves out only the pods that have ended.
type whole struct {
	snapshot  *Snapshot
	templates templates
}

func newWhole() whole { return whole{&Snapshot{}, templates{}} }

func (w whole) add(object Object) {
	pod, isPod := object.(*corev1.Pod)
	if isPod && hasEnded(pod) {
		return
	}
	if isPod {
		w.templates.share(pod)
	}
	w.snapshot.Add(object)
}

func (w whole) result() *Snapshot { return w.snapshot }
