package standin

import (
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/selfsigned"
)

// serve answers the API server's requests to attach to a container, and for its whole log.
// It asks for no credentials, since only the sandbox's own network reaches it.
func (k *kubelet) serve() error {
	cert, key, err := selfsigned.New(k.name, 24*time.Hour)
	if err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return err
	}

	routes := http.NewServeMux()
	routes.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", k.writeLog)
	routes.HandleFunc("/attach/{namespace}/{pod}/{container}", k.attach)
	server := http.Server{
		Addr:              net.JoinHostPort(k.ip, "10250"),
		Handler:           routes,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{pair}},
		ReadHeaderTimeout: time.Minute,
	}
	return server.ListenAndServeTLS("", "")
}

func (k *kubelet) containerOf(request *http.Request) *container {
	name := types.NamespacedName{Namespace: request.PathValue("namespace"), Name: request.PathValue("pod")}
	w := k.workers.named(name)
	if w == nil {
		return nil
	}
	for _, c := range slices.Concat(w.initContainers, w.containers) {
		if c.Name == request.PathValue("container") {
			return c
		}
	}
	return nil
}

func (k *kubelet) writeLog(response http.ResponseWriter, request *http.Request) {
	c := k.containerOf(request)
	if c == nil {
		http.NotFound(response, request)
		return
	}
	text, _ := os.ReadFile(c.logFile()) // One that has not started has no log.
	_, _ = response.Write(text)
}
