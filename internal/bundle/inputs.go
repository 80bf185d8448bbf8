// Package bundle turns the administrator's settings into all that one revision holds. It does no I/O.
package bundle

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Release is what the cluster version operator hands to the operator.
type Release struct {
	Image          string `json:"image"`
	OperatorImage  string `json:"operatorImage"`
	Version        string `json:"version"`
	OperandVersion string `json:"operandVersion"`
}

// HasScheduler reports whether the release brings the scheduler's image. Otherwise each node's own manifest names one.
func (r Release) HasScheduler() bool { return r.Image != "" }

// Inputs is all that a Bundle depends on.
type Inputs struct {
	Layout  *distribution.Layout
	Release Release
	Image   Image
	// SchedulerIsChosen is set when Image is a program that a user has named on the command line.
	SchedulerIsChosen bool

	// Settings is the spec of the SchedulerSettings object, or nil if there is none.
	Settings *settingsv1.Spec
	// Files is nil where the Secret that Settings may name cannot be seen.
	Files *Files

	// These are the settings in the platform's own objects. Config is the user's config map, or nil.
	Preset                  settingsv1.PresetName
	Config                  *corev1.ConfigMap
	LogLevel                LogLevel
	ForceRedeploymentReason string
	Overrides               []byte

	TLS          TLSProfile
	Gates        map[string]bool
	APIServerURL string
}

// LogLevel is Normal, Debug, Trace or TraceAll. Empty means Normal.
type LogLevel string

// TLSProfile is observedConfig.servingInfo.
type TLSProfile struct {
	MinVersion string   `json:"minTLSVersion"`
	Ciphers    []string `json:"cipherSuites"`
}

// FileIn returns one key of a config map. `oc create configmap` puts a UTF-16 file in binaryData.
func FileIn(configMap *corev1.ConfigMap, key string) ([]byte, finding.List) {
	if text, ok := configMap.Data[key]; ok {
		return []byte(text), nil
	}
	if raw, ok := configMap.BinaryData[key]; ok {
		return raw, nil
	}
	keys := slices.Concat(slices.Sorted(maps.Keys(configMap.Data)), slices.Sorted(maps.Keys(configMap.BinaryData)))
	missing := finding.Errorf("data", "has no key %s (its keys are %q); store the file under that name", key, keys)
	return nil, finding.List{missing}
}

// WithoutCustomSettings returns the inputs without the configuration, the binder and the flags, which leaves what any scheduler takes.
func (in Inputs) WithoutCustomSettings() Inputs {
	in = in.Flat()
	in.Config = nil
	in.Overrides = nil
	if in.Settings != nil {
		in.Settings.KeepRoomAfterBindingError = false // Flat has made a copy.
	}
	return in
}
