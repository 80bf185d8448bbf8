package sandbox

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
)

// InternalHost is the API server's name for the schedulers.
// As on OpenShift it has a CA of its own, which can rotate alone.
const InternalHost = "api-int.sandbox.invalid"

// Year is how long the sandbox's certificates last.
const Year = 365 * 24 * time.Hour

// KeyPair is a certificate and its key, in PEM.
type KeyPair struct{ Cert, Key []byte }

// NewCA returns a self-signed authority.
func NewCA(name string) KeyPair {
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, KeyUsage: x509.KeyUsageCertSign}
	return KeyPair{}.sign(template, Year)
}

// Client issues a user's certificate.
func (ca KeyPair) Client(user string, life time.Duration, groups ...string) KeyPair {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: user, Organization: groups},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	return ca.sign(template, life)
}

// Server issues a serving certificate for names and addresses.
func (ca KeyPair) Server(hosts ...string) KeyPair {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: hosts[0]},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, name := range hosts {
		ip := net.ParseIP(name)
		if ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	return ca.sign(template, Year)
}

func (ca KeyPair) sign(template *x509.Certificate, life time.Duration) KeyPair {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().Add(life)
	template.BasicConstraintsValid = true
	template.KeyUsage |= x509.KeyUsageDigitalSignature

	signer := tls.Certificate{Leaf: template, PrivateKey: key}
	if ca.Cert != nil {
		signer = must(tls.X509KeyPair(ca.Cert, ca.Key))
	}

	der := must(x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey))
	return KeyPair{
		Cert: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		Key:  must(keyutil.MarshalPrivateKeyToPEM(key)),
	}
}

// must is for calls that fail only if the sandbox's own code or folder is broken.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// CA signs every client, the API server's main certificate and the services'.
func (s *Sandbox) CA() KeyPair { return s.pair("ca") }

// InternalCA signed the first certificate for InternalHost.
func (s *Sandbox) InternalCA() KeyPair { return s.pair("internal-ca") }

// ServeInternalWith has the API server present a certificate from this CA for InternalHost.
func (s *Sandbox) ServeInternalWith(ca KeyPair) error {
	return s.store("internal", ca.Server(InternalHost))
}

func (s *Sandbox) pair(name string) KeyPair {
	return KeyPair{
		Cert: must(os.ReadFile(s.Dir.Path("pki", name+".crt"))),
		Key:  must(os.ReadFile(s.Dir.Path("pki", name+".key"))),
	}
}

func (s *Sandbox) store(name string, pair KeyPair) error {
	return errors.Join(
		os.WriteFile(s.Dir.Path("pki", name+".crt"), pair.Cert, 0o600),
		os.WriteFile(s.Dir.Path("pki", name+".key"), pair.Key, 0o600))
}

func (s *Sandbox) createCertificates(context.Context) error {
	ca := NewCA("sandbox")
	internal := NewCA("sandbox-internal")
	admin := ca.Client("admin", Year, "system:masters")
	apiServer := ca.Server(
		"kubernetes.default.svc", "localhost", "localhost-recovery", "127.0.0.1", host.GatewayIP, host.ServiceIP)

	return errors.Join(
		s.store("ca", ca),
		s.store("internal-ca", internal),
		s.ServeInternalWith(internal),
		s.store("admin", admin),
		s.store("front-ca", NewCA("front-proxy")),
		s.store("service-accounts", NewCA("service-accounts")),
		s.store("apiserver", apiServer),
		os.WriteFile(s.Kubeconfig(), s.HostKubeconfig(admin), 0o600))
}

// HostKubeconfig returns a kubeconfig that works from the host.
func (s *Sandbox) HostKubeconfig(user KeyPair) []byte {
	return s.kubeconfig(fmt.Sprint("127.0.0.1:", s.record.Ports[0]), user)
}

// insideKubeconfig returns one that works on the control plane and the nodes.
func (s *Sandbox) insideKubeconfig(user KeyPair) []byte {
	if s.record.Nodes == 0 {
		return s.HostKubeconfig(user)
	}
	return s.kubeconfig(host.GatewayIP+":"+host.APIPort, user)
}

func (s *Sandbox) kubeconfig(address string, user KeyPair) []byte {
	const name = "sandbox"
	cluster := &clientcmdapi.Cluster{Server: "https://" + address, CertificateAuthorityData: s.CA().Cert}
	credentials := &clientcmdapi.AuthInfo{ClientCertificateData: user.Cert, ClientKeyData: user.Key}
	return must(clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: credentials},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}))
}
