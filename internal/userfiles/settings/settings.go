// Package settings reads the files that administrators pass to the commands, and maps findings back to their lines.
package settings

import (
	"cmp"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/wrapper"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// File is one input with its name.
type File struct {
	Name    string
	Content []byte
}

// Item is one object or configuration from a file. Exactly one of Config, Object, own and Secret is set.
type Item struct {
	Config *corev1.ConfigMap
	Object *settingsv1.SchedulerSettings
	// own is an object of one of the platform's Kinds.
	own *ownObject
	// Secret has files to add to the Secret of spec.filesSecret.
	Secret *corev1.Secret

	// Source is the cluster object that the item stands for.
	Source string
	// keptIn is the object that stores the item if that is not Source: SchedulerSettings, for a configuration on a
	// platform that has no config map for one.
	keptIn string
	File   string
	lines  yamldoc.Lines
	// text is the node that holds the configuration in a config map's data. It is nil for other items.
	text *yaml.Node
	// unwrapped is set for a configuration that is not in the operator's own config map.
	unwrapped *wrapper.Unwrapped
	// node is the whole object, and document is its text. An unwrapped configuration has neither.
	node     *yaml.Node
	document string
}

type ownObject struct {
	Kind
	Decoded
}

func configItem(config *corev1.ConfigMap, layout *distribution.Layout) Item {
	item := Item{Config: config, Source: layout.Sources.Config}
	if !layout.HasUserConfig() {
		item.keptIn = settingsv1.Source
	}
	return item
}

func (f Format) readObject(node *yaml.Node) (item Item, findings finding.List) {
	name := settingsv1.Name
	var version string

	kindName := yamldoc.Scalar(node, "kind")
	kind, isOwnKind := kindNamed(f.Kinds, kindName)
	switch {
	case kindName == "Secret":
		return readSecret(node)
	case kindName == settingsv1.Kind:
		item = Item{Object: &settingsv1.SchedulerSettings{}, Source: settingsv1.Source}
		item.lines, findings = yamldoc.Decode(node, item.Object, schedconfig.StrictOptions)
		findings = append(findings, settingsobject.Check(&item.Object.Spec)...)
		version = settingsv1.APIVersion
	case isOwnKind:
		item = Item{own: &ownObject{Kind: kind}, Source: kind.Source}
		item.own.Decoded, findings = kind.Decode(node)
		item.lines = item.own.Lines
		version = kind.Resource.GroupVersion().String()
	case kindName == "ConfigMap":
		item = configItem(&corev1.ConfigMap{}, f.Layout)
		item.lines, findings = yamldoc.Decode(node, item.Config, yamldoc.Options{})
		key := bundle.ConfigKey
		item.text = cmp.Or(yamldoc.Child(node, "data", key), yamldoc.Child(node, "binaryData", key))
		if policy := yamldoc.Child(node, "data", schedconfig.PolicyKey); policy != nil && item.text == nil {
			removed := finding.Errorf("data", "holds a Policy, which Kubernetes 1.23 removed")
			return item, finding.List{removed.NeedsMigration().At(policy.Line)}
		}
		name = f.Layout.UserConfig.Name
		version = "v1"
	default:
		foreign := finding.Errorf("kind", "%s has no %s; put its settings in %s",
			cmp.Or(f.Layout.Name, "this cluster"), kindName, settingsv1.Kind)
		return item, finding.List{foreign.At(node.Line)}
	}

	actualVersion := yamldoc.Scalar(node, "apiVersion")
	if actualVersion != version {
		findings = append(findings, finding.Errorf("apiVersion", "must be %s, but is %q", version, actualVersion))
	}
	actualName := yamldoc.Scalar(node, "metadata", "name")
	if actualName != name {
		findings = append(findings, finding.Errorf("metadata.name",
			"the operator reads only %s, but this is %q", name, actualName))
	}
	return item, item.lines.Locate(findings)
}

// Place converts a finding about the item's cluster object into one with the item's file and line.
func (i Item) Place(f finding.Finding) finding.Finding {
	f.Source = i.File
	switch {
	case i.unwrapped != nil:
		return i.unwrapped.Place(f)
	case i.text == nil:
		return i.lines.Locate(finding.List{f})[0]
	case i.text.Style == yaml.LiteralStyle:
		return f.At(i.text.Line + f.Line)
	}
	return f.At(i.text.Line) // A quoted text's lines are not the file's.
}
