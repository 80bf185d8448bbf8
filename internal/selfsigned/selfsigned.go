// Package selfsigned makes key pairs for programs that talk to each other over one machine's loopback interface.
package selfsigned

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// leeway extends the validity at both ends, since a certificate may be used on a machine whose clock differs.
const leeway = 7 * 24 * time.Hour

// New returns a self-signed certificate for 127.0.0.1 and its key, as PEM.
// The certificate serves as server certificate, client certificate and CA.
func New(name string, validFor time.Duration) (cert, key []byte, _ error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}

	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: name},
		NotBefore:   time.Now().Add(-leeway),
		NotAfter:    time.Now().Add(validFor + leeway),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	signed, certErr := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	key, keyErr := keyutil.MarshalPrivateKeyToPEM(private)
	cert = pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: signed})
	return cert, key, errors.Join(certErr, keyErr)
}
