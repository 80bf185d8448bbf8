package targetconfig

import (
	"context"
	"errors"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// outagePoll is how often the API server and the credentials are tried while a revision is suspect.
const outagePoll = 2 * time.Second

// suspectWatch times the nodes on which the latest revision is not working. An outage resets its clocks.
type suspectWatch struct {
	timers                rollout.Timers
	lastTried, lastOutage time.Time
}

// convict returns why the latest revision must be rolled back, or "".
func (w *suspectWatch) convict(ctx context.Context, syncCtx factory.SyncContext, cluster *watch.Cluster, state rollout.State, suspects []rollout.Suspect) string {
	w.timers.Begin(time.Now())
	if len(suspects) == 0 {
		return ""
	}
	syncCtx.Queue().AddAfter(syncCtx.QueueKey(), outagePoll)
	why := rollout.Convict(state, suspects, &w.timers, w.lastOutage)
	if why == "" && time.Since(w.lastTried) < outagePoll/2 {
		return ""
	}
	w.lastTried = time.Now()
	if err := tryCredentials(ctx, cluster); err != nil {
		klog.Warningf("Not judging the latest revision: %v", err)
		w.timers, w.lastOutage = rollout.Timers{}, time.Now()
		return ""
	}
	return why
}

// tryCredentials makes a request as the scheduler, which fails if the API server is away or the certificate is no good.
func tryCredentials(ctx context.Context, cluster *watch.Cluster) error {
	secret := cluster.Secret(openshift.OperandNamespace, openshift.ClientCertSecret)
	if secret == nil {
		return errors.New("the scheduler has no client certificate")
	}
	config := rest.AnonymousClientConfig(cluster.REST)
	config.CertData, config.KeyData, config.Timeout = secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey], 5*time.Second
	client, err := coordinationclient.NewForConfig(config)
	if err == nil {
		_, err = client.Leases(openshift.OperandNamespace).Get(ctx, openshift.Operand, metav1.GetOptions{})
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return errors.Join(errors.New("a request with the scheduler's client certificate fails"), err)
	}
	return nil
}
