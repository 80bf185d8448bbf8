package binder

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Command is the operator's subcommand that runs the binder. Its argument is a revision's folder.
const Command = "binder"

const (
	statusPath = "/status"
	// maxCalls is the limit on concurrent HTTP/2 streams, high enough for one connection to carry a backlog of pods.
	maxCalls    = 10_000
	maxCallSize = 4 << 10
	// handshakeLimit is how long an unauthenticated client on the node can keep a connection open.
	handshakeLimit = 10 * time.Second
)

// errSwitchedOff is for a revision that has no binder, or whose configuration is damaged and about to be repaired.
var errSwitchedOff = errors.New("the scheduler's configuration has no binder")

// revision is the binder's settings, as read from a revision's folder.
type revision struct {
	address    string
	connection settingsv1.ClientConnection
	keys       Keys
}

func readRevision(dir string) (revision, error) {
	var config settingsv1.Configuration
	text, err := os.ReadFile(filepath.Join(dir, bundle.ConfigSubdir, bundle.ConfigKey))
	if err := errors.Join(err, yaml.Unmarshal(text, &config)); err != nil {
		return revision{}, errors.Join(errSwitchedOff, err)
	}
	i := slices.IndexFunc(config.Extenders, binderconfig.Is)
	if i < 0 {
		return revision{}, errSwitchedOff
	}

	keys, err := ReadKeys(dir)
	return revision{strings.TrimPrefix(config.Extenders[i].URLPrefix, "https://"), config.ClientConnection, keys}, err
}

// Server serves a Binder over HTTPS.
type Server struct {
	listener net.Listener
	http     *http.Server
}

// Listen opens the binder's address from the scheduler configuration in a revision's folder.
// The Server binds pods with the kubeconfig that the same configuration names.
func Listen(ctx context.Context, dir string, retryFor time.Duration) (*Server, error) {
	read, err := readRevision(dir)
	if err != nil {
		return nil, err
	}
	client, err := clientFor(read.connection)
	if err != nil {
		return nil, fmt.Errorf("cannot use the scheduler's credentials: %w", err)
	}
	secured, err := read.keys.TLS()
	if err != nil {
		return nil, err
	}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", read.address)
	if err != nil {
		return nil, err
	}
	return &Server{listener, &http.Server{
		Handler:           New(client, read.connection, retryFor).handler(),
		TLSConfig:         secured,
		ReadHeaderTimeout: handshakeLimit,
		HTTP2:             &http.HTTP2Config{MaxConcurrentStreams: maxCalls},
		// Anyone on the node could fill the log with failed handshakes.
		ErrorLog: log.New(io.Discard, "", 0),
	}}, nil
}

func clientFor(connection settingsv1.ClientConnection) (corev1client.CoreV1Interface, error) {
	config, err := clientcmd.BuildConfigFromFlags("", connection.Kubeconfig)
	if err != nil {
		return nil, err
	}

	config.QPS = -1
	config.UserAgent = "kube-scheduler/" + binderconfig.Verb
	config.ContentType = cmp.Or(connection.ContentType, runtime.ContentTypeProtobuf)
	return corev1client.NewForConfig(config)
}

// Serve answers calls until the context ends. It then drops those in flight, and the scheduler binds their pods itself.
func (s *Server) Serve(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { _ = s.http.Close() })()
	defer s.listener.Close()

	if err := s.http.ServeTLS(s.listener, "", ""); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (b *Binder) handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /"+binderconfig.Verb, b.serveBind)
	routes.HandleFunc("GET "+statusPath, func(response http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(response).Encode(b.Status()) // An error means that the caller has gone.
	})
	return routes
}

func (b *Binder) serveBind(response http.ResponseWriter, request *http.Request) {
	var call extenderv1.ExtenderBindingArgs
	err := json.NewDecoder(http.MaxBytesReader(response, request.Body, maxCallSize)).Decode(&call)
	if err != nil || slices.Contains([]string{call.PodNamespace, call.PodName, string(call.PodUID), call.Node}, "") {
		http.Error(response, "a call needs PodNamespace, PodName, PodUID and Node", http.StatusBadRequest)
		return
	}

	var result extenderv1.ExtenderBindingResult
	err = b.Bind(request.Context(), &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Namespace: call.PodNamespace, Name: call.PodName, UID: call.PodUID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: call.Node},
	})
	if err != nil {
		result.Error = err.Error()
	}
	_ = json.NewEncoder(response).Encode(result) // An error means that the caller has gone.
}
