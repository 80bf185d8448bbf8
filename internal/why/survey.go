package why

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/pager"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/why/fit"
)

// Scope says which pods are asked about.
type Scope struct {
	// Namespace is "" for all.
	Namespace string
	// Named are the pods that were asked for by name. The caller has already read them.
	Named []*corev1.Pod
	// Selects chooses further pods from a list. It is nil if only the Named pods are asked about.
	Selects func(*corev1.Pod) bool
}

// Survey is what has been read for a Scope.
type Survey struct {
	Pods     int
	Unplaced []*corev1.Pod
	Cluster  *fit.Cluster
	NotRead  []string
}

// reader lists each kind at most once, and only what an explanation needs.
type reader struct {
	Survey
	Scope
	client kubernetes.Interface
}

// ReadCluster reads the pods in a Scope, and as much of the cluster as is needed to explain them.
// A failure to list the pods in the Scope is an error. Any other kind that cannot be listed is noted in NotRead.
func ReadCluster(ctx context.Context, client kubernetes.Interface, scope Scope) (Survey, error) {
	r := &reader{Survey: Survey{Cluster: fit.NewCluster()}, Scope: scope, client: client}
	for _, pod := range scope.Named {
		r.count(pod)
	}

	if scope.Selects != nil || r.needsCluster() {
		if err := r.readPods(ctx); err != nil {
			return Survey{}, err
		}
	}
	if !r.needsCluster() {
		r.NotRead = nil
		return r.Survey, nil
	}
	r.readRest(ctx)
	r.Cluster.Permissions.IsIncomplete = r.NotRead != nil
	r.readBudgets(ctx)
	return r.Survey, ctx.Err()
}

func (r *reader) count(pod *corev1.Pod) {
	r.Pods++
	if pod.Spec.NodeName == "" {
		kept := pod.DeepCopy() // The original would keep its whole page in memory.
		kept.ManagedFields = nil
		r.Unplaced = append(r.Unplaced, kept)
	}
}

func (r *reader) countIfSelected(pod *corev1.Pod) {
	isInScope := r.Selects != nil && (r.Namespace == "" || pod.Namespace == r.Namespace) && r.Selects(pod)
	isNamed := func(named *corev1.Pod) bool { return named.UID == pod.UID }
	if isInScope && !fit.HasEnded(pod) && !slices.ContainsFunc(r.Named, isNamed) {
		r.count(pod)
	}
}

func (r *reader) needsCluster() bool {
	fitsNowhere := func(pod *corev1.Pod) bool { return Explain(pod, nil).Verdict == FitsNowhere }
	return slices.ContainsFunc(r.Unplaced, fitsNowhere)
}

func (r *reader) readPods(ctx context.Context) error {
	add := func(pod *corev1.Pod) {
		r.Cluster.AddPod(pod)
		r.countIfSelected(pod)
	}

	err := each(ctx, r.client.CoreV1().Pods("").List, add)
	r.Cluster.Permissions.AllPods = err == nil
	switch {
	case err == nil:
		return nil
	case r.Selects == nil:
		r.passOver("other pods", err)
		r.Cluster.HasClaims = slices.ContainsFunc(r.Unplaced, fit.HasClaims)
		return nil
	case apierrors.IsForbidden(err) && r.Namespace != "":
		r.passOver("other namespaces' pods", err)
		return each(ctx, r.client.CoreV1().Pods(r.Namespace).List, add)
	}
	return err
}

func (r *reader) passOver(kind string, err error) {
	if !apierrors.IsForbidden(err) {
		kind = fmt.Sprintf("%s (%v)", kind, err)
	}
	r.NotRead = append(r.NotRead, kind)
}

func (r *reader) readRest(ctx context.Context) {
	core := r.client.CoreV1()
	cluster := r.Cluster
	permissions := &r.Cluster.Permissions
	claimsIn := r.Namespace
	if permissions.AllPods {
		claimsIn = "" // A pod in any namespace might be moved, and its claims limit where to.
	}

	for _, kind := range []struct {
		name     string
		isNeeded bool
		isSeen   *bool
		read     func() error
	}{
		{"nodes", true, &permissions.Nodes, func() error { return each(ctx, core.Nodes().List, cluster.AddNode) }},
		{"namespaces", cluster.SelectsNamespaces, new(bool), func() error {
			return each(ctx, core.Namespaces().List, cluster.AddNamespace)
		}},
		{"volume claims", cluster.HasClaims, &permissions.Claims, func() error {
			return each(ctx, core.PersistentVolumeClaims(claimsIn).List, cluster.AddClaim)
		}},
		{"volumes", cluster.HasClaims, &permissions.Volumes, func() error {
			return each(ctx, core.PersistentVolumes().List, cluster.AddVolume)
		}},
		{"storage classes", cluster.HasClaims, &permissions.StorageClasses, func() error {
			return each(ctx, r.client.StorageV1().StorageClasses().List, cluster.AddStorageClass)
		}},
	} {
		if !kind.isNeeded {
			continue
		}
		err := kind.read()
		*kind.isSeen = err == nil
		if err != nil {
			r.passOver(kind.name, err)
		}
	}
}

// readBudgets lists the disruption budgets. They only affect advice to move pods, so a failure does not set
// IsIncomplete.
func (r *reader) readBudgets(ctx context.Context) {
	if !r.Cluster.Permissions.AllPods {
		return
	}
	err := each(ctx, r.client.PolicyV1().PodDisruptionBudgets("").List, r.Cluster.Budgets.Add)
	r.Cluster.Permissions.Budgets = err == nil
	if err != nil {
		r.passOver("disruption budgets", err)
	}
}

// each lists a kind a page at a time.
func each[Item, List runtime.Object](
	ctx context.Context, list func(context.Context, metav1.ListOptions) (List, error), add func(Item),
) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return list(ctx, options)
	})
	pages.PageBufferSize = 1
	return pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		add(item.(Item))
		return nil
	})
}
