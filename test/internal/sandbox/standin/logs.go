package standin

import (
	"crypto/tls"
	"net"
	"net/http"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/selfsigned"
)

// serveLogs answers the API server's requests for a container's log, always with all of it.
// It asks for no credentials, since only the sandbox's own network reaches it.
func (k *kubelet) serveLogs() error {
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
	server := http.Server{
		Addr:              net.JoinHostPort(k.ip, "10250"),
		Handler:           routes,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{pair}},
		ReadHeaderTimeout: time.Minute,
	}
	return server.ListenAndServeTLS("", "")
}

func (k *kubelet) writeLog(response http.ResponseWriter, request *http.Request) {
	pod := types.NamespacedName{Namespace: request.PathValue("namespace"), Name: request.PathValue("pod")}
	w := k.workers.named(pod)
	if w == nil {
		http.NotFound(response, request)
		return
	}
	text, _ := os.ReadFile(w.dir(request.PathValue("container") + ".log")) // One that has not started has no log.
	_, _ = response.Write(text)
}
