// Package clusteroperator puts the operator's status on the ClusterOperator and the KubeScheduler object.
package clusteroperator

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	configv1helpers "github.com/openshift/library-go/pkg/config/clusteroperator/v1helpers"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/utils/clock"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/conditions"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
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

// Reporter is OpenShift's status.Platform. The caller sets its exported fields.
type Reporter struct {
	Object
	View    *view.View
	Release bundle.Release
	Cache   configlisters.ClusterOperatorLister
	Client  configclient.ClusterOperatorInterface
	Leases  coordinationclient.LeaseInterface

	// read is the ClusterOperator as the last call of Snapshot read it.
	read *configv1.ClusterOperator
	// snapshot is what that call returned.
	snapshot *health.Snapshot
}

// Bundle returns a revision's Bundle, or nil if there is none or it is incomplete.
func (r *Reporter) Bundle(revision int32) bundle.Bundle { return r.View.Bundle(revision) }

// Snapshot returns all that the status depends on. It creates the ClusterOperator if that does not exist.
func (r *Reporter) Snapshot(ctx context.Context) (*health.Snapshot, error) {
	operator, err := r.Cache.Get(openshift.Operand)
	if apierrors.IsNotFound(err) {
		empty := &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: openshift.Operand}}
		operator, err = r.Client.Create(ctx, empty, metav1.CreateOptions{})
	}
	if err != nil {
		return nil, err
	}
	r.read = operator

	_, status, _, err := r.View.Object.GetStaticPodOperatorState()
	objectIsMissing := apierrors.IsNotFound(err)
	if objectIsMissing {
		status = &operatorv1.StaticPodOperatorStatus{}
	} else if err != nil {
		return nil, err
	}

	state := r.View.State()
	cluster := state.Join(r.View.ObserveWith(status))
	snapshot := &health.Snapshot{
		Layout:        openshift.Layout(),
		Cluster:       cluster,
		State:         state,
		Release:       r.Release,
		LatestBundle:  r.View.Bundle(cluster.Latest),
		LeaseRenewed:  r.leaseRenewed(ctx, cluster),
		Managed:       r.View.Managed(),
		ObjectMissing: objectIsMissing,
		Previous:      conditions.StatusOf(operator.Status),
	}
	readConditions(snapshot, status.Conditions)
	r.snapshot = snapshot
	return snapshot, nil
}

// leaseRenewed returns when the schedulers' lease was last renewed.
// If no node is serving, it asks the API server, since the cache can be a minute behind after an outage.
func (r *Reporter) leaseRenewed(ctx context.Context, cluster rollout.Cluster) time.Time {
	lease := r.View.Lease()
	if lease != nil && !cluster.Has((*rollout.Node).Serving) {
		live, err := r.Leases.Get(ctx, openshift.Operand, metav1.GetOptions{})
		if err == nil {
			lease = live
		}
	}
	return observation.Lease(lease).Renewed
}

func readConditions(snapshot *health.Snapshot, stored []operatorv1.OperatorCondition) {
	for _, c := range stored {
		value := health.Condition{
			True:    c.Status == operatorv1.ConditionTrue,
			Reason:  rollout.Reason(c.Reason),
			Message: c.Message,
		}
		switch c.Type {
		case conditions.ConfigurationDegraded:
			snapshot.Gates.Blocked = value
		case conditions.ConfigurationProgressing:
			snapshot.Gates.Preparing = value
		case conditions.OverridesUpgradeable:
			snapshot.OverridesSet = value.Reason == rollout.UnsupportedConfigOverridesSet
		case conditions.InstallerPendingDegraded:
			snapshot.Previous.Steps.InstallerPending = value
		case conditions.InstallerNetworkingDegraded:
			snapshot.Previous.Steps.InstallerNetworking = value
		case conditions.InstallerWaitingDegraded:
			snapshot.Previous.Steps.InstallerWaiting = value
		case conditions.StaticPodsDegraded:
			snapshot.Previous.Steps.PodFailing = value
		case conditions.NodeControllerDegraded, conditions.NodeInstallerDegraded:
			// These are not controller faults: the status reports nodes and installers with its own reasons.
		default:
			isFault := value.True && strings.HasSuffix(c.Type, "Degraded")
			isRepetition := slices.Contains(conditions.OfParts, c.Type)
			if isFault && conditions.IsKeptCurrent(c.Type) && !isRepetition {
				snapshot.Controllers = append(snapshot.Controllers, health.ControllerFault{
					Name:           c.Type,
					Error:          c.Message,
					RebootMayCause: c.Type == conditions.GuardControllerDegraded,
				})
			}
		}
	}
}

// Write stores the status on the ClusterOperator and the KubeScheduler object. It skips a write that changes nothing.
func (r *Reporter) Write(ctx context.Context, status health.Status) error {
	err := r.writeClusterOperator(ctx, status)
	if r.snapshot.ObjectMissing {
		return err
	}
	return errors.Join(err, r.writeSteps(ctx, status.Steps, targetConfig(r.snapshot)))
}

func (r *Reporter) writeClusterOperator(ctx context.Context, status health.Status) error {
	updated := r.read.DeepCopy()
	updated.Status.RelatedObjects = RelatedObjects
	updated.Status.Versions = slices.DeleteFunc([]configv1.OperandVersion{
		{Name: "raw-internal", Version: r.Release.Version},
		{Name: conditions.ReleaseVersion, Version: status.Versions.Release},
		{Name: openshift.Operand, Version: status.Versions.Scheduler},
	}, func(v configv1.OperandVersion) bool { return v.Version == "" })

	setCondition(updated, configv1.OperatorAvailable, status.Available)
	setCondition(updated, configv1.OperatorProgressing, status.Progressing)
	setCondition(updated, configv1.OperatorDegraded, status.Degraded)
	setCondition(updated, configv1.OperatorUpgradeable, status.Upgradeable)
	// Remove this condition, which the stock operator leaves behind and this operator does not update.
	configv1helpers.RemoveStatusCondition(&updated.Status.Conditions, configv1.EvaluationConditionsDetected)

	if equality.Semantic.DeepEqual(r.read.Status, updated.Status) {
		return nil
	}
	_, err := r.Client.UpdateStatus(ctx, updated, metav1.UpdateOptions{})
	if apierrors.IsConflict(err) {
		return nil // The watch delivers the newer object, which triggers another sync.
	}
	return err
}

func setCondition(
	operator *configv1.ClusterOperator, name configv1.ClusterStatusConditionType, value health.Condition,
) {
	wanted := configv1.ClusterOperatorStatusCondition{
		Type:    name,
		Status:  configv1.ConditionFalse,
		Reason:  string(value.Reason),
		Message: value.Message,
	}
	if value.True {
		wanted.Status = configv1.ConditionTrue
	}
	configv1helpers.SetStatusCondition(&operator.Status.Conditions, wanted, clock.RealClock{})
}
