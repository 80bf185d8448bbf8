package operator

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/agent"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/placer"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/sidecar"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// credentialsWait is how often the scheduler's kubeconfig is tried while its files are missing.
const credentialsWait = 5 * time.Second

// RunOnNode runs OpenShift's recovery sidecar, which recovers the client certificate, reports on the node, and places
// the operator's pod. The client has the recovery token.
func RunOnNode(ctx context.Context, client kubernetes.Interface, namespace string) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go keepHeapSmall(ctx)

	layout := openshift.Layout()
	// The stock operator's installer gives no assignment.
	text := os.Getenv(report.AssignmentVariable)
	if text != "" {
		monitor := &agent.Monitor{Layout: layout, Client: client}
		reporter := &agent.Agent{Layout: layout, Dir: openshift.ResourceDir, Client: client, Monitor: monitor}
		if err := json.Unmarshal([]byte(text), &reporter.Assignment); err != nil {
			return fmt.Errorf("the variable %s is not as the installer wrote it: %w", report.AssignmentVariable, err)
		}
		running.Go(func() { reporter.Run(ctx) })
		go wait.UntilWithContext(ctx, func(ctx context.Context) {
			runAsScheduler(ctx, monitor, reporter.Node, func(context.Context, kubernetes.Interface) {})
		}, credentialsWait)
	}

	return sidecar.Recovery{
		Client:    client,
		Source:    types.NamespacedName{Namespace: openshift.ManagedNamespace, Name: openshift.ClientCertSecret},
		Check:     credentials.ClientCert,
		Namespace: namespace,
		Identity:  cmp.Or(os.Getenv("POD_NAME"), string(uuid.NewUUID())),
		Timings:   layout.LeaderElection,
	}.Run(ctx)
}

// runAsScheduler runs the Placer, the Monitor and also, all with the scheduler's credentials, so that the agent's own
// token needs no permissions on workloads. It returns when the context ends, or when the credentials cannot be used,
// which the Monitor then reports.
func runAsScheduler(
	ctx context.Context, monitor *agent.Monitor, node string, also func(context.Context, kubernetes.Interface),
) {
	run := func(ctx context.Context) error {
		config, err := clientcmd.BuildConfigFromFlags("", monitor.Layout.Files.Kubeconfig)
		if err != nil {
			return err
		}
		config.ContentType = runtime.ContentTypeProtobuf
		client, err := kubernetes.NewForConfig(config)
		if err != nil {
			return err
		}

		go (&placer.Placer{Client: client, Operator: monitor.Layout.Operator, Node: node}).Run(ctx)
		go also(ctx, client)
		return monitor.Run(ctx, config, client.CoreV1())
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := run(ctx); err != nil {
		monitor.NoteError(fmt.Errorf("the scheduler's credentials cannot be used: %w", err))
	}
}

// SyncCerts runs the cert-syncer sidecar, which keeps the client certificate on the node's disk current.
func SyncCerts(ctx context.Context, client kubernetes.Interface, namespace, dir string) {
	go keepHeapSmall(ctx)
	sidecar.SyncCerts(ctx, client, types.NamespacedName{Namespace: namespace, Name: openshift.ClientCertSecret}, dir)
}
