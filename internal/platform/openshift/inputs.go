package openshift

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
)

// Objects are the cluster's objects that Inputs come from. Only Config may be nil in a healthy cluster.
type Objects struct {
	Scheduler      *configv1.Scheduler
	Operator       *operatorv1.StaticPodOperatorSpec
	FeatureGate    *configv1.FeatureGate
	Infrastructure *configv1.Infrastructure
	Config         *corev1.ConfigMap
}

// Inputs gathers the settings, or names the object that is missing or incomplete.
func (o Objects) Inputs(release bundle.Release, image bundle.Image) (bundle.Inputs, error) {
	switch {
	case o.Scheduler == nil:
		return bundle.Inputs{}, fmt.Errorf("%s does not exist", SchedulerSource)
	case o.Operator == nil:
		return bundle.Inputs{}, fmt.Errorf("%s does not exist", OperatorSource)
	case o.Infrastructure == nil || !strings.HasPrefix(o.Infrastructure.Status.APIServerInternalURL, "https://"):
		return bundle.Inputs{}, errors.New(
			"infrastructures.config.openshift.io/cluster does not exist or has no https status.apiServerInternalURI")
	}

	gates, ok := gatesOf(o.FeatureGate, release.Version)
	if !ok {
		return bundle.Inputs{}, fmt.Errorf("featuregates.config.openshift.io/cluster does not exist "+
			"or has no status.featureGates entry for release %s", release.Version)
	}

	var observed struct {
		ServingInfo *bundle.TLSProfile `json:"servingInfo"`
	}
	err := json.Unmarshal(o.Operator.ObservedConfig.Raw, &observed)
	if err != nil || observed.ServingInfo == nil {
		return bundle.Inputs{}, fmt.Errorf("%s has no readable spec.observedConfig.servingInfo", OperatorSource)
	}

	return bundle.Inputs{
		Layout:                  Layout(),
		Release:                 release,
		Image:                   image,
		Preset:                  schedconfig.PresetName(o.Scheduler.Spec.Profile),
		Config:                  o.Config,
		LogLevel:                bundle.LogLevel(o.Operator.LogLevel),
		ForceRedeploymentReason: o.Operator.ForceRedeploymentReason,
		Overrides:               o.Operator.UnsupportedConfigOverrides.Raw,
		TLS:                     *observed.ServingInfo,
		Gates:                   gates,
		APIServerURL:            o.Infrastructure.Status.APIServerInternalURL,
	}, nil
}

// CurrentRevisions returns each node's, as library-go's node statuses have them.
func CurrentRevisions(status *operatorv1.StaticPodOperatorStatus) map[string]int32 {
	current := map[string]int32{}
	for _, node := range status.NodeStatuses {
		current[node.NodeName] = node.CurrentRevision
	}
	return current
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
