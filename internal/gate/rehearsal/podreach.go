package rehearsal

import (
	"context"
	"sync"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/reach"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// reachLimit keeps a slow node from holding a change up.
const reachLimit = 30 * time.Second

// Reach tries the addresses from every ready control-plane node, since any of them may come to lead.
func (r PodRunner) Reach(ctx context.Context, addresses []string) []reach.Report {
	ctx, cancel := context.WithTimeout(ctx, reachLimit)
	defer cancel()

	nodes := r.ReadyNodes()
	reports := make([]reach.Report, len(nodes))
	var checks sync.WaitGroup
	for i, node := range nodes {
		checks.Go(func() {
			report, err := r.reachFrom(ctx, node, addresses)
			reports[i] = reach.Report{From: node, Failures: report.Failures, Err: err}
		})
	}
	checks.Wait()
	return reports
}

func (r PodRunner) reachFrom(ctx context.Context, node string, addresses []string) (reach.Report, error) {
	group := r.NewGroup()
	defer group.CleanUp(ctx)

	dialer := r.Subcommand(reach.Command, append([]string{"--", node}, addresses...)...)
	pod, err := group.Start(ctx, group.NewPod(node, dialer))
	if err != nil {
		return reach.Report{}, err
	}
	statuses, err := pod.Await(ctx, func(statuses run.Statuses) (bool, error) {
		if statuses.HasSucceeded(dialer.Name) {
			return true, nil
		}
		return false, statuses.FirstError(dialer.Name)
	})
	if err != nil {
		return reach.Report{}, err
	}
	return run.Report[reach.Report](statuses, dialer.Name)
}
