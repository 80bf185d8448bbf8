// Package bundle turns the administrator's settings into everything that one revision holds. It does no I/O.
package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// The objects that findings point to.
const (
	SchedulerSource = "schedulers.config.openshift.io/cluster"
	OperatorSource  = "kubeschedulers.operator.openshift.io/cluster"
	APIServerSource = "apiservers.config.openshift.io/cluster"
	ConfigSource    = "config map " + openshift.UserNamespace + "/" + openshift.UserConfigMap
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
		return Image{}, fmt.Errorf("its --version prints %q, not a Kubernetes version", finding.Clip(versionOutput, 200))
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
	Release Release
	Image   Image

	Profile configv1.SchedulerProfile
	// Config is the user's config map, or nil.
	Config *corev1.ConfigMap

	LogLevel                operatorv1.LogLevel
	ForceRedeploymentReason string
	Overrides               []byte

	TLS          TLSProfile
	Gates        map[string]bool
	APIServerURL string
}

// TLSProfile is observedConfig.servingInfo.
type TLSProfile struct {
	MinVersion string   `json:"minTLSVersion"`
	Ciphers    []string `json:"cipherSuites"`
}

// Objects are the cluster's objects that Inputs come from. Only Config may be nil in a healthy cluster.
type Objects struct {
	Scheduler      *configv1.Scheduler
	Operator       *operatorv1.StaticPodOperatorSpec
	FeatureGate    *configv1.FeatureGate
	Infrastructure *configv1.Infrastructure
	Config         *corev1.ConfigMap
}

// Inputs gathers the settings, or names the object that is missing or incomplete.
func (o Objects) Inputs(release Release, image Image) (Inputs, error) {
	switch {
	case o.Scheduler == nil:
		return Inputs{}, fmt.Errorf("%s does not exist", SchedulerSource)
	case o.Operator == nil:
		return Inputs{}, fmt.Errorf("%s does not exist", OperatorSource)
	case o.Infrastructure == nil || !strings.HasPrefix(o.Infrastructure.Status.APIServerInternalURL, "https://"):
		return Inputs{}, fmt.Errorf("infrastructures.config.openshift.io/%s does not exist or has no https status.apiServerInternalURI", openshift.Singleton)
	}
	gates, ok := gatesOf(o.FeatureGate, release.Version)
	if !ok {
		return Inputs{}, fmt.Errorf("featuregates.config.openshift.io/%s does not exist or has no status.featureGates entry for release %s", openshift.Singleton, release.Version)
	}
	var observed struct {
		ServingInfo *TLSProfile `json:"servingInfo"`
	}
	if json.Unmarshal(o.Operator.ObservedConfig.Raw, &observed) != nil || observed.ServingInfo == nil {
		return Inputs{}, fmt.Errorf("%s has no readable spec.observedConfig.servingInfo", OperatorSource)
	}
	return Inputs{
		Release:                 release,
		Image:                   image,
		Profile:                 o.Scheduler.Spec.Profile,
		Config:                  o.Config,
		LogLevel:                o.Operator.LogLevel,
		ForceRedeploymentReason: o.Operator.ForceRedeploymentReason,
		Overrides:               o.Operator.UnsupportedConfigOverrides.Raw,
		TLS:                     *observed.ServingInfo,
		Gates:                   gates,
		APIServerURL:            o.Infrastructure.Status.APIServerInternalURL,
	}, nil
}

func gatesOf(object *configv1.FeatureGate, release string) (map[string]bool, bool) {
	if object == nil {
		return nil, false
	}
	for _, entry := range object.Status.FeatureGates {
		if entry.Version != release {
			continue
		}
		gates := map[string]bool{}
		for _, gate := range entry.Disabled {
			gates[string(gate.Name)] = false
		}
		for _, gate := range entry.Enabled {
			gates[string(gate.Name)] = true
		}
		return gates, true
	}
	return nil, false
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
	return nil, finding.List{finding.Errorf("data", "has no key %s (its keys are %q); store the file under that name", key, keys)}
}

// PolicyMessage refuses spec.policy. meanwhile is a sentence about what is running.
func PolicyMessage(name, meanwhile string) string {
	return fmt.Sprintf("The field spec.policy of %s names the Policy %q, but Kubernetes 1.23 removed scheduler Policies. %s "+
		"`oc scheduler migrate --from-cluster` converts the Policy to a configuration. To clear the field:\n%s",
		SchedulerSource, finding.Clip(name, 253), meanwhile, ClearPolicyCommand)
}

// ClearPolicyCommand ends the Policy refusal.
const ClearPolicyCommand = `oc patch schedulers.config.openshift.io cluster --type=merge -p '{"spec":{"policy":null}}'`
