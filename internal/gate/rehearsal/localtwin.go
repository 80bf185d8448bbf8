package rehearsal

import (
	"context"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/reach"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/inpod"
)

// Reach tries the addresses from this machine.
func (LocalRunner) Reach(ctx context.Context, _ Owner, addresses []string) []reach.Report {
	return []reach.Report{reach.Check(ctx, "this machine", addresses)}
}

// compareInTwin runs both schedulers of a Launch from the one program.
func (r LocalRunner) compareInTwin(ctx context.Context, launch Launch) (harm.Report, error) {
	config, err := clientcmd.BuildConfigFromFlags("", r.Kubeconfig)
	if err != nil {
		return harm.Report{}, err
	}
	config.QPS = -1
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return harm.Report{}, err
	}

	runner := twin.Local{Binary: r.Binary, CPUs: 1}
	return harm.LiveCheck{
		Client:    client,
		Candidate: harm.Side{Scheduler: twin.SchedulerOf(launch.Bundle), Runner: runner},
		Running:   harm.Side{Scheduler: twin.SchedulerOf(launch.Running), Runner: runner},
		Operator:  r.Layout.Operator,
		Bounds:    snapshot.Bounds{Weight: inpod.MaxWeight, KeptLabel: r.Layout.ControlPlaneLabel},
	}.Run(ctx)
}
