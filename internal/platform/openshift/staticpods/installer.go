package staticpods

import (
	"context"
	"slices"
	"time"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/installer"
	"github.com/openshift/library-go/pkg/operator/v1helpers"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// newInstaller paces library-go's installer controller, which by itself goes on at a pod's first ready moment.
func newInstaller(cluster *watch.Cluster, leader func() string) factory.Controller {
	pods := newPodView(cluster)
	installs := installer.NewInstallerController(openshift.Operand, openshift.OperandNamespace, openshift.StaticPod,
		revisionConfigMaps, revisionSecrets, []string{openshift.OperatorProgram, "installer"},
		cluster.Operand, nodeOrder{cluster.Operator, leader, pods}, cluster.ConfigMaps(), cluster.Secrets(), pods, cluster.Recorder).
		WithCerts(openshift.HostCertDir, nil, []installer.UnrevisionedResource{{Name: openshift.ClientCertSecret}})

	var timers rollout.Timers
	sync := func(ctx context.Context, syncCtx factory.SyncContext) error {
		nodes, err := cluster.Observe()
		if err != nil {
			return err
		}
		latest := cluster.Bundle(nodes.Latest)
		if nodes.Latest == 0 || rollout.HeldBy(nodes) != "" {
			return nil
		}
		timers.Begin(time.Now())
		pods.proven = rollout.Proven(nodes, latest.Hash() != cluster.State().LastGoodBundle().Hash(), &timers)
		pods.bypassed = rollout.Bypassed(nodes)
		watch.WakeFor(syncCtx, &timers)
		return installs.Sync(ctx, syncCtx)
	}
	return factory.New().WithInformers(cluster.RolloutInformers()...).WithSync(cluster.WhileManaged(sync)).ToController(installs.Name(), cluster.Recorder)
}

// nodeOrder lists the leader's node last, so a bad revision shows itself on a standby and the lease moves only once.
// It also hides what would make library-go start with a bypassed node.
type nodeOrder struct {
	v1helpers.StaticPodOperatorClient
	leader func() string
	pods   *podView
}

func (c nodeOrder) GetStaticPodOperatorState() (*operatorv1.StaticPodOperatorSpec, *operatorv1.StaticPodOperatorStatus, string, error) {
	spec, status, version, err := c.StaticPodOperatorClient.GetStaticPodOperatorState()
	if err != nil {
		return nil, nil, "", err
	}
	holder := c.leader()
	if i := slices.IndexFunc(status.NodeStatuses, func(n operatorv1.NodeStatus) bool { return rollout.Leads(holder, n.NodeName) }); i >= 0 {
		status.NodeStatuses = slices.Concat(status.NodeStatuses[:i], status.NodeStatuses[i+1:], status.NodeStatuses[i:i+1])
	}
	for i := range status.NodeStatuses {
		if node := &status.NodeStatuses[i]; slices.Contains(c.pods.bypassed, node.NodeName) {
			node.TargetRevision, node.LastFailedRevision = 0, 0
		}
	}
	return spec, status, version, nil
}
