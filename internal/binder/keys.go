package binder

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/selfsigned"
)

// keysLast is the certificate's lifetime, longer than any revision runs. Each revision has its own pair on each node.
const keysLast = 50 * 365 * 24 * time.Hour

// Keys are the certificate and private key in binderconfig.KeysSubdir, by file name.
// Whoever can read them can read the scheduler's credentials too.
type Keys map[string][]byte

// NewKeys generates a self-signed certificate and its key.
func NewKeys() (Keys, error) {
	cert, key, err := selfsigned.New(binderconfig.Verb, keysLast)
	return Keys{corev1.TLSCertKey: cert, corev1.TLSPrivateKeyKey: key}, err
}

// ReadKeys reads the Keys in a revision's folder. It returns an error unless they form a valid pair.
func ReadKeys(revisionDir string) (Keys, error) {
	dir := filepath.Join(revisionDir, binderconfig.KeysSubdir)
	cert, certErr := os.ReadFile(filepath.Join(dir, corev1.TLSCertKey))
	key, keyErr := os.ReadFile(filepath.Join(dir, corev1.TLSPrivateKeyKey))
	if err := errors.Join(certErr, keyErr); err != nil {
		return nil, err
	}

	keys := Keys{corev1.TLSCertKey: cert, corev1.TLSPrivateKeyKey: key}
	_, err := keys.TLS()
	return keys, err
}

// TLS returns a configuration for either the client or the server. It trusts only a peer with the same key pair.
func (k Keys) TLS() (*tls.Config, error) {
	pair, err := tls.X509KeyPair(k[corev1.TLSCertKey], k[corev1.TLSPrivateKeyKey])
	if err != nil {
		return nil, fmt.Errorf("the binder's keys are damaged: %w", err)
	}

	itself := x509.NewCertPool()
	itself.AddCert(pair.Leaf)
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{pair},
		RootCAs:      itself,
		ClientCAs:    itself,
		ClientAuth:   tls.RequireAndVerifyClientCert,
	}, nil
}
