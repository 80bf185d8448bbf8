// Package kubeadm holds the names and paths on a cluster that kubeadm has made.
// The folders below hold what the operator does only there.
package kubeadm

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Names and paths that kubeadm defines.
const (
	ControlPlane = "node-role.kubernetes.io/control-plane"
	ManifestDir  = "/etc/kubernetes/manifests"
	Manifest     = ManifestDir + "/kube-scheduler.yaml"
	Kubeconfig   = "/etc/kubernetes/scheduler.conf"
	Scheduler    = "kube-scheduler"
)

// The operator's own names. The chart has them too.
const (
	// Operator is the name of the operator's namespace, Deployment and lease.
	Operator = "kube-scheduler-operator"
	Program  = "cluster-kube-scheduler-operator"
	// RevisionsDir holds the revisions' files on each node. It is under ManifestDir so that `kubeadm reset` removes the
	// secret files in it, and the kubelet ignores it because of the dot.
	RevisionsDir = ManifestDir + "/.scheduler-operator"
	// FormerRevisionsDir is RevisionsDir for an overlay of the older format.
	FormerRevisionsDir = "/etc/kubernetes/scheduler-operator"
	// StatusConfigMap holds the conditions, for when there is no SchedulerSettings object to hold them.
	StatusConfigMap = "operator-status"
	StatusKey       = "status.json"
)

// overlayPod is the minimal pod template for rendering a Bundle. The rest of the pod comes from the node's manifest.
const overlayPod = "{apiVersion: v1, kind: Pod, spec: {containers: [{name: " + bundle.SchedulerContainer + "}]}}"

// Layout returns the names and paths on a kubeadm cluster.
func Layout() *distribution.Layout {
	return &distribution.Layout{
		Name:                 "kubeadm",
		Client:               "kubectl",
		Domain:               settingsv1.Group,
		ControlPlaneSelector: ControlPlane,
		ControlPlaneLabel:    ControlPlane,
		Namespace:            Operator,
		SchedulerNamespace:   metav1.NamespaceSystem,
		SchedulerSelector:    "component=" + Scheduler,
		StaticPod:            Scheduler,
		Pod:                  overlayPod,
		Command:              []string{Scheduler},

		CanaryPriorityClass:       "kube-scheduler-canary",
		UrgentCanaryPriorityClass: "kube-scheduler-canary-urgent",
		PodsHaveLimits:            true,
		PullCheckAccount:          "pull-check",
		RunsFilesOnNodes:          true,
		LeaseAdvice: "to change the lease's timings, " +
			"put --leader-elect-* flags in kubeadm's scheduler.extraArgs",
		// The timings are the scheduler's defaults, or the site's own flags.
		LeaderElection: settingsv1.LeaderElection{
			LeaderElect:       new(true),
			ResourceName:      Scheduler,
			ResourceNamespace: metav1.NamespaceSystem,
		},

		Operator: distribution.Operator{
			Namespace: Operator,
			Selector:  "app=" + Operator,
			Lease:     Operator,
			Program:   Program,
		},
		Sources: distribution.Sources{
			Config:   "configuration",
			Operator: settingsv1.Source,
			TLS:      settingsv1.Source,
			Removal:  "-n " + Operator + " configmap/" + StatusConfigMap,
		},
		Files: distribution.Files{Config: bundle.OverlayConfigFile, Kubeconfig: Kubeconfig},
	}
}
