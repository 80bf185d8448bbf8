package api

import (
	"maps"
	"slices"
	"strconv"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// backlog is how many changes of a kind are kept for a watch that starts a moment after its list.
const backlog = 1024

// Change is one object before and after. Old is nil for a new object, and New for a deleted one.
type Change struct {
	Old, New snapshot.Object
	version  int
}

// Object returns New, or Old if the object was deleted.
func (c Change) Object() snapshot.Object {
	if c.New != nil {
		return c.New
	}
	return c.Old
}

// Store holds a twin's objects. They are never changed in place.
type Store struct {
	mu          sync.Mutex
	version     int
	collections map[schema.GroupVersionKind]*collection
	// journal is nil except between StartJournal and EndJournal.
	journal Journal
}

type collection struct {
	objects  map[string]snapshot.Object
	watchers map[*watcher]struct{}
	recent   []Change
	// forgotten is the version of the last change that was dropped from recent.
	forgotten int
}

func newStore() *Store {
	store := &Store{version: 1, collections: map[schema.GroupVersionKind]*collection{}}
	for _, kind := range snapshot.Kinds {
		store.collections[kind.GroupVersionKind] = &collection{
			objects:  map[string]snapshot.Object{},
			watchers: map[*watcher]struct{}{},
		}
	}
	return store
}

func (s *Store) collectionOf(object snapshot.Object) *collection {
	return s.collections[object.GetObjectKind().GroupVersionKind()]
}

func (s *Store) load(objects []snapshot.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, object := range objects {
		s.collectionOf(object).objects[snapshot.Key(object)] = object
	}
}

// Get returns an object by its snapshot.Key, or nil.
func Get[T snapshot.Object](s *Store, key string) (found T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, collection := range s.collections {
		object, isOfType := collection.objects[key].(T)
		if isOfType {
			return object
		}
	}
	return found
}

// List returns every object of one type.
func List[T snapshot.Object](s *Store) (found []T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, collection := range s.collections {
		for _, object := range collection.objects {
			typed, isOfType := object.(T)
			if !isOfType {
				break
			}
			found = append(found, typed)
		}
	}
	return found
}

// Put adds or replaces an object, which must have its kind set. The Store takes ownership of it.
func (s *Store) Put(object snapshot.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.apply(Change{Old: s.current(object), New: object})
}

// Delete removes the object of this kind and name, if there is one.
func (s *Store) Delete(object snapshot.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.apply(Change{Old: s.current(object)})
}

func (s *Store) current(object snapshot.Object) snapshot.Object {
	return s.collectionOf(object).objects[snapshot.Key(object)]
}

// Journal is a series of changes that can be undone.
type Journal []Change

// StartJournal has the Store note every change from now on.
func (s *Store) StartJournal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.journal = Journal{}
}

// EndJournal returns the changes since StartJournal.
func (s *Store) EndJournal() Journal {
	s.mu.Lock()
	defer s.mu.Unlock()
	journal := s.journal
	s.journal = nil
	return journal
}

// Undo restores each object that a Journal changed, in the order of their first changes.
// A deleted pod is thus back before its replacement is deleted, so a watcher never sees its room as free.
func (s *Store) Undo(journal Journal) {
	s.mu.Lock()
	defer s.mu.Unlock()

	type identity struct {
		*collection
		key string
	}
	var firsts []Change
	isNoted := map[identity]bool{}
	for _, change := range journal {
		id := identity{s.collectionOf(change.Object()), snapshot.Key(change.Object())}
		if !isNoted[id] {
			isNoted[id] = true
			firsts = append(firsts, change)
		}
	}

	for _, first := range firsts {
		undone := Change{Old: s.current(first.Object())}
		if first.Old != nil {
			undone.New = deepCopy(first.Old)
		}
		s.apply(undone)
	}
}

func deepCopy(object snapshot.Object) snapshot.Object {
	return object.DeepCopyObject().(snapshot.Object)
}

// apply stores a change and passes it to the watchers. The caller must hold the lock.
func (s *Store) apply(change Change) {
	object := change.Object()
	if object == nil {
		return
	}
	s.version++
	change.version = s.version
	if s.journal != nil {
		s.journal = append(s.journal, change)
	}

	collection := s.collectionOf(object)
	if change.New == nil {
		delete(collection.objects, snapshot.Key(object))
	} else {
		object.SetResourceVersion(strconv.Itoa(s.version))
		collection.objects[snapshot.Key(object)] = object
	}

	if len(collection.recent) == backlog {
		collection.forgotten = collection.recent[0].version
		collection.recent = collection.recent[1:]
	}
	collection.recent = append(collection.recent, change)
	for watcher := range collection.watchers {
		watcher.push(change)
	}
}

// edit returns the new version of a stored object. old is nil if there is none, and a nil result deletes the object.
type edit func(old snapshot.Object) (snapshot.Object, error)

func (s *Store) modify(kind schema.GroupVersionKind, key string, successor edit) (change Change, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change.Old = s.collections[kind].objects[key]
	change.New, err = successor(change.Old)
	if err == nil {
		s.apply(change)
	}
	return change, err
}

func (s *Store) get(kind schema.GroupVersionKind, key string) snapshot.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.collections[kind].objects[key]
}

func (s *Store) list(kind schema.GroupVersionKind) (objects []snapshot.Object, version int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := s.collections[kind].objects
	for _, key := range slices.Sorted(maps.Keys(all)) {
		objects = append(objects, all[key])
	}
	return objects, s.version
}
