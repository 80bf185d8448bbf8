package credentials

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

const tryTimeout = 5 * time.Second

// Scheduler checks the scheduler's own certificates.
type Scheduler struct {
	Secrets corelisters.SecretNamespaceLister
	// Server is the client configuration for the API server, without credentials.
	Server *rest.Config
}

// HasServingCert reports whether service-ca has issued the scheduler's serving certificate.
func (s Scheduler) HasServingCert() bool {
	_, err := s.Secrets.Get(openshift.ServingCertSecret)
	return err == nil
}

// CheckAccess makes a request with the scheduler's client certificate. It fails if the API server is down or refuses
// it.
func (s Scheduler) CheckAccess(ctx context.Context) error {
	secret, err := s.Secrets.Get(openshift.ClientCertSecret)
	if err != nil {
		return errors.New("the scheduler has no client certificate")
	}
	config := rest.CopyConfig(s.Server)
	config.CertData = secret.Data[corev1.TLSCertKey]
	config.KeyData = secret.Data[corev1.TLSPrivateKeyKey]
	config.Timeout = tryTimeout

	client, err := coordinationclient.NewForConfig(config)
	if err == nil {
		_, err = client.Leases(openshift.OperandNamespace).Get(ctx, openshift.Operand, metav1.GetOptions{})
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("a request with the scheduler's client certificate fails: %w", err)
	}
	return nil
}
