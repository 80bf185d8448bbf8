// Package staticpods runs library-go's revision, installer, prune, node and guard controllers.
//
// Each of them is given clients that show it the cluster a little differently, or is called only
// at the right moments. That is how their known faults are avoided without changing them.
package staticpods

import (
	configv1 "github.com/openshift/api/config/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/revisioncontroller"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/guard"
	"github.com/openshift/library-go/pkg/operator/staticpod/controller/node"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
)

// library-go requires the pod's config map to come first.
var revisionConfigMaps = []revisioncontroller.RevisionResource{
	{Name: openshift.PodConfigMap},
	{Name: openshift.ConfigConfigMap},
	{Name: openshift.CAConfigMap},
	{Name: openshift.KubeconfigConfigMap},
	{Name: openshift.SyncerKubeconfigConfigMap},
}

var revisionSecrets = []revisioncontroller.RevisionResource{
	{Name: openshift.ServingCertSecret, Optional: true},
	{Name: openshift.RecoveryTokenSecret},
}

// New returns the controllers. leader returns the holder of the schedulers' lease.
func New(cluster *watch.Cluster, leader func() string) ([]factory.Controller, error) {
	guards, err := newGuard(cluster)
	return []factory.Controller{
		node.NewNodeController(openshift.Operand, cluster.Operator, cluster.ControlPlane, cluster.Recorder, nil),
		newRevision(cluster),
		newInstaller(cluster, leader),
		newNodeRepair(cluster),
		newPrune(cluster),
		guards,
	}, err
}

func newGuard(cluster *watch.Cluster) (factory.Controller, error) {
	infrastructures := cluster.Singletons.Infrastructures()
	wanted := func() (create, known bool, _ error) {
		infrastructure, _ := infrastructures.Lister().Get(openshift.Singleton)
		nodes, _ := cluster.Observe()
		if infrastructure == nil || infrastructure.Status.ControlPlaneTopology == "" || nodes.Latest == 0 {
			return false, false, nil
		}
		return infrastructure.Status.ControlPlaneTopology != configv1.SingleReplicaTopologyMode, true, nil
	}
	// Every scheduler that can be taken over has /healthz; /readyz came with 1.31.
	guards, err := guard.NewGuardController(openshift.OperandNamespace, labels.Set{"app": openshift.StaticPod}.AsSelector(),
		openshift.StaticPod, openshift.OperatorProgram, "10259", "healthz", new(policyv1.AlwaysAllow),
		cluster.Operand, cluster.ControlPlane, cluster.Operator, newPodView(cluster), cluster.Kube.PolicyV1(), cluster.Kube.CoreV1(),
		cluster.Recorder, wanted, nil)
	if err != nil {
		return nil, err
	}
	// By itself it ignores managementState, and does not see its disruption budget change.
	return factory.New().
		WithInformers(cluster.RolloutInformers()...).
		WithInformers(infrastructures.Informer(), cluster.Operand.Core().V1().ServiceAccounts().Informer(),
			cluster.Operand.Policy().V1().PodDisruptionBudgets().Informer()).
		WithSync(cluster.WhileManaged(guards.Sync)).WithSyncDegradedOnError(cluster.Operator).
		ToController(guards.Name(), cluster.Recorder), nil
}
