// Package sidecar keeps a node's client certificate current without the operator, which may not be running.
package sidecar

import (
	"context"
	"time"

	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/staticpod/certsyncpod"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/installer"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/kube/narrow"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const (
	recoveryName = "cert-recovery-controller"
	// diskCheck is how often the certificate on disk is compared with the cached secret.
	diskCheck = 30 * time.Second
)

// SyncCerts copies the client certificate to the node's disk until the context ends.
func SyncCerts(ctx context.Context, client kubernetes.Interface, secret types.NamespacedName, dir string) {
	watched := informers.NewSharedInformerFactoryWithOptions(client, diskCheck,
		informers.WithNamespace(secret.Namespace), informers.WithTweakListOptions(narrow.Named(secret.Name).Apply))
	secrets := []installer.UnrevisionedResource{{Name: secret.Name}}
	recorder := events.NewLoggingEventRecorder("cert-syncer", clock.RealClock{})
	controller := certsyncpod.NewCertSyncController(dir, secret.Namespace, nil, secrets, client, watched, recorder)

	watched.Start(ctx.Done())
	// Wait for the cache here. The controller would exit the process after waiting ten minutes for the API server.
	watched.WaitForCacheSync(ctx.Done())
	controller.Run(ctx, 1)
}

// Recovery copies the client certificate from where it is issued into the schedulers' namespace.
type Recovery struct {
	Client kubernetes.Interface
	Source types.NamespacedName
	// Check returns an error if a secret must not be copied. The secret is nil if it does not exist.
	Check     func(*corev1.Secret, time.Time) error
	Namespace string

	// Identity should be stable for a node, so that it takes its own lease back at once after a restart.
	Identity string
	Timings  settingsv1.LeaderElection
}

// Run competes for the lease until the context ends, and keeps the copy current whenever it holds the lease.
func (r Recovery) Run(ctx context.Context) error {
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: &resourcelock.LeaseLock{
			LeaseMeta:  metav1.ObjectMeta{Namespace: r.Namespace, Name: recoveryName + "-lock"},
			Client:     r.Client.CoordinationV1(),
			LockConfig: resourcelock.ResourceLockConfig{Identity: r.Identity},
		},
		LeaseDuration: r.Timings.LeaseDuration.Duration,
		RenewDeadline: r.Timings.RenewDeadline.Duration,
		RetryPeriod:   r.Timings.RetryPeriod.Duration,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: r.keepCopying,
			OnStoppedLeading: func() { klog.InfoS("Not holding the lease") },
		},
	})
	// Losing the lease to an outage must not restart the container: that would make the scheduler's pod unready.
	for err == nil && ctx.Err() == nil {
		elector.Run(ctx)
	}
	return err
}

func (r Recovery) keepCopying(ctx context.Context) {
	from := narrow.Informers(r.Client, r.Source.Namespace, narrow.Named(r.Source.Name))
	to := narrow.Informers(r.Client, r.Namespace, narrow.Named(r.Source.Name))
	sources := from.Core().V1().Secrets()
	copies := to.Core().V1().Secrets()

	sync := func(ctx context.Context, _ factory.SyncContext) error {
		// A lister's only error is NotFound, which leaves the secret nil.
		source, _ := sources.Lister().Secrets(r.Source.Namespace).Get(r.Source.Name)
		existing, _ := copies.Lister().Secrets(r.Namespace).Get(r.Source.Name)
		return r.copy(ctx, source, existing)
	}
	controller := factory.New().WithInformers(sources.Informer(), copies.Informer()).WithSync(sync).
		ToController(recoveryName, events.NewLoggingEventRecorder(recoveryName, clock.RealClock{}))

	from.Start(ctx.Done())
	to.Start(ctx.Done())
	controller.Run(ctx, 1)
}

func (r Recovery) copy(ctx context.Context, source, existing *corev1.Secret) error {
	if err := r.Check(source, time.Now()); err != nil {
		klog.ErrorS(err, "Keeping the present client certificate", "source", r.Source)
		return nil
	}
	if existing != nil && equality.Semantic.DeepEqual(existing.Data, source.Data) {
		return nil
	}

	klog.InfoS("Copying the client certificate")
	wanted := corev1apply.Secret(source.Name, r.Namespace).WithType(source.Type).WithData(source.Data)
	options := metav1.ApplyOptions{FieldManager: recoveryName, Force: true}
	_, err := r.Client.CoreV1().Secrets(r.Namespace).Apply(ctx, wanted, options)
	return err
}
