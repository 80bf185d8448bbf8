// Package schedconfig parses, merges and describes the scheduler's configuration file.
package schedconfig

import (
	"encoding/json"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// The one format that is accepted, and the profile that every cluster needs.
const (
	APIVersion     = "kubescheduler.config.k8s.io/v1"
	Kind           = "KubeSchedulerConfiguration"
	DefaultProfile = "default-scheduler"
)

// PolicyKind is the format that Kubernetes 1.23 removed, and PolicyKey is where a config map held it.
const (
	PolicyKind = "Policy"
	PolicyKey  = "policy.cfg"
)

// PolicyVersions are the values of apiVersion that a Policy could have.
var PolicyVersions = []string{"v1", APIVersion}

// Empty is a file that sets nothing.
const Empty = "apiVersion: " + APIVersion + "\nkind: " + Kind + "\n"

// ArgsOf returns a plugin's arguments in a profile that has been parsed, or the zero value.
func ArgsOf[T any](profile settingsv1.Profile, plugin string) (args T) {
	for _, config := range profile.PluginConfig {
		if config.Name == plugin {
			_ = json.Unmarshal(config.Args, &args) // Parsing has checked the types.
		}
	}
	return args
}
