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
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// Set is the objects that Inputs come from. Only Config and Object may be nil in a healthy cluster.
type Set struct {
	Scheduler      *configv1.Scheduler
	FeatureGate    *configv1.FeatureGate
	Infrastructure *configv1.Infrastructure
	Config         *corev1.ConfigMap
	// Object is the SchedulerSettings object.
	Object *settingsobject.Stored
	// Operator and OperatorMeta are the KubeScheduler object's spec and metadata.
	Operator     *operatorv1.StaticPodOperatorSpec
	OperatorMeta *metav1.ObjectMeta
}

// ConfigReader parses each version of the config map once. The zero value is ready to use.
type ConfigReader struct {
	from *corev1.ConfigMap
	part bundle.Part
}

func (r *ConfigReader) partOf(configMap *corev1.ConfigMap) bundle.Part {
	if r.from != configMap {
		r.from = configMap
		r.part = bundle.ConfigMapPart(openshift.ConfigSource, configMap)
	}
	return r.part
}

// Proposal builds a Proposal from the objects that exist. It sets Unusable if a required one is missing or incomplete.
func (o Set) Proposal(release bundle.Release, image bundle.Image, files *ConfigReader) gate.Proposal {
	p := gate.Proposal{Inputs: bundle.Inputs{Layout: openshift.Layout(), Release: release, Image: image}}
	p.SetObject(o.Object)
	if o.Config != nil {
		p.AddSettingsObject(openshift.ConfigSource, o.Config, bundle.ConfigKey)
		p.Inputs = p.Inputs.With(files.partOf(o.Config))
	}
	if o.Scheduler != nil {
		p.AddSettingsObject(openshift.SchedulerSource, o.Scheduler, "profile")
		p.Inputs = p.Inputs.With(openshift.SchedulerPart(o.Scheduler.Spec))
	}
	if o.Operator != nil {
		p.AddSettingsObject(openshift.OperatorSource, o.OperatorMeta,
			"logLevel", "unsupportedConfigOverrides", "forceRedeploymentReason")
		p.Inputs = p.Inputs.With(openshift.OperatorPart(*o.Operator))
		p.Generation = o.OperatorMeta.Generation
		p.SetAnnotations(o.OperatorMeta.Annotations)
	}

	p.Unusable = o.addClusterFacts(&p.Inputs)
	return p
}

// addClusterFacts adds the feature gates, the TLS profile and the API server's URL, which other controllers provide.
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
