// Package operator wires the controllers together and runs them under the operator's lease.
package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	libraryelection "github.com/openshift/library-go/pkg/config/leaderelection"
	"github.com/openshift/library-go/pkg/controller/controllercmd"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/takeover"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
)

// ReleaseFromEnvironment reads the release's images and versions from the variables that the Deployment sets.
func ReleaseFromEnvironment() (bundle.Release, error) {
	var err error
	required := func(name string) string {
		if os.Getenv(name) == "" {
			unset := fmt.Errorf("the environment variable %s is not set; the Deployment in manifests/ sets it", name)
			err = errors.Join(err, unset)
		}
		return os.Getenv(name)
	}

	release := bundle.Release{
		Image:          required("IMAGE"),
		OperatorImage:  required("OPERATOR_IMAGE"),
		Version:        required("OPERATOR_IMAGE_VERSION"),
		OperandVersion: os.Getenv("OPERAND_IMAGE_VERSION"),
	}
	return release, err
}

// Run runs the operator on OpenShift until the context ends or the lease is lost.
func Run(ctx context.Context, process *controllercmd.ControllerContext, release bundle.Release) error {
	cluster, err := newClients(process.KubeConfig, release, process.EventRecorder)
	if err != nil {
		return err
	}
	if cluster.timings, err = timing.FromEnvironment(); err != nil {
		return err
	}
	controllers, err := cluster.controllers()
	if err != nil {
		return err
	}

	// Wait until the cluster is one that the operator may write to. Exiting would only cause a crash loop.
	var lease configv1.LeaderElection
	mayBegin := func(ctx context.Context) (bool, error) {
		var err error
		if lease, err = cluster.leaseToTake(ctx); err != nil {
			klog.ErrorS(err, "Writing nothing")
		}
		return err == nil, nil
	}
	if wait.Interrupted(wait.PollUntilContextCancel(ctx, 10*time.Second, true, mayBegin)) {
		return nil
	}
	return lead(ctx, process, lease, cluster.start, controllers)
}

// leaseToTake returns the leader election settings for this cluster.
// It fails on a cluster where the operator must write nothing, not even a lease.
func (c *clients) leaseToTake(ctx context.Context) (configv1.LeaderElection, error) {
	lease := configv1.LeaderElection{Name: openshift.OperatorLease}
	if err := takeover.CheckRelease(ctx, c.dynamic); err != nil {
		return lease, err
	}

	infrastructure, err := c.config.ConfigV1().Infrastructures().Get(ctx, openshift.Singleton, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return lease, nil // The status reports the missing object.
	case err == nil && infrastructure.Status.ControlPlaneTopology == configv1.SingleReplicaTopologyMode:
		return libraryelection.LeaderElectionSNOConfig(lease), nil // One API server means longer outages.
	}
	return lease, err
}

// lead runs the controllers while it holds the operator's lease. start starts their informers.
func lead(
	ctx context.Context, process *controllercmd.ControllerContext,
	lease configv1.LeaderElection, start func(context.Context), controllers []factory.Controller,
) error {
	timings := libraryelection.LeaderElectionDefaulting(lease, process.OperatorNamespace, lease.Name)
	leaseClient := rest.CopyConfig(process.ProtoKubeConfig)
	leaseClient.Timeout = timings.RetryPeriod.Duration
	election, err := libraryelection.ToLeaderElectionWithLease(
		leaseClient, timings, openshift.OperatorProgram, leaseIdentity())
	if err != nil {
		return err
	}

	go keepHeapSmall(ctx)
	runElected(ctx, election, start, controllers) // library-go exits the process when the lease is gone.
	return nil
}

// leaseIdentity identifies the pod and not the process, so that after a crash the operator takes its lease back without
// waiting for it to expire. That is safe because the kubelet never runs two instances of a container at once.
var leaseIdentity = sync.OnceValue(func() string {
	instance := cmp.Or(os.Getenv("POD_UID"), string(uuid.NewUUID()))
	return os.Getenv("POD_NAME") + "_" + instance + takeover.HolderSuffix
})

// runElected waits for the lease, and then runs the controllers until the context ends or the lease is lost.
// It returns only once they have stopped.
func runElected(
	ctx context.Context, election leaderelection.LeaderElectionConfig,
	start func(context.Context), controllers []factory.Controller,
) {
	// The lease is released only once the controllers have stopped.
	holding, releaseLease := context.WithCancel(context.WithoutCancel(ctx))
	defer releaseLease()
	stopWaiting := context.AfterFunc(ctx, releaseLease)

	var running sync.Mutex
	election.Callbacks.OnStartedLeading = func(leading context.Context) {
		running.Lock()
		defer running.Unlock()
		if !stopWaiting() {
			return
		}
		defer releaseLease()

		leading, stop := context.WithCancel(leading)
		defer stop()
		defer context.AfterFunc(ctx, stop)()
		runAll(leading, start, controllers)
	}
	leaderelection.RunOrDie(holding, election)

	running.Lock()
	defer running.Unlock()
}

func runAll(ctx context.Context, start func(context.Context), controllers []factory.Controller) {
	metrics.Register()
	start(ctx)

	var running sync.WaitGroup
	for _, controller := range controllers {
		running.Go(func() { controller.Run(ctx, 1) })
	}
	running.Wait()
}

// withoutBodyLogging lowers operatorLogLevel from TraceAll to Trace. At TraceAll, client-go logs the secrets it reads.
type withoutBodyLogging struct{ v1helpers.OperatorClient }

func (c withoutBodyLogging) GetOperatorState() (*operatorv1.OperatorSpec, *operatorv1.OperatorStatus, string, error) {
	spec, state, version, err := c.OperatorClient.GetOperatorState()
	if err == nil && spec.OperatorLogLevel == operatorv1.TraceAll {
		spec.OperatorLogLevel = operatorv1.Trace
	}
	return spec, state, version, err
}
