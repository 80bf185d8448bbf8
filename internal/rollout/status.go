package rollout

import (
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

const (
	// unavailableAfter outlasts a restart of the only scheduler.
	unavailableAfter = 30 * time.Second
	// longestFailover is the lease's 137 s, plus one retry of 26 s with its jitter.
	longestFailover = 200 * time.Second
	// leaseGrace lets the leader renew after an outage that took the operator down too.
	leaseGrace = 30 * time.Second
	// leaseFresh is the 26 s between a living leader's renewals, with room for a slow one.
	leaseFresh = 45 * time.Second
)

// Snapshot is all that the ClusterOperator's status depends on.
type Snapshot struct {
	Cluster Cluster
	State   State
	Release bundle.Release
	// LatestBundle is the latest revision's, or nil.
	LatestBundle bundle.Bundle
	Managed      bool
	// ObjectMissing says that the KubeScheduler object does not exist.
	ObjectMissing bool
	// Conditions are those of the KubeScheduler object.
	Conditions []operatorv1.OperatorCondition
	// LeaseRenewed is zero when the schedulers' lease has never been seen.
	LeaseRenewed time.Time
	// Previous is what the ClusterOperator says now.
	Previous configv1.ClusterOperatorStatus
}

// Condition is a condition's value, without its type and time.
type Condition struct {
	True    bool
	Reason  Reason
	Message string
}

// Status is what the ClusterOperator should say.
type Status struct {
	Available, Progressing, Degraded, Upgradeable Condition
	Versions                                      []configv1.OperandVersion
}

// Report computes the status. Its text holds no times and no counters, so a quiet cluster's never changes.
func Report(s Snapshot, timers *Timers) Status {
	versions := versionsOf(s)
	upgrading := versionNamed(versions, "operator") != s.Release.Version
	degradedNow := degraded(s, upgrading, timers)
	return Status{
		Available:   available(s, timers),
		Progressing: progressing(s, upgrading, degradedNow),
		Degraded:    degradedNow,
		Upgradeable: upgradeable(s, degradedNow),
		Versions:    versions,
	}
}

// versionsOf moves the operator's and the scheduler's versions only when every node runs one Bundle and is ready.
func versionsOf(s Snapshot) []configv1.OperandVersion {
	release, scheduler := versionNamed(s.Previous.Versions, "operator"), versionNamed(s.Previous.Versions, openshift.Operand)
	if good := s.State.LastGood; release == "" && good != nil {
		release, scheduler = good.Bundle.Release(), good.Bundle.SchedulerVersion()
	}
	if s.Cluster.Settled() && s.LatestBundle.SchedulerVersion() != "" {
		release, scheduler = s.LatestBundle.Release(), s.LatestBundle.SchedulerVersion()
	}
	versions := []configv1.OperandVersion{{Name: "raw-internal", Version: s.Release.Version}}
	for _, v := range []configv1.OperandVersion{{Name: "operator", Version: release}, {Name: openshift.Operand, Version: scheduler}} {
		if v.Version != "" {
			versions = append(versions, v)
		}
	}
	return versions
}

func versionNamed(versions []configv1.OperandVersion, name string) string {
	for _, v := range versions {
		if v.Name == name {
			return v.Version
		}
	}
	return ""
}

// said reports whether the ClusterOperator already gives this reason. Inertia does not start over with the operator.
func (s Snapshot) said(condition configv1.ClusterStatusConditionType, reason Reason) bool {
	for _, c := range s.Previous.Conditions {
		if c.Type == condition {
			return c.Reason == string(reason)
		}
	}
	return false
}

func (s Snapshot) condition(name string) Condition {
	for _, c := range s.Conditions {
		if c.Type == name {
			return Condition{c.Status == operatorv1.ConditionTrue, Reason(c.Reason), c.Message}
		}
	}
	return Condition{}
}

func (s Snapshot) installed() bool {
	wasAvailable := false
	for _, c := range s.Previous.Conditions {
		wasAvailable = wasAvailable || c.Type == configv1.OperatorAvailable && c.Status == configv1.ConditionTrue
	}
	return wasAvailable || s.State.LastGood != nil || s.Cluster.Settled()
}

func available(s Snapshot, timers *Timers) Condition {
	if !s.installed() {
		return Condition{false, Installing, "The first rollout is not complete. " + s.Cluster.Running()}
	}
	lasts := func(reason Reason, d time.Duration) bool {
		return timers.Lasted(string(reason), d) || s.said(configv1.OperatorAvailable, reason)
	}
	serving := s.Cluster.count(Node.Serving)
	if serving == 0 && lasts(NoSchedulerReady, unavailableAfter) {
		// After an outage of the API server, the node controller can take every node for lost.
		if s.Cluster.count(func(n Node) bool { return n.Scheduler.LastHeardReady }) > 0 && !timers.Reached(s.LeaseRenewed.Add(leaseFresh)) {
			return Condition{true, AsExpected, "No scheduler is reported ready, but the leader is renewing its lease."}
		}
		return Condition{false, NoSchedulerReady, "No scheduler is ready on any control-plane node, so new pods are not being placed. " +
			"See `oc get pods -n " + openshift.OperandNamespace + " -l scheduler=true`."}
	}
	watching := timers.Lasted("watching the lease", leaseGrace) || s.said(configv1.OperatorAvailable, LeaseNotRenewed)
	if !s.LeaseRenewed.IsZero() && timers.Reached(s.LeaseRenewed.Add(longestFailover)) && watching && !awaitsLease(s, timers) {
		return Condition{false, LeaseNotRenewed, fmt.Sprintf("No scheduler has renewed the lease %s/%s for longer than a failover takes, "+
			"so new pods are not being placed. Check the schedulers' logs, their client certificate and their way to the API server.",
			openshift.OperandNamespace, openshift.Operand)}
	}
	return Condition{true, AsExpected, fmt.Sprintf("Schedulers are ready on %d of %s.", serving, nodes(len(s.Cluster.Nodes)))}
}

// awaitsLease reports that every scheduler has only just restarted, as after a single node's reboot.
// None could release the lease, and a new process must watch it for a whole failover before taking it.
func awaitsLease(s Snapshot, timers *Timers) bool {
	return !s.said(configv1.OperatorAvailable, LeaseNotRenewed) && s.Cluster.count(func(n Node) bool {
		return n.Serving() && (n.Scheduler.Restarts == 0 || timers.Reached(n.Scheduler.UpSince.Add(longestFailover)))
	}) == 0
}

func progressing(s Snapshot, upgrading bool, degraded Condition) Condition {
	cluster := s.Cluster
	if !s.Managed {
		return Condition{false, Unmanaged, "Nothing is rolled out while spec.managementState is not Managed."}
	}
	toward := func(reason Reason, detail string) Condition {
		return Condition{true, reason, fmt.Sprintf("Working toward %s. %s", s.Release.Version, detail)}
	}
	// A node that joins has no revision yet, and catching it up is not a change to the cluster.
	behind := cluster.count(func(n Node) bool { return n.Current != cluster.Latest && (n.Current > 0 || !s.installed()) }) > 0
	unpublished := s.State.Approved != nil && s.State.Approved.Hash != s.LatestBundle.Hash()
	arriving := upgrading && s.LatestBundle.Release() == s.Release.Version
	switch preparing, blocked := s.condition(ConfigurationProgressing), s.condition(ConfigurationDegraded); {
	case preparing.True:
		return toward(preparing.Reason, preparing.Message)
	case unpublished:
		return toward(RollingOut, fmt.Sprintf("Creating the next revision (%s).", s.State.Approved.Cause))
	case cluster.Latest > 0 && (behind || arriving):
		return toward(RollingOut, fmt.Sprintf("Revision %d is ready on %d of %s%s.", cluster.Latest, cluster.Updated(), nodes(len(cluster.Nodes)), waitingFor(cluster)))
	case upgrading && blocked.True && degraded.True:
		return toward(Blocked, fmt.Sprintf("It is blocked (%s), and no node runs it.", blocked.Reason))
	case upgrading:
		return toward(RollingOut, "No node runs it yet.")
	}
	return Condition{false, AsExpected, fmt.Sprintf("Release %s is rolled out as revision %d.", s.Release.Version, cluster.Latest)}
}

func waitingFor(cluster Cluster) string {
	for _, node := range cluster.Nodes {
		switch {
		case node.Target != 0 && !node.Ready:
			return "; waiting for node " + node.Name + ", which is not ready"
		case node.Target != 0:
			return "; updating " + node.Name
		}
	}
	if name := HeldBy(cluster); name != "" {
		return "; waiting for the scheduler on " + name + " to be ready again"
	}
	return ""
}

func upgradeable(s Snapshot, degraded Condition) Condition {
	blocked, overrides := s.condition(ConfigurationDegraded), s.condition("UnsupportedConfigOverridesUpgradeable")
	switch {
	case !s.Managed:
		return Condition{false, Unmanaged, "An update cannot be rolled out until spec.managementState of " + bundle.OperatorSource + " is Managed."}
	case blocked.True && degraded.Reason == blocked.Reason:
		return Condition{false, blocked.Reason, blocked.Message}
	case overrides.Reason == UnsupportedConfigOverridesSet:
		return Condition{false, overrides.Reason, "The next minor version may not know the flags in spec.unsupportedConfigOverrides of " +
			bundle.OperatorSource + ". Remove them before updating."}
	}
	return Condition{true, AsExpected, "Nothing blocks an update."}
}
