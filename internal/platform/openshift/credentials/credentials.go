// Package credentials checks certificates and tokens before they may reach a node. Its errors never quote them.
package credentials

import (
	"crypto/tls"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
)

var errMissing = errors.New("does not exist")

// KeyPair returns an error unless the secret holds a certificate and its matching key.
func KeyPair(secret *corev1.Secret) error {
	_, err := load(secret)
	return err
}

// ClientCert returns an error unless the secret holds a matching key pair that has not expired.
func ClientCert(secret *corev1.Secret, now time.Time) error {
	pair, err := load(secret)
	if err == nil && now.After(pair.Leaf.NotAfter) {
		return errors.New("holds a certificate that has expired")
	}
	return err
}

func load(secret *corev1.Secret) (tls.Certificate, error) {
	if secret == nil {
		return tls.Certificate{}, errMissing
	}
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return pair, errors.New("does not hold a matching PEM pair in tls.crt and tls.key")
	}
	return pair, nil
}

// CABundle returns an error unless the config map holds at least one certificate.
func CABundle(configMap *corev1.ConfigMap) error {
	if configMap == nil {
		return errMissing
	}
	if _, err := certutil.ParseCertsPEM([]byte(configMap.Data[distribution.CAKey])); err != nil {
		return errors.New("holds no PEM certificate in " + distribution.CAKey)
	}
	return nil
}

// Token returns an error unless kube-controller-manager has filled in a service account's token secret.
func Token(secret *corev1.Secret) error {
	if secret == nil {
		return errMissing
	}
	if len(secret.Data[corev1.ServiceAccountTokenKey]) == 0 || len(secret.Data[corev1.ServiceAccountRootCAKey]) == 0 {
		return errors.New("has not been filled by kube-controller-manager")
	}
	return nil
}
