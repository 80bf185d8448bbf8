package twin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/api"
)

// Local is the Host that runs each scheduler as a process on this machine, whatever its Image.
type Local struct {
	Binary string
	// Subcommand comes before the scheduler's flags, as in `hyperkube kube-scheduler`.
	Subcommand []string
	// CPUs is how many one scheduler may keep busy.
	CPUs int
	// Gates are those that the program knows.
	Gates []string
	// SavesMemory collects garbage early, for a node that has little to spare.
	SavesMemory bool
}

// Run leaves no process and no file behind.
func (l Local) Run(ctx context.Context, task Task, progress Progress) (Result, error) {
	if len(task.Replay) == 0 {
		l.CPUs = 1 // A trial is mostly waiting, and one thread keeps the scheduler's view closest to the store.
	}
	started, err := l.start(ctx, task)
	if err != nil {
		return Result{}, err
	}
	defer started.Close()

	ctx, stop := started.untilExit(ctx)
	defer stop()
	return RunTask(ctx, started.server, task, progress)
}

// Open returns a Twin whose scheduler runs until the context ends, or it is closed.
func (l Local) Open(ctx context.Context, cluster *snapshot.Snapshot, scheduler Scheduler) (Twin, error) {
	task := Task{Cluster: cluster, Scheduler: scheduler.withMarkerProfile()}
	started, err := l.start(ctx, task)
	if err != nil {
		return nil, err
	}

	ctx, stop := started.untilExit(ctx)
	defer stop()
	opened, err := newOpenTwin(ctx, started.server, task)
	if err != nil {
		started.Close()
		return nil, err
	}
	return localTwin{started, opened}, nil
}

type localTwin struct {
	*localScheduler
	opened *openTwin
}

func (t localTwin) Apply(ctx context.Context, change Change) (Effect, error) {
	ctx, stop := t.untilExit(ctx)
	defer stop()
	return t.opened.apply(ctx, change)
}

// localScheduler is a scheduler's process, with the server that it calls and the folder of its files.
type localScheduler struct {
	process *run.Process
	server  *api.Server
	dir     string
}

func (l Local) start(ctx context.Context, task Task) (_ *localScheduler, err error) {
	s := &localScheduler{}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()

	access, err := api.NewAccess(0)
	if err != nil {
		return nil, err
	}
	if s.server, err = api.Listen(ctx, access); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "scheduler-twin-"); err != nil {
		return nil, err
	}
	configFile, err := l.writeFiles(s.dir, task.Scheduler, s.server.Access)
	if err != nil {
		return nil, err
	}

	args := slices.Concat(l.Subcommand, l.args(task.Scheduler, configFile))
	s.process, err = run.Command{Program: l.Binary, Args: args, Env: l.environment(task)}.Start(ctx)
	return s, err
}

// untilExit returns a context that ends with an ExitError if the scheduler does.
func (s *localScheduler) untilExit(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-s.process.Ended():
			stop(&ExitError{s.process.Wait().Line})
		case <-ctx.Done():
		}
	}()
	return ctx, func() { stop(nil) }
}

func (s *localScheduler) Close() {
	if s.process != nil {
		s.process.Stop()
	}
	if s.server != nil {
		s.server.Close()
	}
	_ = os.RemoveAll(s.dir) // It is in the system's folder for temporary files.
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
	garbage := "GOGC=800"
	if l.SavesMemory {
		garbage = "GOGC=50"
	}
	return []string{
		"PATH=" + os.Getenv("PATH"),
		fmt.Sprint("GOMAXPROCS=", l.CPUs),
		garbage,
		fmt.Sprint("GOMEMLIMIT=", 2*task.Cluster.Weight()+headroom),
	}
}
