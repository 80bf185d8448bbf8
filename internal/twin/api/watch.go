package api

import (
	"bytes"
	"net/http"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

func (c *call) asksForInitialEvents() bool { return c.r.URL.Query().Get("sendInitialEvents") == "true" }

func (s *Server) watch(c *call) error {
	wanted, err := c.selection()
	if err != nil {
		return err
	}

	var initial listing
	initial.version, _ = strconv.Atoi(c.r.URL.Query().Get("resourceVersion")) // Without one, it is 0.
	if initial.version == 0 || c.asksForInitialEvents() {
		initial = s.selected(c, wanted)
	}
	changes := s.Store.watch(c.kind, initial.version)
	if changes == nil {
		return apierrors.NewResourceExpired("too old resource version")
	}
	defer s.Store.unwatch(c.kind, changes)

	events := c.stream(c.format())
	for _, object := range initial.objects {
		events.send(watch.Added, object)
	}
	if c.asksForInitialEvents() {
		events.send(watch.Bookmark, c.endOfInitialEvents(initial.version))
	}

	for {
		events.flush()
		select {
		case <-c.r.Context().Done():
			return nil
		case <-changes.ready:
		}
		for _, change := range s.Store.drain(changes) {
			events.sendChange(change, wanted)
		}
	}
}

func (c *call) endOfInitialEvents(version int) snapshot.Object {
	empty, _ := scheme.Scheme.New(c.kind) // All snapshot.Kinds are in the scheme.
	bookmark := empty.(snapshot.Object)
	bookmark.GetObjectKind().SetGroupVersionKind(c.kind)
	bookmark.SetResourceVersion(strconv.Itoa(version))
	bookmark.SetAnnotations(map[string]string{metav1.InitialEventsAnnotationKey: "true"})
	return bookmark
}

// stream writes watch events. It ignores errors: they mean that the client has gone, which ends the request's context.
type stream struct {
	w       http.ResponseWriter
	objects runtime.Encoder
	events  streaming.Encoder
	buffer  bytes.Buffer
}

func (c *call) stream(format runtime.SerializerInfo) *stream {
	c.w.Header().Set("Content-Type", format.MediaType+";stream=watch")
	frames := format.StreamSerializer.NewFrameWriter(c.w)
	return &stream{w: c.w, objects: format.Serializer, events: streaming.NewEncoder(frames, format.StreamSerializer)}
}

func (s *stream) flush() { _ = http.NewResponseController(s.w).Flush() }

func (s *stream) send(kind watch.EventType, object runtime.Object) {
	s.buffer.Reset()
	_ = s.objects.Encode(object, &s.buffer)
	_ = s.events.Encode(&metav1.WatchEvent{Type: string(kind), Object: runtime.RawExtension{Raw: s.buffer.Bytes()}})
}

// sendChange sends the event for a change. An object that enters the selection is Added, and one that leaves Deleted.
func (s *stream) sendChange(change Change, wanted selection) {
	wasSelected := wanted.has(change.Old)
	isSelected := wanted.has(change.New)
	switch {
	case wasSelected && isSelected:
		s.send(watch.Modified, change.New)
	case isSelected:
		s.send(watch.Added, change.New)
	case wasSelected:
		last := deepCopy(change.Old)
		last.SetResourceVersion(strconv.Itoa(change.version))
		s.send(watch.Deleted, last)
	}
}
