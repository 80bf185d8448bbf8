// Package operator is the command line of cluster-kube-scheduler-operator.
package operator

import (
	"context"
	"os"
	"os/signal"
	"path"
	"runtime"
	"syscall"

	"github.com/openshift/library-go/pkg/controller/controllercmd"
	"github.com/openshift/library-go/pkg/operator/staticpod/prune"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apiversion "k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/operator"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/takeover"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/version"
)

// NewCommand returns the program with all its subcommands.
func NewCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     openshift.OperatorProgram,
		Short:   "Runs kube-scheduler on the control plane of OpenShift or kubeadm",
		Version: version.Version,
	}
	root.SetArgs(arguments(os.Args[1:]))
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		newOperator(),
		newRender(),
		newInstaller(),
		prune.NewPrune(),
		newCertSyncer(),
		newCertRecovery(),
		newBinder(),
		newWaitForPort(),
		newGuard(),
		newTwin(),
		newTwinHost(), newCopyProgram(), newReach(),
		newHandBack(),
		newKubeadm(),
		newReadFile(),
	)
	return root
}

// arguments drops the program's own name if it is the first argument. OpenShift's installer passes a whole command line
// to the image, and the image's entry point already names the program.
func arguments(given []string) []string {
	if len(given) > 0 && path.Base(given[0]) == openshift.OperatorProgram {
		return given[1:]
	}
	return given
}

func newOperator() *cobra.Command {
	var release bundle.Release
	run := func(ctx context.Context, process *controllercmd.ControllerContext) error {
		return operator.Run(ctx, process, release)
	}

	const (
		name      = "openshift-" + openshift.OperatorProgram
		namespace = openshift.OperatorNamespace
	)
	info := apiversion.Info{
		GitVersion: version.Version,
		GoVersion:  runtime.Version(),
		Platform:   runtime.GOOS + "/" + runtime.GOARCH,
	}
	owner := &corev1.ObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Namespace: namespace, Name: namespace}
	config := controllercmd.NewControllerCommandConfig(name, info, run, clock.RealClock{}).
		WithComponentOwnerReference(owner)
	config.DisableLeaderElection = true // The operator holds the lease itself, under an identity of its choosing.

	command := config.NewCommand()
	command.Use = "operator"
	command.Short = "Run the operator"
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		release, err = operator.ReleaseFromEnvironment()
		return err
	}
	return command
}

func newHandBack() *cobra.Command {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	command := &cobra.Command{
		Use:   "hand-back",
		Short: "Remove this operator's conditions and objects once the stock operator is back",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
			if err != nil {
				return err
			}
			config.QPS = 50
			config.Burst = 100
			return takeover.HandBack(command.Context(), config, command.OutOrStdout())
		},
	}

	command.Flags().StringVar(&rules.ExplicitPath, "kubeconfig", "",
		"A cluster administrator's kubeconfig; KUBECONFIG by default")
	return command
}

// untilSignal returns a context that ends on SIGINT or SIGTERM, so that the command can stop cleanly.
func untilSignal(command *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
}
