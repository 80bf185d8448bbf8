package schedconfig

import (
	"encoding/json"
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// Lease is the leader election of every scheduler. Its timings outlast an API server restart.
func Lease() LeaderElection {
	return LeaderElection{
		LeaderElect:       new(true),
		LeaseDuration:     metav1.Duration{Duration: 137 * time.Second},
		RenewDeadline:     metav1.Duration{Duration: 107 * time.Second},
		RetryPeriod:       metav1.Duration{Duration: 26 * time.Second},
		ResourceLock:      "leases",
		ResourceName:      openshift.Operand,
		ResourceNamespace: openshift.OperandNamespace,
	}
}

// Preset returns the configuration that spec.profile stands for.
func Preset(name configv1.SchedulerProfile, kubeconfig string) (Config, error) {
	profile := Profile{SchedulerName: DefaultProfile}
	switch name {
	case "", configv1.LowNodeUtilization:
	case configv1.HighNodeUtilization:
		profile.Plugins = Plugins{Score: {
			Enabled:  []Plugin{{Name: "NodeResourcesFit", Weight: new(int32(5))}},
			Disabled: []Plugin{{Name: "NodeResourcesBalancedAllocation"}},
		}}
		profile.PluginConfig = []PluginConfig{{
			Name: "NodeResourcesFit",
			Args: json.RawMessage(`{"scoringStrategy":{"type":"MostAllocated"}}`),
		}}
	case configv1.NoScoring:
		profile.Plugins = Plugins{
			PreScore: {Disabled: []Plugin{{Name: AllPlugins}}},
			Score:    {Disabled: []Plugin{{Name: AllPlugins}}},
		}
	default:
		return Config{}, fmt.Errorf("%q is not a profile; choose %s, %s or %s",
			name, configv1.LowNodeUtilization, configv1.HighNodeUtilization, configv1.NoScoring)
	}
	return Config{
		APIVersion:                APIVersion,
		Kind:                      Kind,
		LeaderElection:            Lease(),
		ClientConnection:          ClientConnection{Kubeconfig: kubeconfig},
		EnableProfiling:           new(false),
		EnableContentionProfiling: new(false),
		Profiles:                  []Profile{profile},
	}, nil
}
