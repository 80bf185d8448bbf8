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

// TakeSurvey reads the pods in a Scope, and as much of the cluster as is needed to explain them.
// A failure to list the pods in the Scope is an error. Any other kind that cannot be listed is noted in NotRead.
func TakeSurvey(ctx context.Context, client kubernetes.Interface, scope Scope) (Survey, error) {
	s := &reader{Survey: Survey{Cluster: fit.NewCluster()}, Scope: scope, client: client}
	for _, pod := range scope.Named {
		s.count(pod)
	}

	if scope.Selects != nil || s.needsCluster() {
		if err := s.readPods(ctx); err != nil {
			return Survey{}, err
		}
	}
	if !s.needsCluster() {
		s.NotRead = nil
		return s.Survey, nil
	}
	s.readRest(ctx)
	s.Cluster.Permissions.HasGaps = s.NotRead != nil
	s.readBudgets(ctx)
	return s.Survey, ctx.Err()
}

func (s *reader) count(pod *corev1.Pod) {
	s.Pods++
	if pod.Spec.NodeName == "" {
		kept := pod.DeepCopy() // The original would keep its whole page in memory.
		kept.ManagedFields = nil
		s.Unplaced = append(s.Unplaced, kept)
	}
}

func (s *reader) needsCluster() bool {
	fitsNowhere := func(pod *corev1.Pod) bool { return Explain(pod, nil).Verdict == FitsNowhere }
	return slices.ContainsFunc(s.Unplaced, fitsNowhere)
}

func (s *reader) readPods(ctx context.Context) error {
	add := func(pod *corev1.Pod) {
		s.Cluster.AddPod(pod)
		isInScope := s.Selects != nil && (s.Namespace == "" || pod.Namespace == s.Namespace) && s.Selects(pod)
		isNamed := func(named *corev1.Pod) bool { return named.UID == pod.UID }
		if isInScope && !fit.HasEnded(pod) && !slices.ContainsFunc(s.Named, isNamed) {
			s.count(pod)
		}
	}

	err := each(ctx, s.client.CoreV1().Pods("").List, add)
	s.Cluster.Permissions.AllPods = err == nil
	switch {
	case err == nil:
		return nil
	case s.Selects == nil:
		s.passOver("other pods", err)
		s.Cluster.HasClaims = slices.ContainsFunc(s.Unplaced, fit.HasClaims)
		return nil
	case apierrors.IsForbidden(err) && s.Namespace != "":
		s.passOver("other namespaces' pods", err)
		return each(ctx, s.client.CoreV1().Pods(s.Namespace).List, add)
	}
	return err
}

func (s *reader) passOver(kind string, err error) {
	if !apierrors.IsForbidden(err) {
		kind = fmt.Sprintf("%s (%v)", kind, err)
	}
	s.NotRead = append(s.NotRead, kind)
}

func (s *reader) readRest(ctx context.Context) {
	core := s.client.CoreV1()
	cluster := s.Cluster
	permissions := &s.Cluster.Permissions
	claimsIn := s.Namespace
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
			return each(ctx, s.client.StorageV1().StorageClasses().List, cluster.AddStorageClass)
		}},
	} {
		if !kind.isNeeded {
			continue
		}
		err := kind.read()
		*kind.isSeen = err == nil
		if err != nil {
			s.passOver(kind.name, err)
		}
	}
}

// readBudgets lists the disruption budgets. They only affect advice to move pods, so a failure does not set HasGaps.
func (s *reader) readBudgets(ctx context.Context) {
	if !s.Cluster.Permissions.AllPods {
		return
	}
	err := each(ctx, s.client.PolicyV1().PodDisruptionBudgets("").List, s.Cluster.Budgets.Add)
	s.Cluster.Permissions.Budgets = err == nil
	if err != nil {
		s.passOver("disruption budgets", err)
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
