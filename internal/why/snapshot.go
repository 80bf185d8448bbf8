package why

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot/eviction"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/why/fit"
)

// ReadSnapshot is ReadCluster for a snapshot.
func ReadSnapshot(cluster *snapshot.Snapshot, scope Scope) Survey {
	r := &reader{Survey: Survey{Cluster: FitClusterOf(cluster)}, Scope: scope}
	for _, pod := range scope.Named {
		r.count(pod)
	}
	for _, pod := range cluster.Pods {
		r.countIfSelected(pod)
	}

	permissions := &r.Cluster.Permissions
	if !permissions.Nodes {
		r.NotRead = append(r.NotRead, "nodes")
	}
	if r.Cluster.HasClaims && !permissions.Claims {
		r.NotRead = append(r.NotRead, "volume claims")
	}

	// Without these, an eviction might be advised that loses data or that a budget forbids.
	r.Cluster.Budgets = eviction.BudgetsOf(cluster)
	permissions.Budgets = len(r.Cluster.Budgets) > 0 && !cluster.HidesLocalData
	return r.Survey
}

// FitClusterOf returns what pods of a snapshot are diagnosed against. It has no budgets, and so advises no eviction.
// A kind of which the snapshot has no object counts as unread.
func FitClusterOf(cluster *snapshot.Snapshot) *fit.Cluster {
	c := fit.NewCluster()
	c.Permissions.AllPods = true
	c.Permissions.Nodes = len(cluster.Nodes) > 0
	for _, node := range cluster.Nodes {
		c.AddNode(node)
	}
	for _, pod := range cluster.Pods {
		c.AddPod(pod)
	}

	for _, object := range cluster.Others {
		switch object := object.(type) {
		case *corev1.Namespace:
			c.AddNamespace(object)
		case *corev1.PersistentVolumeClaim:
			c.AddClaim(object)
			c.Permissions.Claims = true
		case *corev1.PersistentVolume:
			c.AddVolume(object)
			c.Permissions.Volumes = true
		case *storagev1.StorageClass:
			c.AddStorageClass(object)
			c.Permissions.StorageClasses = true
		}
	}
	c.Permissions.IsIncomplete = c.HasClaims && !c.Permissions.Claims
	return c
}
