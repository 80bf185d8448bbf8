// Package api serves a snapshot from memory, through just enough of the Kubernetes API for a scheduler.
package api

import (
	"context"
	"crypto/subtle"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
)

// Server is the API server of one twin. It blocks requests until Open is called, and never contacts another server.
type Server struct {
	Access Access
	Store  *Store
	// Writes receives each change that the client makes. A write request blocks while the channel is full.
	Writes chan Change

	http     *http.Server
	opened   chan struct{}
	called   chan struct{}
	noteCall func()
	// served is the real cluster's discovery, if it is known.
	served []*metav1.APIResourceList

	mu sync.Mutex
	// listings are the lists whose later pages have yet to be asked for, by continue token.
	listings map[string]listing
	empty    sets.Set[string]
}

// Listen starts a Server on the loopback address.
func Listen(ctx context.Context, access Access) (*Server, error) {
	certificate, err := tls.X509KeyPair(access.Cert, access.Key)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", access.address())
	if err != nil {
		return nil, fmt.Errorf("the twin cannot listen: %w", err)
	}
	access.Port = listener.Addr().(*net.TCPAddr).Port

	s := &Server{
		Access:   access,
		Store:    newStore(),
		Writes:   make(chan Change, 1024),
		opened:   make(chan struct{}),
		called:   make(chan struct{}),
		listings: map[string]listing{},
		empty:    sets.New[string](),
	}
	s.noteCall = sync.OnceFunc(func() { close(s.called) })
	s.http = &http.Server{
		Handler:           s,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{certificate}},
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	go s.http.ServeTLS(listener, "", "") //nolint:errcheck // It ends with Close; a client would report any other end.
	return s, nil
}

// Open begins to serve the objects. Any other kind is served as an empty list. It may be called once.
func (s *Server) Open(objects []snapshot.Object, served []*metav1.APIResourceList) {
	s.Store.load(objects)
	// Hide events.k8s.io, so that the scheduler uses core events, which serveOtherKind can block.
	s.served = slices.DeleteFunc(slices.Clone(served), func(list *metav1.APIResourceList) bool {
		return list.GroupVersion == eventsv1.SchemeGroupVersion.String()
	})
	close(s.opened)
}

// Called returns a channel that is closed when the client's first request arrives.
func (s *Server) Called() <-chan struct{} { return s.called }

// Close ends every request.
func (s *Server) Close() { _ = s.http.Close() }

// EmptyKinds names the kinds that were served empty because no snapshot holds them, like podgroups.scheduling.x-k8s.io.
func (s *Server) EmptyKinds() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return sets.List(s.empty)
}

var requests = request.RequestInfoFactory{
	APIPrefixes:          sets.NewString("api", "apis"),
	GrouplessAPIPrefixes: sets.NewString("api"),
}

// call is one request.
type call struct {
	*request.RequestInfo
	w http.ResponseWriter
	r *http.Request
	// kind is set only for a request about one of the snapshot.Kinds.
	kind schema.GroupVersionKind
}

func (c *call) resource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: c.APIGroup, Version: c.APIVersion, Resource: c.Resource}
}

func (c *call) key() string { return snapshot.KeyOf(c.Namespace, c.Name) }

func (c *call) notFound() error { return apierrors.NewNotFound(c.resource().GroupResource(), c.Name) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := &call{w: w, r: r}
	if err := s.serve(c); err != nil {
		c.fail(err)
	}
}

func (s *Server) serve(c *call) (err error) {
	offered := c.r.Header.Get("Authorization")
	expected := "Bearer " + s.Access.Token
	if subtle.ConstantTimeCompare([]byte(offered), []byte(expected)) != 1 {
		return apierrors.NewUnauthorized("this twin serves only its own scheduler")
	}
	s.noteCall()
	select {
	case <-s.opened:
	case <-c.r.Context().Done():
		return c.r.Context().Err()
	}

	c.RequestInfo, err = requests.NewRequestInfo(c.r)
	if err != nil {
		return err
	}
	if !c.IsResourceRequest {
		return s.discover(c)
	}

	i := slices.IndexFunc(snapshot.Kinds, func(kind snapshot.Kind) bool {
		return kind.GroupVersion().WithResource(kind.Resource) == c.resource()
	})
	if i < 0 {
		return s.serveOtherKind(c)
	}
	c.kind = snapshot.Kinds[i].GroupVersionKind
	if !snapshot.Kinds[i].Namespaced {
		c.Namespace = ""
	}

	switch c.Verb {
	case "get":
		return s.get(c)
	case "list":
		return s.list(c)
	case "watch":
		return s.watch(c)
	}
	return s.write(c)
}
