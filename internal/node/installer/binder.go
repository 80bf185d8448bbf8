package installer

import (
	"sigs.k8s.io/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// binderKeys returns the binder's key pair for a revision, or nil if its configuration has no binder. The keys are made
// on the node and never leave it. An existing pair is reused, since a running scheduler may have loaded it.
func binderKeys(revisionDir string, configFiles map[string][]byte) (binder.Keys, error) {
	var config settingsv1.Configuration
	_ = yaml.Unmarshal(configFiles[bundle.ConfigKey], &config) // A configuration that does not parse has no binder.
	if !binderconfig.In(config) {
		return nil, nil
	}

	if keys, err := binder.ReadKeys(revisionDir); err == nil {
		return keys, nil
	}
	return binder.NewKeys()
}
