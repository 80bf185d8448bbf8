// Package objects reads the settings in OpenShift's own objects, for the operator and the command line alike.
package objects

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Set is the objects that Inputs come from. Only Config may be nil in a healthy cluster.
type Set struct {
	Scheduler      *configv1.Scheduler
	FeatureGate    *configv1.FeatureGate
	Infrastructure *configv1.Infrastructure
	Config         *corev1.ConfigMap
	// Operator and OperatorMeta are the KubeScheduler object's.
	Operator     *operatorv1.StaticPodOperatorSpec
	OperatorMeta *metav1.ObjectMeta
}

// Proposal gathers the settings that there are. Its Unusable names an object that is missing or incomplete.
func (o Set) Proposal(release bundle.Release, image bundle.Image) gate.Proposal {
	var p gate.Proposal
	p.Inputs = bundle.Inputs{Layout: openshift.Layout(), Release: release, Image: image, Config: o.Config}

	if o.Config != nil {
		p.AddSettingsObject(openshift.ConfigSource, o.Config, bundle.ConfigKey)
	}
	if o.Scheduler != nil {
		p.AddSettingsObject(openshift.SchedulerSource, o.Scheduler, "profile")
		p.Inputs.Preset = settingsv1.PresetName(o.Scheduler.Spec.Profile)
		p.Policy = o.Scheduler.Spec.Policy.Name
	}
	if o.Operator != nil {
		p.AddSettingsObject(openshift.OperatorSource, o.OperatorMeta,
			"logLevel", "unsupportedConfigOverrides", "forceRedeploymentReason")
		p.Inputs.LogLevel = bundle.LogLevel(o.Operator.LogLevel)
		p.Inputs.ForceRedeploymentReason = o.Operator.ForceRedeploymentReason
		p.Inputs.Overrides = o.Operator.UnsupportedConfigOverrides.Raw

		p.Generation = o.OperatorMeta.Generation
		p.SetAnnotations(o.OperatorMeta.Annotations)
	}

	p.Unusable = o.addClusterFacts(&p.Inputs)
	return p
}

// addClusterFacts adds what other operators provide.
func (o Set) addClusterFacts(in *bundle.Inputs) error {
	switch {
	case o.Scheduler == nil:
		return fmt.Errorf("%s does not exist", openshift.SchedulerSource)
	case o.Operator == nil:
		return fmt.Errorf("%s does not exist", openshift.OperatorSource)
	case o.Infrastructure == nil || !strings.HasPrefix(o.Infrastructure.Status.APIServerInternalURL, "https://"):
		return errors.New(
			"infrastructures.config.openshift.io/cluster does not exist or has no https status.apiServerInternalURI")
	}

	gates, ok := gatesOf(o.FeatureGate, in.Release.Version)
	if !ok {
		return fmt.Errorf("featuregates.config.openshift.io/cluster does not exist "+
			"or has no status.featureGates entry for release %s", in.Release.Version)
	}

	var observed struct {
		ServingInfo *bundle.TLSProfile `json:"servingInfo"`
	}
	err := json.Unmarshal(o.Operator.ObservedConfig.Raw, &observed)
	if err != nil || observed.ServingInfo == nil {
		return fmt.Errorf("%s has no readable spec.observedConfig.servingInfo", openshift.OperatorSource)
	}

	in.TLS = *observed.ServingInfo
	in.Gates = gates
	in.APIServerURL = o.Infrastructure.Status.APIServerInternalURL
	return nil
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
