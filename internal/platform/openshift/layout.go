package openshift

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/bindata"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// The objects that findings point to.
const (
	SchedulerSource = "schedulers.config.openshift.io/cluster"
	OperatorSource  = "kubeschedulers.operator.openshift.io/cluster"
	APIServerSource = "apiservers.config.openshift.io/cluster"
	ConfigSource    = "config map " + UserNamespace + "/" + UserConfigMap
)

// ClearPolicyCommand clears spec.policy. The operator refuses every change while that field is set.
const ClearPolicyCommand = `oc patch schedulers.config.openshift.io cluster --type=merge -p '{"spec":{"policy":null}}'`

// Layout returns the names and paths on an OpenShift cluster.
func Layout() *distribution.Layout {
	return &distribution.Layout{
		Name:              "openshift",
		Client:            "oc",
		Domain:            "kubescheduler.operator.openshift.io",
		ControlPlaneLabel: ControlPlane,
		// Like OpenShift's own controllers, match only nodes on which the label's value is empty.
		ControlPlaneSelector:      ControlPlane + "=",
		DefaultLogLevel:           "Normal",
		Namespace:                 OperandNamespace,
		SchedulerNamespace:        OperandNamespace,
		SchedulerSelector:         "app=" + StaticPod,
		StaticPod:                 StaticPod,
		Pod:                       bindata.SchedulerPod,
		Command:                   []string{"hyperkube", "kube-scheduler"},
		CanaryPriorityClass:       CanaryPriorityClass,
		UrgentCanaryPriorityClass: UrgentCanaryPriorityClass,
		// With workload partitioning, this keeps a pod on the processors that are reserved for the platform.
		PodAnnotations: map[string]string{
			"target.workload.openshift.io/management": `{"effect": "PreferredDuringScheduling"}`,
		},
		// This is the lease's duration, plus one retry period with its jitter.
		LongestFailover: 200 * time.Second,
		// These timings outlast an API server restart.
		LeaderElection: settingsv1.LeaderElection{
			LeaderElect:       new(true),
			LeaseDuration:     metav1.Duration{Duration: 137 * time.Second},
			RenewDeadline:     metav1.Duration{Duration: 107 * time.Second},
			RetryPeriod:       metav1.Duration{Duration: 26 * time.Second},
			ResourceLock:      "leases",
			ResourceName:      Operand,
			ResourceNamespace: OperandNamespace,
		},
		Operator: distribution.Operator{
			Namespace: OperatorNamespace,
			Selector:  "app=" + OperatorNamespace,
			Lease:     OperatorLease,
			Program:   OperatorProgram,
		},
		UserConfig: types.NamespacedName{Namespace: UserNamespace, Name: UserConfigMap},
		Sources: distribution.Sources{
			Preset:      SchedulerSource,
			Config:      ConfigSource,
			Operator:    OperatorSource,
			TLS:         APIServerSource,
			ClearPolicy: ClearPolicyCommand,
		},
		Files: distribution.Files{
			Config:      ConfigDir + "/" + bundle.ConfigKey,
			Kubeconfig:  KubeconfigDir + "/" + bundle.KubeconfigKey,
			CA:          distribution.Credential{Name: CAConfigMap, Dir: CADir},
			ClientCert:  distribution.Credential{Name: ClientCertSecret, Dir: ClientCertDir},
			ServingCert: distribution.Credential{Name: ServingCertSecret, Dir: ServingCertDir},
		},
		Recovery: distribution.Recovery{
			Server:     "https://localhost:6443",
			ServerName: "localhost-recovery",
			TokenDir:   TokenDir,
		},
	}
}
