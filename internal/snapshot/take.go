package snapshot

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/pager"
)

// collector builds a snapshot from objects that arrive in the order of the Kinds. It may leave some out.
type collector interface {
	add(object Object)
	result() *Snapshot
}

// Take reads a whole cluster. It only lists, a page at a time.
func Take(ctx context.Context, client kubernetes.Interface) (*Snapshot, error) {
	return take(ctx, client, allKinds, newWhole())
}

func take(ctx context.Context, client kubernetes.Interface, kinds []Kind, into collector) (*Snapshot, error) {
	owners := newOwnerFilter(into)

	// If some groups are unavailable, discovery returns an error along with all the other groups.
	_, served, _ := client.Discovery().ServerGroupsAndResources()
	var notes []string
	taintRules, err := listDeviceTaintRules(ctx, client, served)
	if apierrors.IsForbidden(err) {
		notes = append(notes, "There is no permission to list "+DeviceTaintRules+", so they are left out.")
	} else if err != nil {
		return nil, fmt.Errorf("cannot list %s: %w", DeviceTaintRules, err)
	}

	for _, kind := range kinds {
		if isAbsent(kind, served) {
			continue
		}

		err := list(ctx, client, kind, func(object Object) {
			taintRules.applyTo(object)
			owners.add(Trim(object))
		})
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
	snapshot.Notes = append(snapshot.Notes, notes...)
	snapshot.Served = served
	return snapshot, nil
}

// isAbsent reports whether discovery shows that the cluster does not serve a kind's group and version.
// Listing the kind would not show that, since the answer is usually Forbidden.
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
