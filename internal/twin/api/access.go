package api

import (
	"crypto/rand"
	"net"
	"strconv"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/selfsigned"
)

// loopback is the only address that a twin listens on.
const loopback = "127.0.0.1"

// Access is the port and the credentials with which one scheduler and its twin authenticate each other.
// They need credentials because other processes may share the loopback interface.
type Access struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
	Cert  []byte `json:"cert"`
	Key   []byte `json:"key"`
}

// NewAccess generates a token and a certificate. With port 0, Listen chooses a port.
func NewAccess(port int) (Access, error) {
	cert, key, err := selfsigned.New("twin", 24*time.Hour)
	return Access{Port: port, Token: rand.Text(), Cert: cert, Key: key}, err
}

func (a Access) address() string { return net.JoinHostPort(loopback, strconv.Itoa(a.Port)) }

// Kubeconfig returns a kubeconfig whose only cluster is the twin.
func (a Access) Kubeconfig() ([]byte, error) {
	const name = "twin"
	cluster := &clientcmdapi.Cluster{Server: "https://" + a.address(), CertificateAuthorityData: a.Cert}
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: a.Token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
}
