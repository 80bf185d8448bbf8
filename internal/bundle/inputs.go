// Package bundle turns the administrator's settings into all that one revision holds. It does no I/O.
package bundle

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform"
)

// Release is what the cluster version operator hands to the operator.
type Release struct {
	Image          string `json:"image"`
	OperatorImage  string `json:"operatorImage"`
	Version        string `json:"version"`
	OperandVersion string `json:"operandVersion"`
}

// Image is what a scheduler's image says of itself.
type Image struct {
	Name    string   `json:"name"`
	Version string   `json:"version"`
	Gates   []string `json:"gates"`
}

var (
	versionLine = regexp.MustCompile(`(?m)^Kubernetes v(\d+\.\d+\.\d+)`)
	gateLine    = regexp.MustCompile(`(?m)\s(?:kube:)?(\w+)=true\|false \(.*$`)
)

// ReadImage reads the output of a scheduler's --version and --help.
func ReadImage(name, versionOutput, helpOutput string) (Image, error) {
	match := versionLine.FindStringSubmatch(versionOutput)
	if match == nil {
		printed := finding.Clip(versionOutput, 200)
		return Image{}, fmt.Errorf("its --version prints %q, not a Kubernetes version", printed)
	}
	if _, err := version.ParseGeneric(match[1]); err != nil {
		return Image{}, fmt.Errorf("its version cannot be read: %w", err)
	}
	image := Image{Name: name, Version: match[1]}
	for _, gate := range gateLine.FindAllStringSubmatch(helpOutput, -1) {
		if !strings.Contains(gate[0], "locked") {
			image.Gates = append(image.Gates, gate[1])
		}
	}
	return image, nil
}

// ParsedVersion returns nil when the image has not been asked.
func (i Image) ParsedVersion() *version.Version {
	v, _ := version.ParseGeneric(i.Version)
	return v
}

// Inputs is all that a Bundle depends on.
type Inputs struct {
	Layout  *platform.Layout
	Release Release
	Image   Image

	Preset schedconfig.PresetName
	// Config is the user's config map, or nil.
	Config *corev1.ConfigMap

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
