package migrate

import (
	"cmp"
	"encoding/json"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

type nodeLabelArgs struct {
	metav1.TypeMeta
	PresentLabels           []string `json:"presentLabels"`
	AbsentLabels            []string `json:"absentLabels"`
	PresentLabelsPreference []string `json:"presentLabelsPreference"`
	AbsentLabelsPreference  []string `json:"absentLabelsPreference"`
}

type resourceScorerArgs struct {
	metav1.TypeMeta
	ratioArgs
}

// argsType returns the type of a plugin's arguments, or nil if the conversion does not read them.
func argsType(plugin string) reflect.Type {
	switch {
	case plugin == nodeLabel:
		return reflect.TypeFor[nodeLabelArgs]()
	case strategyOf[plugin] != "":
		return reflect.TypeFor[resourceScorerArgs]()
	}
	return schedconfig.ArgsTypes()[plugin]
}

// convertArgs moves the arguments of removed plugins to goneArgs, and strips the old apiVersion from the others.
func (p *oldProfile) convertArgs() {
	old := p.PluginConfig
	p.PluginConfig = nil
	seen := map[string]bool{}
	for i, config := range old {
		if seen[config.Name] {
			p.fail(entry(p.prefix+"pluginConfig", i), "%q is a duplicate; merge the two entries", config.Name)
		}
		seen[config.Name] = true

		if isGone(config.Name) {
			p.goneArgs.PluginConfig = append(p.goneArgs.PluginConfig, config)
			continue
		}
		if p.version <= v1alpha2 && schedconfig.TakesArgs(config.Name) {
			config.Args = inTodaysLetterCase(config)
		}
		config.Args = withoutVersion(config)
		if config.Args != nil || !schedconfig.IsBuiltIn(config.Name) {
			p.PluginConfig = append(p.PluginConfig, config)
		}
	}
}

func inTodaysLetterCase(config settingsv1.PluginConfig) json.RawMessage {
	args := reflect.New(argsType(config.Name)).Interface()
	_ = json.Unmarshal(config.Args, args) // Decoding has checked the types.
	return marshalArgs(args)
}

// withoutVersion returns a plugin's arguments without apiVersion and kind, or nil if nothing else is left.
// A plugin that is not built in keeps both, unless the apiVersion is one of the scheduler's.
func withoutVersion(config settingsv1.PluginConfig) json.RawMessage {
	var fields map[string]json.RawMessage
	var header metav1.TypeMeta
	if cmp.Or(json.Unmarshal(config.Args, &fields), json.Unmarshal(config.Args, &header)) != nil {
		return config.Args
	}

	if schedconfig.IsBuiltIn(config.Name) || apiVersions[header.APIVersion] != 0 {
		delete(fields, "apiVersion")
		delete(fields, "kind")
	}
	if len(fields) == 0 {
		return nil
	}
	raw, _ := json.Marshal(fields) // Decoded JSON always marshals.
	return raw
}
