package api

import "k8s.io/apimachinery/pkg/runtime/schema"

// watcher queues changes without limit, so that a slow reader never holds the Store up. The Store's lock guards it.
type watcher struct {
	queue []Change
	ready chan struct{}
}

func (w *watcher) push(change Change) {
	w.queue = append(w.queue, change)
	select {
	case w.ready <- struct{}{}:
	default:
	}
}

// watch starts a watcher for the changes after a version. It returns nil if those are no longer known.
func (s *Store) watch(kind schema.GroupVersionKind, since int) *watcher {
	s.mu.Lock()
	defer s.mu.Unlock()
	collection := s.collections[kind]
	if since < collection.forgotten {
		return nil
	}

	w := &watcher{ready: make(chan struct{}, 1)}
	for _, change := range collection.recent {
		if change.version > since {
			w.push(change)
		}
	}
	collection.watchers[w] = struct{}{}
	return w
}

func (s *Store) drain(w *watcher) []Change {
	s.mu.Lock()
	defer s.mu.Unlock()
	changes := w.queue
	w.queue = nil
	return changes
}

func (s *Store) unwatch(kind schema.GroupVersionKind, w *watcher) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.collections[kind].watchers, w)
}
