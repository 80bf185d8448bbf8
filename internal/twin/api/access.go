package api

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"strconv"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// loopback is the only address that a twin listens on.
const loopback = "127.0.0.1"

// Access lets one scheduler and one twin recognise each other. Others may share their loopback.
type Access struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
	Cert  []byte `json:"cert"`
	Key   []byte `json:"key"`
}

// NewAccess makes up a token and a certificate. The port 0 lets Listen choose one.
func NewAccess(port int) (Access, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return Access{}, err
	}

	// It may be made on one machine and used on another, whose clock differs.
	const leeway = 7 * 24 * time.Hour
	template := &x509.Certificate{
		NotBefore:   time.Now().Add(-leeway),
		NotAfter:    time.Now().Add(leeway),
		IPAddresses: []net.IP{net.ParseIP(loopback)},
	}
	cert, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyText, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	certText := pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: cert})
	return Access{Port: port, Token: rand.Text(), Cert: certText, Key: keyText}, errors.Join(certErr, keyErr)
}

func (a Access) address() string { return net.JoinHostPort(loopback, strconv.Itoa(a.Port)) }

// Kubeconfig leads to the twin, and nowhere else.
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
