package schedconfig

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

var argsTypes = map[string]reflect.Type{
	"DefaultPreemption":               reflect.TypeFor[schedulerv1.DefaultPreemptionArgs](),
	"DynamicResources":                reflect.TypeFor[schedulerv1.DynamicResourcesArgs](),
	"InterPodAffinity":                reflect.TypeFor[schedulerv1.InterPodAffinityArgs](),
	"NodeAffinity":                    reflect.TypeFor[schedulerv1.NodeAffinityArgs](),
	"NodeResourcesBalancedAllocation": reflect.TypeFor[schedulerv1.NodeResourcesBalancedAllocationArgs](),
	"NodeResourcesFit":                reflect.TypeFor[schedulerv1.NodeResourcesFitArgs](),
	"PodTopologySpread":               reflect.TypeFor[schedulerv1.PodTopologySpreadArgs](),
	"VolumeBinding":                   reflect.TypeFor[schedulerv1.VolumeBindingArgs](),
}

// TakesArgs reports whether a built-in plugin reads arguments.
func TakesArgs(plugin string) bool { return argsTypes[plugin] != nil }

// ArgsTypes returns the type of each built-in plugin's arguments, by the plugin's name.
func ArgsTypes() map[string]reflect.Type { return maps.Clone(argsTypes) }

// StrictOptions are the options with which yamldoc also checks the arguments of built-in plugins.
var StrictOptions = yamldoc.Options{
	RawType: func(parent *yaml.Node) reflect.Type { return argsTypes[yamldoc.Scalar(parent, "name")] },
}

// Parse reads a configuration strictly. A lone profile without a name is default-scheduler, as it is upstream.
func Parse(raw []byte) (settingsv1.Configuration, yamldoc.Lines, finding.List) {
	root, findings := yamldoc.SingleMapping(raw)
	if findings != nil {
		return settingsv1.Configuration{}, nil, findings
	}

	var config settingsv1.Configuration
	lines, findings := yamldoc.Decode(root, &config, StrictOptions)

	// In a file of another kind every field is unknown, so only the kind is reported.
	wrong := checkKind(yamldoc.Scalar(root, "kind"), yamldoc.Scalar(root, "apiVersion"))
	if wrong != nil {
		if yamldoc.Child(root, "kind") == nil || yamldoc.Child(root, "apiVersion") == nil {
			wrong = append(wrong, findings...)
		}
		return settingsv1.Configuration{}, nil, lines.Locate(wrong)
	}
	if findings != nil {
		return settingsv1.Configuration{}, nil, findings
	}
	config, _ = Complete(config) // Its kind has been checked.
	return config, lines, nil
}

// Complete fills in what SchedulerSettings may leave out: apiVersion, kind and the name of a lone profile.
// The findings report a wrong apiVersion or kind.
func Complete(config settingsv1.Configuration) (settingsv1.Configuration, finding.List) {
	config.APIVersion = cmp.Or(config.APIVersion, APIVersion)
	config.Kind = cmp.Or(config.Kind, Kind)
	if len(config.Profiles) == 1 && config.Profiles[0].SchedulerName == "" {
		config.Profiles = slices.Clone(config.Profiles)
		config.Profiles[0].SchedulerName = DefaultProfile
	}
	return config, checkKind(config.Kind, config.APIVersion)
}

func checkKind(kind, version string) finding.List {
	switch {
	case kind == PolicyKind:
		return finding.List{finding.Errorf("kind",
			"this is a Policy, which Kubernetes 1.23 removed").NeedsMigration()}
	case kind != Kind:
		return finding.List{finding.Errorf("kind", "must be %s, but is %q", Kind, kind)}
	case strings.Contains(version, "/v1alpha") || strings.Contains(version, "/v1beta"):
		return finding.List{finding.Errorf("apiVersion", "%q is no longer read, and meant other things than %s",
			version, APIVersion).NeedsMigration()}
	case version != APIVersion:
		return finding.List{finding.Errorf("apiVersion", "must be %s, but is %q", APIVersion, version)}
	}
	return nil
}

// ExtensionPoints lists the keys of Plugins that are known here. A later scheduler may have more.
func ExtensionPoints() (names []string) {
	for field := range reflect.TypeFor[schedulerv1.Plugins]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return append(names, "podGroupPostFilter") // Added in 1.37, which is newer than the vendored types.
}
