// Package settingswatch follows the SchedulerSettings object, whose CRD may come and go, and writes its status.
package settingswatch

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// timeout bounds how long the controllers wait for the first read of the object. A rollback must go ahead without it.
const timeout = 10 * time.Second

// Watch is an informer for the one object. It makes no request while there is no CRD.
type Watch struct {
	client dynamic.Interface
	crd    cache.SharedIndexInformer

	// handlers are all added before Run.
	handlers []cache.ResourceEventHandler
	// latest is nil until it is known whether the object exists.
	latest   atomic.Pointer[reading]
	timedOut atomic.Bool
}

type reading struct {
	object *settingsobject.Stored
	err    error
	// deleted is when the object was last seen to be deleted.
	deleted time.Time
}

// NewWatch returns a Watch, which makes no request until Run is called.
func NewWatch(client dynamic.Interface) (*Watch, error) {
	crds := apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")
	crd := dynamicinformer.NewFilteredDynamicInformer(client, crds, "", 0, nil, narrow.Named(settingsv1.CRD).Apply)
	return &Watch{client: client, crd: crd.Informer()}, crd.Informer().SetTransform(narrow.NameOnly)
}

// Get returns the object, or nil if there is none. The result must not be changed.
func (w *Watch) Get() (*settingsobject.Stored, error) {
	latest := w.latest.Load()
	if latest == nil {
		// Treating the object as absent would remove the administrator's settings from the nodes.
		return nil, errors.New("it is not known yet whether " + settingsv1.Source +
			" exists; the operator needs the roles of its own release")
	}
	return latest.object, latest.err
}

// WasDeletedWithin reports whether the object was deleted within the period. It may have been created again since.
func (w *Watch) WasDeletedWithin(period time.Duration) bool {
	latest := w.latest.Load()
	return latest != nil && time.Since(latest.deleted) < period
}

// AddEventHandler registers a handler, which gets every change as an update. It must be called before Run.
func (w *Watch) AddEventHandler(handler cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	w.handlers = append(w.handlers, handler)
	return nil, nil
}

// HasSynced reports whether Get has an answer, or the timeout has passed.
func (w *Watch) HasSynced() bool { return w.latest.Load() != nil || w.timedOut.Load() }

// Run watches the CRD and the object until the context ends.
func (w *Watch) Run(ctx context.Context) {
	defer time.AfterFunc(timeout, func() { w.timedOut.Store(true) }).Stop()
	crdChanged := changesOf(w.crd)
	go w.crd.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), w.crd.HasSynced) {
		return
	}

	for ctx.Err() == nil {
		if w.hasCRD() {
			w.followObject(ctx, crdChanged)
			continue
		}

		w.publish(nil)
		select {
		case <-crdChanged:
		case <-ctx.Done():
		}
	}
}

func (w *Watch) hasCRD() bool { return len(w.crd.GetStore().ListKeys()) > 0 }

// followObject watches the object until its CRD is deleted or the context ends.
func (w *Watch) followObject(ctx context.Context, crdChanged <-chan struct{}) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	named := narrow.Named(settingsv1.Name).Apply
	informer := dynamicinformer.NewFilteredDynamicInformer(w.client, settingsv1.Resource, "", 0, nil, named).Informer()
	changed := changesOf(informer)
	synced := informer.HasSyncedChecker().Done()
	running.Go(func() { informer.RunWithContext(ctx) })

	for ctx.Err() == nil && w.hasCRD() {
		if informer.HasSynced() {
			stored, _, _ := informer.GetStore().GetByKey(settingsv1.Name)
			object, _ := stored.(*unstructured.Unstructured)
			w.publish(object)
		}

		select {
		case <-synced:
			synced = nil
		case <-changed:
		case <-crdChanged:
		case <-ctx.Done():
		}
	}
}

func (w *Watch) publish(object *unstructured.Unstructured) {
	stored, err := settingsobject.Read(object)
	latest := &reading{object: stored, err: err}
	if before := w.latest.Load(); before != nil {
		latest.deleted = before.deleted
		if before.object != nil && stored == nil {
			latest.deleted = time.Now()
		}
	}
	w.latest.Store(latest)
	for _, handler := range w.handlers {
		handler.OnUpdate(nil, &unstructured.Unstructured{})
	}
}

// changesOf returns a channel that has a value whenever the informer has changed since the last one.
func changesOf(informer cache.SharedInformer) <-chan struct{} {
	changed := make(chan struct{}, 1)
	signal := func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	}

	// AddEventHandler fails only on an informer that has stopped.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { signal() },
		UpdateFunc: func(_, _ any) { signal() },
		DeleteFunc: func(any) { signal() },
	})
	return changed
}
