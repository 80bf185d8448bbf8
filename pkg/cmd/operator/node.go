package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"runtime/debug"
	"time"

	"github.com/openshift/library-go/pkg/config/client"
	"github.com/openshift/library-go/pkg/operator/staticpod/installerpod"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/installer"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/operator"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/staticpods"
)

func newInstaller() *cobra.Command {
	options := installerpod.NewInstallOptions()
	var attempt int
	command := &cobra.Command{
		Use:   "installer",
		Short: "Install one revision on this node",
		RunE: func(command *cobra.Command, _ []string) error {
			if err := options.Complete(); err != nil {
				return err
			}
			if err := options.Validate(); err != nil {
				return err
			}

			ctx, stop := untilSignal(command)
			defer stop()
			ctx, cancel := context.WithTimeout(ctx, options.Timeout)
			defer cancel()
			return installer.Install(ctx, options, attempt)
		},
	}

	options.AddFlags(command.Flags())
	command.Flags().IntVar(&attempt, "attempt", 0,
		"Counts the installs of this revision; a new number restarts the pod")
	return command
}

// newSidecar returns a command with the flags and the client setup that cert-syncer and cert-recovery-controller share.
func newSidecar(
	use, short string, run func(ctx context.Context, kube kubernetes.Interface, namespace string) error,
) *cobra.Command {
	var kubeconfig, namespace, serverName string
	command := &cobra.Command{
		Use:   use,
		Short: short,
		RunE: func(command *cobra.Command, _ []string) error {
			config, err := client.GetKubeConfigOrInClusterConfig(kubeconfig, nil)
			if err != nil {
				return err
			}
			config.ServerName = cmp.Or(serverName, config.ServerName)
			kube, err := kubernetes.NewForConfig(config)
			if err != nil {
				return err
			}

			ctx, stop := untilSignal(command)
			defer stop()
			return run(ctx, kube, namespace)
		},
	}

	command.Flags().StringVar(&kubeconfig, "kubeconfig", "", "The kubeconfig with the recovery token")
	command.Flags().StringVarP(&namespace, "namespace", "n", openshift.OperandNamespace, "The scheduler's namespace")
	command.Flags().StringVar(&serverName, "tls-server-name-override", "",
		"The name to expect in the API server's certificate")
	return command
}

func newCertSyncer() *cobra.Command {
	var dir string
	command := newSidecar("cert-syncer", "Keep the client certificate on this node current",
		func(ctx context.Context, kube kubernetes.Interface, namespace string) error {
			if dir == "" {
				return errors.New("--destination-dir is required")
			}
			operator.SyncCerts(ctx, kube, namespace, dir)
			return nil
		})
	command.Flags().StringVar(&dir, "destination-dir", "", "The folder to write to")
	return command
}

func newCertRecovery() *cobra.Command {
	const short = "Report on this node, and recover its certificate and the operator's pod"
	command := newSidecar("cert-recovery-controller", short, operator.RunOnNode)
	command.Flags().String("listen", "", "Ignored: serving would need a CA, which may have expired")
	return command
}

func newBinder() *cobra.Command {
	var retryFor time.Duration
	command := &cobra.Command{
		Use:    binder.Command + " REVISION-FOLDER",
		Short:  "Bind the pods of the scheduler that runs from this folder",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, stop := untilSignal(command)
			defer stop()

			server, err := binder.Listen(ctx, args[0], retryFor)
			if err != nil {
				return err
			}
			return server.Serve(ctx)
		},
	}
	command.Flags().DurationVar(&retryFor, "retry-for", binderconfig.RetryFor, "How long a pod keeps its room")
	return command
}

func newGuard() *cobra.Command {
	return &cobra.Command{
		Use:    staticpods.GuardCommand,
		Short:  "Do nothing until stopped, as a guard pod's container",
		Hidden: true,
		Args:   cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			ctx, stop := untilSignal(command)
			defer stop()
			debug.FreeOSMemory()
			<-ctx.Done()
		},
	}
}

func newWaitForPort() *cobra.Command {
	return &cobra.Command{
		Use:    "wait-for-port PORT",
		Short:  "Return once nothing listens on a port",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx, stop := untilSignal(command)
			defer stop()
			return waitForPort(ctx, args[0])
		},
	}
}

// waitForPort waits until the port is free.
// It tests that by listening as the scheduler will, so that sockets in TIME_WAIT do not count.
func waitForPort(ctx context.Context, port string) error {
	var busy error
	isFree := func(ctx context.Context) (bool, error) {
		var listener net.Listener
		listener, busy = new(net.ListenConfig).Listen(ctx, "tcp", ":"+port)
		if busy == nil {
			return true, listener.Close()
		}
		return false, nil
	}

	if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 5*time.Minute, true, isFree); err != nil {
		return fmt.Errorf("the port did not come free; stop the program that holds it: %w", errors.Join(busy, err))
	}
	return nil
}
