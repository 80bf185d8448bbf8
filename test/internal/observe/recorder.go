package observe

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/informers"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
)

// Moment is the cluster after one change.
type Moment struct {
	Time     time.Time
	Operator configv1.ClusterOperatorStatus
	Latest   int32
	// Bundle is the latest revision's, or nil while it is incomplete.
	Bundle bundle.Bundle
	Nodes  []operatorv1.NodeStatus
	// Schedulers has an entry for each node with a mirror pod.
	Schedulers map[string]Scheduler
}

// Scheduler is a node's mirror pod.
type Scheduler struct {
	Revision int32
	Ready    bool
	// container is the ID of the one that runs, on kubeadm.
	container string
}

// Recorder keeps every change to the operator's status, its revisions and its schedulers.
type Recorder struct {
	isKubeadm bool
	stop      context.CancelFunc
	started   time.Time
	mutex     sync.Mutex
	changes   []change
}

type change struct {
	time    time.Time
	object  metav1.Object
	deleted bool
}

// Record returns once the present state is known.
func Record(ctx context.Context, s *sandbox.Sandbox) (*Recorder, error) {
	r := &Recorder{isKubeadm: s.IsKubeadm()}
	ctx, r.stop = context.WithCancel(ctx)
	in := func(namespace string) coreinformers.Interface {
		return informers.NewSharedInformerFactoryWithOptions(s.Kube, 0, informers.WithNamespace(namespace)).Core().V1()
	}
	watched := []cache.SharedIndexInformer{
		in(s.Layout().SchedulerNamespace).Pods().Informer(), in(s.Layout().Namespace).ConfigMaps().Informer(),
	}
	if !s.IsKubeadm() {
		operators := s.Config.ClusterOperators()
		objects := s.Operator.KubeSchedulers()
		watched = append(watched,
			informerFor(operators.List, operators.Watch, &configv1.ClusterOperator{}),
			informerFor(objects.List, objects.Watch, &operatorv1.KubeScheduler{}))
	}

	var err error
	for _, informer := range watched {
		err = errors.Join(err, follow(ctx, informer, func(object metav1.Object, deleted bool) {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.changes = append(r.changes, change{time.Now(), object, deleted})
		}))
	}

	r.started = time.Now()
	return r, err
}

// Stop returns the state at the start, and after each change since.
func (r *Recorder) Stop() []Moment {
	r.stop()
	r.mutex.Lock()
	defer r.mutex.Unlock()

	// Separate watches deliver in any order. One etcd numbers all their objects, which gives the true one.
	version := func(c change) int {
		n, _ := strconv.Atoi(c.object.GetResourceVersion())
		return n
	}
	slices.SortStableFunc(r.changes, func(a, b change) int { return cmp.Compare(version(a), version(b)) })

	now := Moment{Schedulers: map[string]Scheduler{}}
	configMaps := map[string]*corev1.ConfigMap{}
	var moments []Moment
	for _, c := range r.changes {
		if configMap, ok := c.object.(*corev1.ConfigMap); ok {
			configMaps[configMap.Name] = configMap
		}
		if r.isKubeadm {
			now = now.afterOnKubeadm(c, configMaps)
		} else {
			now = now.after(c, configMaps)
		}
		if c.time.Before(r.started) {
			moments = nil
		}
		moments = append(moments, now)
	}
	return moments
}

func (m Moment) after(c change, configMaps map[string]*corev1.ConfigMap) Moment {
	m.Time = c.time
	switch object := c.object.(type) {
	case *configv1.ClusterOperator:
		if object.Name == openshift.Operand {
			m.Operator = object.Status
		}
	case *operatorv1.KubeScheduler:
		m.Latest = object.Status.LatestAvailableRevision
		m.Nodes = object.Status.NodeStatuses
	case *corev1.Pod:
		node := object.Spec.NodeName
		if object.Name == openshift.MirrorPod(node) {
			revision, _ := strconv.ParseInt(object.Labels[bundle.RevisionLabel], 10, 32)
			m.Schedulers = maps.Clone(m.Schedulers)
			m.Schedulers[node] = Scheduler{Revision: int32(revision), Ready: observation.PodReady(object)}
			if c.deleted {
				delete(m.Schedulers, node)
			}
		}
	}

	m.Bundle, _ = bundle.ReadBundle(m.Latest, func(name string) (*corev1.ConfigMap, error) {
		if configMaps[name] == nil || m.Latest == 0 {
			return nil, errors.New("not found")
		}
		return configMaps[name], nil
	})
	return m
}

func informerFor[L runtime.Object](list func(context.Context, metav1.ListOptions) (L, error),
	watcher func(context.Context, metav1.ListOptions) (watch.Interface, error), example runtime.Object,
) cache.SharedIndexInformer {
	return cache.NewSharedIndexInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			return list(ctx, o)
		},
		WatchFuncWithContext: watcher,
	}, example, 0, nil)
}

// follow runs an informer, and returns when the handler has seen what exists.
func follow[T metav1.Object](
	ctx context.Context, informer cache.SharedIndexInformer, handle func(object T, deleted bool),
) error {
	pass := func(object any, deleted bool) {
		if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
			object = missed.Obj
		}
		handle(object.(T), deleted)
	}
	handler, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { pass(object, false) },
		UpdateFunc: func(_, object any) { pass(object, false) },
		DeleteFunc: func(object any) { pass(object, true) },
	})
	if err != nil {
		return err
	}

	go informer.RunWithContext(ctx)
	cache.WaitForCacheSync(ctx.Done(), handler.HasSynced)
	return ctx.Err()
}
