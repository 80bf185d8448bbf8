// Package sidecar keeps a node's client certificate current without the operator, whose own pod needs a scheduler.
package sidecar

import (
	"context"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/staticpod/certsyncpod"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/installer"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
)

const recoveryName = "cert-recovery-controller"

// watchClientCert sees the one secret, however many the namespace holds.
func watchClientCert(client kubernetes.Interface, namespace string) informers.SharedInformerFactory {
	return informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithNamespace(namespace),
		informers.WithTweakListOptions(func(o *metav1.ListOptions) { o.FieldSelector = "metadata.name=" + openshift.ClientCertSecret }))
}

// SyncCerts copies the client certificate to the node's disk until the context ends.
func SyncCerts(ctx context.Context, client kubernetes.Interface, namespace, dir string) {
	watched := watchClientCert(client, namespace)
	controller := certsyncpod.NewCertSyncController(dir, namespace, nil, []installer.UnrevisionedResource{{Name: openshift.ClientCertSecret}},
		client, watched, events.NewLoggingEventRecorder("cert-syncer", clock.RealClock{}))
	watched.Start(ctx.Done())
	// The controller exits the process after ten minutes without the API server, which is no fault here.
	watched.WaitForCacheSync(ctx.Done())
	controller.Run(ctx, 1)
}

// Recover copies the client certificate into the operand's namespace while it holds the lease.
// The identity should be stable for a node, so that it takes its own lease back at once after a restart.
func Recover(ctx context.Context, client kubernetes.Interface, namespace, identity string) error {
	timings := schedconfig.Lease()
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: namespace, Name: recoveryName + "-lock"},
			Client:     client.CoordinationV1(),
			LockConfig: resourcelock.ResourceLockConfig{Identity: identity},
		},
		LeaseDuration: timings.LeaseDuration.Duration,
		RenewDeadline: timings.RenewDeadline.Duration,
		RetryPeriod:   timings.RetryPeriod.Duration,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(ctx context.Context) { copyClientCert(ctx, client, namespace) },
			OnStoppedLeading: func() { klog.Info("Not holding the lease") },
		},
	})
	// Losing the lease to an outage must not restart the container: that would make the scheduler's pod unready.
	for err == nil && ctx.Err() == nil {
		elector.Run(ctx)
	}
	return err
}

func copyClientCert(ctx context.Context, client kubernetes.Interface, namespace string) {
	from, to := watchClientCert(client, openshift.ManagedNamespace), watchClientCert(client, namespace)
	sources, copies := from.Core().V1().Secrets(), to.Core().V1().Secrets()
	sync := func(ctx context.Context, _ factory.SyncContext) error {
		source, _ := sources.Lister().Secrets(openshift.ManagedNamespace).Get(openshift.ClientCertSecret)
		if err := credentials.ClientCert(source, time.Now()); err != nil {
			klog.Warningf("Keeping the present client certificate: the secret %s/%s %v", openshift.ManagedNamespace, openshift.ClientCertSecret, err)
			return nil
		}
		if existing, err := copies.Lister().Secrets(namespace).Get(source.Name); err == nil && equality.Semantic.DeepEqual(existing.Data, source.Data) {
			return nil
		}
		klog.Info("Copying the client certificate")
		_, err := client.CoreV1().Secrets(namespace).Apply(ctx, corev1apply.Secret(source.Name, namespace).WithType(source.Type).WithData(source.Data),
			metav1.ApplyOptions{FieldManager: recoveryName, Force: true})
		return err
	}
	controller := factory.New().WithInformers(sources.Informer(), copies.Informer()).WithSync(sync).
		ToController(recoveryName, events.NewLoggingEventRecorder(recoveryName, clock.RealClock{}))
	from.Start(ctx.Done())
	to.Start(ctx.Done())
	controller.Run(ctx, 1)
}
