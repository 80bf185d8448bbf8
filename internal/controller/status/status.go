// Package status writes the ClusterOperator. library-go's controller would list every condition in
// the message, and this one states a single cause.
package status

import (
	"context"
	"errors"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	"github.com/openshift/library-go/pkg/config/clusteroperator/v1helpers"
	"github.com/openshift/library-go/pkg/controller/factory"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	coordinationinformers "k8s.io/client-go/informers/coordination/v1"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/watch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// RelatedObjects tells must-gather what to collect. The ClusterOperator's manifest lists the same.
var RelatedObjects = []configv1.ObjectReference{
	{Group: operatorv1.GroupName, Resource: "kubeschedulers", Name: openshift.Singleton},
	{Group: configv1.GroupName, Resource: "schedulers", Name: openshift.Singleton},
	{Resource: "namespaces", Name: openshift.UserNamespace},
	{Resource: "namespaces", Name: openshift.ManagedNamespace},
	{Resource: "namespaces", Name: openshift.OperandNamespace},
	{Resource: "namespaces", Name: openshift.OperatorNamespace},
}

type controller struct {
	cluster   *watch.Cluster
	operators configlisters.ClusterOperatorLister
	lease     coordinationinformers.LeaseInformer
	timers    rollout.Timers
	// renewed is remembered, so that a deleted lease still ages.
	renewed time.Time
}

// New returns the controller. lease watches the schedulers' lease.
func New(cluster *watch.Cluster, lease coordinationinformers.LeaseInformer) factory.Controller {
	operators := cluster.NamedConfig(openshift.Operand).ClusterOperators()
	c := &controller{cluster: cluster, operators: operators.Lister(), lease: lease}
	return factory.New().WithInformers(cluster.RolloutInformers()...).WithInformers(operators.Informer(), lease.Informer()).
		ResyncEvery(time.Minute).WithSync(c.sync).ToController("Status", cluster.Recorder)
}

func (c *controller) sync(ctx context.Context, syncCtx factory.SyncContext) error {
	api := c.cluster.Config.ConfigV1().ClusterOperators()
	existing, err := c.operators.Get(openshift.Operand)
	if apierrors.IsNotFound(err) {
		existing, err = api.Create(ctx, &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: openshift.Operand}}, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}
	snapshot, err := c.snapshot(ctx, existing.Status)
	if err != nil {
		return err
	}
	c.timers.Begin(time.Now())
	report := rollout.Report(snapshot, &c.timers)
	watch.WakeFor(syncCtx, &c.timers)

	updated := existing.DeepCopy()
	updated.Status.Versions, updated.Status.RelatedObjects = report.Versions, RelatedObjects
	setCondition(updated, configv1.OperatorAvailable, report.Available)
	setCondition(updated, configv1.OperatorProgressing, report.Progressing)
	setCondition(updated, configv1.OperatorDegraded, report.Degraded)
	setCondition(updated, configv1.OperatorUpgradeable, report.Upgradeable)
	// The stock operator leaves this one, and nothing here keeps it current.
	v1helpers.RemoveStatusCondition(&updated.Status.Conditions, configv1.EvaluationConditionsDetected)
	if !equality.Semantic.DeepEqual(existing.Status, updated.Status) {
		if _, err = api.UpdateStatus(ctx, updated, metav1.UpdateOptions{}); apierrors.IsConflict(err) {
			return nil // The watch brings the newer object.
		}
	}
	if snapshot.ObjectMissing {
		return err
	}
	return errors.Join(err, c.reportFixes(ctx, snapshot))
}

func (c *controller) snapshot(ctx context.Context, previous configv1.ClusterOperatorStatus) (rollout.Snapshot, error) {
	snapshot := rollout.Snapshot{State: c.cluster.State(), Release: c.cluster.Release, Managed: c.cluster.Managed(), Previous: previous}
	_, status, _, err := c.cluster.Operator.GetStaticPodOperatorState()
	if snapshot.ObjectMissing = apierrors.IsNotFound(err); snapshot.ObjectMissing {
		status = &operatorv1.StaticPodOperatorStatus{}
	} else if err != nil {
		return snapshot, err
	}
	nodes, err := c.cluster.ControlPlane.Core().V1().Nodes().Lister().List(labels.Everything())
	if err != nil {
		return snapshot, err
	}
	snapshot.Cluster = rollout.Observe(status, nodes, c.cluster.Pods())
	c.readLease(ctx, snapshot.Cluster)
	snapshot.Conditions, snapshot.LatestBundle, snapshot.LeaseRenewed = status.Conditions, c.cluster.Bundle(snapshot.Cluster.Latest), c.renewed
	return snapshot, nil
}

// readLease asks the API server when all looks lost: after an outage, the cache can be a minute behind.
func (c *controller) readLease(ctx context.Context, cluster rollout.Cluster) {
	lease, err := c.lease.Lister().Leases(openshift.OperandNamespace).Get(openshift.Operand)
	if err == nil && !slices.ContainsFunc(cluster.Nodes, rollout.Node.Serving) {
		lease, err = c.cluster.Kube.CoordinationV1().Leases(openshift.OperandNamespace).Get(ctx, openshift.Operand, metav1.GetOptions{})
	}
	if err == nil && lease.Spec.RenewTime != nil {
		c.renewed = lease.Spec.RenewTime.Time
	}
}

func setCondition(operator *configv1.ClusterOperator, name configv1.ClusterStatusConditionType, value rollout.Condition) {
	status := configv1.ConditionFalse
	if value.True {
		status = configv1.ConditionTrue
	}
	v1helpers.SetStatusCondition(&operator.Status.Conditions,
		configv1.ClusterOperatorStatusCondition{Type: name, Status: status, Reason: string(value.Reason), Message: value.Message}, clock.RealClock{})
}

func (c *controller) reportFixes(ctx context.Context, snapshot rollout.Snapshot) error {
	var revisions []int32
	for _, node := range snapshot.Cluster.Nodes {
		if revision := max(node.Scheduler.Revision, node.Current); revision > 0 && !slices.Contains(revisions, revision) {
			revisions = append(revisions, revision)
		}
	}
	var running []bundle.Bundle
	for _, revision := range revisions {
		running = append(running, c.cluster.Bundle(revision))
	}
	carried, probe := rollout.Carried(running), ""
	if good := snapshot.State.LastGood; good != nil {
		probe = good.Probe
	}
	metrics.SetFixes(carried)
	return c.cluster.Report(ctx, "Fixes", watch.Condition(rollout.FixesCarried, rollout.FixesCondition(carried, probe)))
}
