// Package preview places all of a cluster's pods again under several configurations, and compares the outcomes.
package preview

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// Configuration is a scheduler with the name that the user knows it by.
type Configuration struct {
	Name string
	twin.Scheduler
}

// Preview compares scheduler configurations on one cluster.
type Preview struct {
	// Cluster must have been through FillMissingReferences, and its Pods must end with the Planned ones.
	Cluster *snapshot.Snapshot
	Planned []*corev1.Pod
	// Configurations has the baseline first.
	Configurations []Configuration
	Repetitions    int

	Runner twin.Runner
	// Parallelism is how many schedulers may run side by side.
	Parallelism int
	// Progress is told the total progress of all replays. It is never called concurrently.
	Progress twin.Progress
}

// ErrNoWorkloads is returned for a cluster with no pod to place, so that no candidate is reported as harmless there.
var ErrNoWorkloads = errors.New("there is no pod that this scheduler places, so there is nothing to judge")

// Error is a failure under one of the Configurations.
type Error struct {
	Name       string
	IsBaseline bool
	Err        error
}

func (e *Error) Error() string { return fmt.Sprintf("under %s, %v", e.Name, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Run replays the pods under each configuration, and then looks for each candidate's harm.
func (p Preview) Run(ctx context.Context) (Report, error) {
	p.Cluster = p.Cluster.WithoutTerminatingPods()
	baseline := p.Configurations[0].Scheduler
	if !harm.HasWorkloadsFor(p.Cluster, baseline) {
		return Report{}, ErrNoWorkloads
	}

	existing := p.Cluster.Pods[:len(p.Cluster.Pods)-len(p.Planned)]
	order := append(twin.ReplayOrder(existing, baseline), snapshot.Keys(p.Planned)...)
	results, err := p.replay(ctx, order)
	if err != nil {
		return Report{}, err
	}

	report := Report{
		Nodes:       len(p.Cluster.Nodes),
		Pods:        len(p.Cluster.Pods),
		Replayed:    len(order),
		Repetitions: p.Repetitions,
		NotModelled: p.notModelled(slices.Concat(results...)),
	}
	accounts := newAccounting(p.Cluster, p.Planned)
	for i, configuration := range p.Configurations {
		run := accounts.summarize(results[i])
		run.Name = configuration.Name
		report.Runs = append(report.Runs, run)
	}
	return report, p.judge(ctx, report.Runs, results)
}

func (p Preview) failure(configuration int, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Name: p.Configurations[configuration].Name, IsBaseline: configuration == 0, Err: err}
}

// replay returns the results by configuration and repetition.
func (p Preview) replay(ctx context.Context, order []string) ([][]twin.Result, error) {
	results := make([][]twin.Result, len(p.Configurations))
	cluster := p.Cluster.WithUnusableNodesClosed()
	tally := &tally{total: len(order) * len(p.Configurations) * p.Repetitions, tell: p.Progress}
	replays, ctx := errgroup.WithContext(ctx)
	replays.SetLimit(p.Parallelism)

	for i := range results {
		results[i] = make([]twin.Result, p.Repetitions)
	}
	// Start every configuration before repeating any, so that one that the scheduler refuses fails early.
	for repetition := range p.Repetitions {
		for i, configuration := range p.Configurations {
			replays.Go(func() (err error) {
				task := twin.Task{Cluster: cluster, Scheduler: configuration.Scheduler, Replay: order}
				results[i][repetition], err = p.Runner.Run(ctx, task, tally.share())
				return p.failure(i, err)
			})
		}
	}
	return results, replays.Wait()
}

// tally adds up the progress of several replays.
type tally struct {
	mu          sync.Mutex
	done, total int
	tell        twin.Progress
}

func (t *tally) share() twin.Progress {
	var before int
	return func(done, _ int) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.done = t.done + done - before
		before = done
		t.tell(t.done, t.total)
	}
}
