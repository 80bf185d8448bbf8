// Package preview places a cluster's pods afresh under several configurations, and compares the outcomes.
package preview

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// Configuration is a scheduler with the name that the user knows it by.
type Configuration struct {
	Name string
	twin.Scheduler
}

// Preview is a question about one cluster.
type Preview struct {
	// Cluster is complete, and has the Planned pods as its last.
	Cluster *snapshot.Snapshot
	Planned []*corev1.Pod
	// Configurations has the baseline first.
	Configurations []Configuration
	Repetitions    int

	Runner twin.Runner
	// AtOnce is how many schedulers may run side by side.
	AtOnce int
	// Progress counts the pods of all replays. One goroutine calls it at a time.
	Progress twin.Progress
}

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
	start := newStart(p.Cluster, p.Planned, p.Configurations[0].Scheduler)
	results, err := p.replay(ctx, start)
	if err != nil {
		return Report{}, err
	}

	report := Report{
		Nodes:       len(start.cluster.Nodes),
		Pods:        len(start.cluster.Pods),
		Replayed:    start.replayed,
		Repetitions: p.Repetitions,
	}
	ledger := newLedger(start.cluster, p.Planned)
	for i, configuration := range p.Configurations {
		run := ledger.summarize(results[i])
		run.Name = configuration.Name
		run.Warnings = harm.Warnings(configuration.Config, start.cluster)
		report.Runs = append(report.Runs, run)
	}

	err = p.findHarm(ctx, start, report.Runs)
	report.NotModelled = p.notModelled(start, report.Runs, slices.Concat(results...))
	return report, err
}

func (p Preview) failure(configuration int, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Name: p.Configurations[configuration].Name, IsBaseline: configuration == 0, Err: err}
}

// replay returns the results by configuration and repetition.
func (p Preview) replay(ctx context.Context, start start) ([][]twin.Result, error) {
	results := make([][]twin.Result, len(p.Configurations))
	tally := &tally{total: start.replayed * len(p.Configurations) * p.Repetitions, tell: p.Progress}
	replays, ctx := errgroup.WithContext(ctx)
	replays.SetLimit(p.AtOnce)

	for i := range results {
		results[i] = make([]twin.Result, p.Repetitions)
	}
	// Every configuration starts early, so that one that the scheduler refuses costs no long wait.
	for repetition := range p.Repetitions {
		for i, configuration := range p.Configurations {
			replays.Go(func() (err error) {
				task := twin.Task{Cluster: start.cluster, Scheduler: configuration.Scheduler, Replay: true}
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
		t.done, before = t.done+done-before, done
		t.tell(t.done, t.total)
	}
}
