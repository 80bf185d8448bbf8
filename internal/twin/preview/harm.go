package preview

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// findHarm asks the gate's question of the cluster as it is. It asks again of the cluster as each candidate left it,
// for the pods that found no node there: some harm begins only with a workload's later replicas.
func (p Preview) findHarm(ctx context.Context, start start, runs []Run) error {
	asItIs, asLeft := make([]harm.Verdict, len(runs)), make([]harm.Verdict, len(runs))
	comparisons, ctx := errgroup.WithContext(ctx)
	comparisons.SetLimit(p.AtOnce)

	for i := 1; i < len(runs); i++ {
		comparisons.Go(func() (err error) {
			comparison := p.comparison(i, p.Cluster)
			comparison.WithDecoys = true
			asItIs[i], err = comparison.Judge(ctx)
			return p.failure(i, err)
		})
		comparisons.Go(func() (err error) {
			comparison := p.comparison(i, start.after(runs[i].Placements))
			isPlaced := func(shape harm.Shape) bool { return shape.Pod.Spec.NodeName != "" }
			comparison.Shapes = slices.DeleteFunc(comparison.Shapes, isPlaced)
			asLeft[i], err = comparison.Judge(ctx)
			return p.failure(i, err)
		})
	}
	err := comparisons.Wait()

	for i := range runs {
		runs[i].Harm = asItIs[i].With(asLeft[i])
	}
	return err
}

func (p Preview) comparison(candidate int, cluster *snapshot.Snapshot) harm.Comparison {
	scheduler := p.Configurations[candidate].Scheduler
	return harm.Comparison{
		Cluster:   cluster,
		Running:   harm.Side{Scheduler: p.Configurations[0].Scheduler, Runner: p.Runner},
		Candidate: harm.Side{Scheduler: scheduler, Runner: p.Runner},
		Shapes:    harm.Shapes(cluster, scheduler.Config, func(*corev1.Pod) bool { return false }),
	}
}
