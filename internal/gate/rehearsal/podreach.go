package rehearsal

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/reach"
)

// reachLimit keeps a slow node from holding a change up.
const reachLimit = 30 * time.Second

// Reach tries the addresses from every ready control-plane node, since any of them may come to lead.
func (r PodRunner) Reach(ctx context.Context, owner Owner, addresses []string) []reach.Report {
	ctx, cancel := context.WithTimeout(ctx, reachLimit)
	defer cancel()

	nodes := r.ReadyNodes()
	reports := make([]reach.Report, len(nodes))
	var checks sync.WaitGroup
	for i, node := range nodes {
		there := r
		there.Node = node
		checks.Go(func() {
			report, err := there.reachFromNode(ctx, owner, addresses)
			reports[i] = reach.Report{From: node, Failures: report.Failures, Err: err}
		})
	}
	checks.Wait()
	return reports
}

func (r PodRunner) reachFromNode(ctx context.Context, owner Owner, addresses []string) (reach.Report, error) {
	name, labels := newRun(r.Layout, owner)
	defer cleanUp(ctx, r.Client, r.Layout, name)

	dialer := corev1.Container{
		Name:                     reach.Command,
		Image:                    r.OperatorImage,
		ImagePullPolicy:          corev1.PullIfNotPresent,
		Command:                  []string{r.Layout.Operator.Program, reach.Command, "--", r.Node},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext:          probe.Confined(),
	}
	for _, address := range addresses {
		dialer.Args = append(dialer.Args, bundle.Literal(address))
	}

	process, err := r.create(ctx, r.newPod(name, labels, dialer))
	if err != nil {
		return reach.Report{}, err
	}
	return awaitReport[reach.Report](ctx, process, dialer.Name)
}
