package twin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
)

// Local runs each Task's scheduler as a program on this machine, whatever its Image.
type Local struct {
	Binary string
	// CPUs is how many one scheduler may keep busy.
	CPUs int
	// Gates are those that the program knows.
	Gates []string
}

// Run leaves no process and no file behind.
func (l Local) Run(ctx context.Context, task Task, progress Progress) (Result, error) {
	if len(task.Replay) == 0 {
		l.CPUs = 1 // A trial is mostly waiting, and one thread keeps the scheduler's view closest to the store.
	}
	dir, dirErr := os.MkdirTemp("", "scheduler-twin-")
	defer os.RemoveAll(dir)
	access, accessErr := api.NewAccess(0)
	if err := errors.Join(dirErr, accessErr); err != nil {
		return Result{}, err
	}
	server, err := api.Listen(ctx, access)
	if err != nil {
		return Result{}, err
	}
	defer server.Close()

	configFile, err := l.writeFiles(dir, task.Scheduler, server.Access)
	if err != nil {
		return Result{}, err
	}

	command := run.Command{Program: l.Binary, Args: l.args(task.Scheduler, configFile), Env: l.environment(task)}
	scheduler, err := command.Start(ctx)
	if err != nil {
		return Result{}, err
	}
	defer scheduler.Stop()

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(&ExitError{scheduler.Wait().Line}) }()
	return RunTask(ctx, server, task, progress)
}

func (l Local) writeFiles(dir string, scheduler Scheduler, access api.Access) (configFile string, err error) {
	configFile = filepath.Join(dir, "config.yaml")
	kubeconfigFile := filepath.Join(dir, "kubeconfig")
	config, configErr := scheduler.ConfigFile(kubeconfigFile, l.CPUs)
	kubeconfig, kubeconfigErr := access.Kubeconfig()
	return configFile, errors.Join(configErr, kubeconfigErr,
		os.WriteFile(configFile, config, 0o600),
		os.WriteFile(kubeconfigFile, kubeconfig, 0o600))
}

func (l Local) args(scheduler Scheduler, configFile string) []string {
	// Naming a logger for every node takes a twelfth of the scheduler's time.
	const logging = "ContextualLogging"
	if slices.Contains(l.Gates, logging) {
		return append(scheduler.Args(configFile), GatesFlag+"="+logging+"=false")
	}
	return scheduler.Args(configFile)
}

// environment has no HOME, KUBECONFIG or proxy, from which a plugin could find its way to a real cluster.
func (l Local) environment(task Task) []string {
	// Collecting garbage only near a limit saves a third of the scheduler's time.
	const headroom = 512 << 20
	return []string{
		"PATH=" + os.Getenv("PATH"),
		fmt.Sprint("GOMAXPROCS=", l.CPUs),
		"GOGC=800",
		fmt.Sprint("GOMEMLIMIT=", 2*task.Cluster.Weight()+headroom),
	}
}
