// Package settings reads the files that administrators hand to the command line, and places findings in them.
package settings

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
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

// Item is one setting in a file: exactly one of its five objects is set.
type Item struct {
	Config    *corev1.ConfigMap
	Scheduler *configv1.Scheduler
	Operator  *operatorv1.KubeScheduler
	Object    *settingsv1.SchedulerSettings
	// Secret has files to add to that of spec.filesSecret.
	Secret *corev1.Secret

	// Source is the cluster object that the item stands for.
	Source string
	// keptIn is set where the only place for a configuration is SchedulerSettings.
	keptIn string
	File   string
	lines  yamldoc.Lines
	// text is where a config map's file is written, or nil.
	text *yaml.Node
	// unwrapped is set for a configuration that is not in the operator's own config map.
	unwrapped *wrapper.Unwrapped
	// node is the whole object, and document is its text. An unwrapped configuration has neither.
	node     *yaml.Node
	document string
}

func configItem(config *corev1.ConfigMap, layout *distribution.Layout) Item {
	item := Item{Config: config, Source: layout.Sources.Config}
	if layout.Overlays {
		item.keptIn = settingsv1.Source
	}
	return item
}

func readObject(node *yaml.Node, layout *distribution.Layout) (item Item, findings finding.List) {
	name := "cluster"
	version := ""
	kind := yamldoc.Scalar(node, "kind")
	if layout.Overlays && (kind == "Scheduler" || kind == "KubeScheduler") {
		foreign := finding.Errorf("kind", "%s has no %s; put its settings in %s", layout.Name, kind, settingsv1.Kind)
		return item, finding.List{foreign.At(node.Line)}
	}

	switch kind {
	case "Secret":
		return readSecret(node)
	case settingsv1.Kind:
		item = Item{Object: &settingsv1.SchedulerSettings{}, Source: settingsv1.Source}
		item.lines, findings = yamldoc.Decode(node, item.Object, schedconfig.Strictly)
		version = settingsv1.APIVersion
		findings = append(findings, settingsobject.Check(&item.Object.Spec)...)
	case "Scheduler":
		item = Item{Scheduler: &configv1.Scheduler{}, Source: layout.Sources.Preset}
		item.lines, findings = yamldoc.Decode(node, item.Scheduler, yamldoc.Options{})
		version = configv1.GroupVersion.String()
	case "KubeScheduler":
		item = Item{Operator: &operatorv1.KubeScheduler{}, Source: layout.Sources.Operator}
		item.lines, findings = yamldoc.Decode(node, item.Operator, yamldoc.Options{})
		version = operatorv1.GroupVersion.String()

		spec := item.Operator.Spec
		levels := []operatorv1.LogLevel{operatorv1.Normal, operatorv1.Debug, operatorv1.Trace, operatorv1.TraceAll}
		states := []operatorv1.ManagementState{operatorv1.Managed, operatorv1.Force, operatorv1.Unmanaged}
		findings = slices.Concat(findings,
			oneOf("spec.logLevel", spec.LogLevel, levels...),
			oneOf("spec.operatorLogLevel", spec.OperatorLogLevel, levels...),
			oneOf("spec.managementState", spec.ManagementState, states...))
	default:
		item = configItem(&corev1.ConfigMap{}, layout)
		item.lines, findings = yamldoc.Decode(node, item.Config, yamldoc.Options{})
		key := bundle.ConfigKey
		item.text = cmp.Or(yamldoc.Child(node, "data", key), yamldoc.Child(node, "binaryData", key))

		removed := yamldoc.Child(node, "data", schedconfig.PolicyKey)
		if removed != nil && item.text == nil {
			const message = "holds a Policy, which Kubernetes 1.23 removed; " +
				"convert it with `oc scheduler migrate -f FILE`"
			return item, finding.List{finding.Errorf("data", message).At(removed.Line)}
		}
		name = layout.UserConfig.Name
		version = "v1"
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

func oneOf[T ~string](field string, value T, allowed ...T) finding.List {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return finding.List{finding.Errorf(field, "must be one of %v, but is %q", allowed, value)}
}

// Place moves a finding about the item's cluster object to the item's file and line.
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
