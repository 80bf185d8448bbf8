package settings

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/inlinekey"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Edit stores settings in one of the cluster's objects.
type Edit struct {
	Source   string
	Resource schema.GroupVersionResource
	// Wanted is the object as it would be created. Only its name counts if Deletes is set.
	Wanted  *unstructured.Unstructured
	Deletes bool
	// AddsData merges Wanted's data into the object's existing data, instead of replacing it.
	AddsData bool

	// settings names the fields to replace in a spec that also has unrelated ones. If nil, the whole spec is replaced.
	settings []string
}

// maxAnnotation leaves room, within an object's 256 KiB of annotations, for the copy that `oc apply` keeps.
const maxAnnotation = 100 << 10

// Edits returns the writes that store a Set which has passed the checks.
//
// Edits that remove a setting from an object come last. If a write fails part of the way, a setting that is moving is
// then in two objects, which the operator refuses, and not in none, which it would roll out.
func (s Set) Edits(cluster bundle.Inputs, object *settingsobject.Stored) ([]Edit, error) {
	var first, last []Edit
	for _, item := range s {
		edit, err := s.editFor(item, cluster, object)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s cannot be stored: %w", item.File, err)
		case item.Secret != nil:
			first = slices.Insert(first, 0, edit) // The Secret must exist before the settings name it.
		case s.takesSettingFrom(edit.Source, cluster):
			last = append(last, edit)
		default:
			first = append(first, edit)
		}
	}

	if _, hasConfigMap := cluster.Part(cluster.Layout.Sources.Config); hasConfigMap && s.sendsConfigToObject(cluster) {
		last = append(last, ConfigMapRemoval(cluster.Layout))
	}
	return append(first, last...), nil
}

func (s Set) editFor(item Item, cluster bundle.Inputs, object *settingsobject.Stored) (Edit, error) {
	filesSecret := s.ApplyTo(cluster).FilesSecret()
	switch {
	case item.Secret != nil:
		return secretEdit(item.Secret, cmp.Or(filesSecret, item.Secret.Name), cluster.Layout)
	case item.Config != nil && s.sendsConfigToObject(cluster):
		text := emptyObject()
		if object != nil {
			text = object.Text()
		}
		text = withConfiguration(text, item.Config)
		if filesSecret != cluster.FilesSecret() {
			root, _ := yamldoc.SingleMapping([]byte(text)) // withConfiguration returns valid YAML.
			text = yamldoc.Write(withFilesSecret(root, filesSecret))
		}
		return objectEdit(text)
	case item.Config != nil:
		return configEdit(cluster.Layout, item.Config), nil
	case item.Object != nil:
		return objectEdit(item.asWritten())
	}
	return ownObjectEdit(item)
}

// takesSettingFrom reports whether applying the Set removes a setting from the object that source names.
func (s Set) takesSettingFrom(source string, cluster bundle.Inputs) bool {
	if source == settingsv1.Source && s.sendsConfigToObject(cluster) {
		return false
	}

	before, _ := cluster.Part(source)
	after, _ := s.ApplyTo(cluster).Part(source)
	return slices.ContainsFunc(bundle.SharedSettings, func(setting bundle.Setting) bool {
		return before.Sets(setting) && !after.Sets(setting)
	})
}

// ConfigMapRemoval returns the Edit that deletes the config map in which administrators keep their configuration.
func ConfigMapRemoval(layout *distribution.Layout) Edit {
	edit := configEdit(layout, &corev1.ConfigMap{})
	edit.Deletes = true
	return edit
}

// ObjectRemoval returns the Edit that deletes the SchedulerSettings object.
func ObjectRemoval() Edit {
	edit, _ := objectEdit(emptyObject()) // The empty object always parses.
	edit.Deletes = true
	return edit
}

func configEdit(layout *distribution.Layout, config *corev1.ConfigMap) Edit {
	wanted := &unstructured.Unstructured{}
	wanted.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMap"))
	wanted.SetNamespace(layout.UserConfig.Namespace)
	wanted.SetName(layout.UserConfig.Name)

	binary := map[string]string{}
	for key, content := range config.BinaryData {
		binary[key] = base64.StdEncoding.EncodeToString(content)
	}
	// These fail only below a field that is not a mapping.
	_ = unstructured.SetNestedStringMap(wanted.Object, config.Data, "data")
	_ = unstructured.SetNestedStringMap(wanted.Object, binary, "binaryData")

	return Edit{
		Source:   layout.Sources.Config,
		Resource: corev1.SchemeGroupVersion.WithResource("configmaps"),
		Wanted:   wanted,
	}
}

// objectEdit returns the Edit that stores a SchedulerSettings object. It uses the same parser as the checks, so the
// stored values are the checked ones. A YAML 1.1 parser would read an unquoted "off" as false.
func objectEdit(text string) (Edit, error) {
	object, faults := settingsobject.Parse([]byte(text))
	if faults != nil {
		return Edit{}, errors.New(faults[0].String())
	}

	object.Status = settingsv1.Status{}
	delete(object.Annotations, settingsv1.TextAnnotation)
	if yamldoc.HasComments(text) && len(text) <= maxAnnotation {
		// Hide also removes a private key that was left in a comment.
		metav1.SetMetaDataAnnotation(&object.ObjectMeta, settingsv1.TextAnnotation, inlinekey.Hide(text))
	}

	wanted, err := unstructuredOf(object)
	return Edit{Source: settingsv1.Source, Resource: settingsv1.Resource, Wanted: wanted}, err
}

func ownObjectEdit(item Item) (Edit, error) {
	wanted, err := unstructuredOf(item.own.Object)
	if err != nil {
		return Edit{}, err
	}
	edit := Edit{Source: item.Source, Resource: item.own.Resource, Wanted: wanted, settings: item.own.SettingsFields}

	// What the file does not mention stays as it is.
	maps.DeleteFunc(specOf(edit.Wanted), func(field string, _ any) bool {
		return yamldoc.Child(item.node, "spec", field) == nil || slices.Contains(item.own.OperatorsFields, field)
	})
	delete(edit.Wanted.Object, "status")
	if item.isFromServer() {
		edit.Wanted.Object["metadata"] = map[string]any{"name": edit.Wanted.GetName()}
	}
	return edit, nil
}

func unstructuredOf[T any](object T) (*unstructured.Unstructured, error) {
	result := &unstructured.Unstructured{}
	text, err := json.Marshal(object)
	return result, errors.Join(err, result.UnmarshalJSON(text))
}

func specOf(object *unstructured.Unstructured) map[string]any {
	spec, _ := object.Object["spec"].(map[string]any)
	if spec == nil {
		return map[string]any{}
	}
	return spec
}

// ApplyTo returns a copy of an existing object with the Edit applied.
func (e Edit) ApplyTo(existing *unstructured.Unstructured) *unstructured.Unstructured {
	result := existing.DeepCopy()
	maps.Copy(result.Object, e.Wanted.Object)
	result.Object["metadata"] = existing.DeepCopy().Object["metadata"]

	if e.settings != nil {
		spec := specOf(existing.DeepCopy())
		maps.DeleteFunc(spec, func(field string, _ any) bool { return slices.Contains(e.settings, field) })
		maps.Copy(spec, specOf(e.Wanted))
		result.Object["spec"] = spec
	}

	// A file that does not mention a suspension leaves it in force.
	suspend, wasSet := specOf(existing)["suspend"]
	if _, isSet := specOf(result)["suspend"]; wasSet && !isSet {
		_ = unstructured.SetNestedField(result.Object, suspend, "spec", "suspend") // The spec is a mapping.
	}

	if e.AddsData {
		kept, _, _ := unstructured.NestedStringMap(existing.Object, "data") // A Secret's data is always such a map.
		added, _, _ := unstructured.NestedStringMap(e.Wanted.Object, "data")
		_ = unstructured.SetNestedStringMap(result.Object, labels.Merge(kept, added), "data")
	}

	// kubectl's last-applied annotation would keep a private key long after it has been removed from the spec.
	if applied, isSet := result.GetAnnotations()[corev1.LastAppliedConfigAnnotation]; isSet && !e.AddsData {
		hidden := labels.Set{corev1.LastAppliedConfigAnnotation: inlinekey.Hide(applied)}
		result.SetAnnotations(labels.Merge(result.GetAnnotations(), hidden))
	}
	unstructured.RemoveNestedField(result.Object, "metadata", "annotations", settingsv1.TextAnnotation)
	result.SetAnnotations(labels.Merge(result.GetAnnotations(), e.Wanted.GetAnnotations()))
	result.SetLabels(labels.Merge(result.GetLabels(), e.Wanted.GetLabels()))
	return result
}

// isFromServer reports whether the object has fields that the API server sets, as in the output of `oc get`.
func (i Item) isFromServer() bool {
	metadata := yamldoc.Child(i.node, "metadata")
	return cmp.Or(yamldoc.Child(i.node, "status"), yamldoc.Child(metadata, "resourceVersion")) != nil
}

// asWritten is the object's text, without what an API server has added to it.
func (i Item) asWritten() string {
	if i.document != "" && !i.isFromServer() {
		return i.document
	}

	node := i.node
	if i.isFromServer() {
		nameOnly := yamldoc.With(&yaml.Node{Kind: yaml.MappingNode}, "name", yamldoc.Child(node, "metadata", "name"))
		node = yamldoc.With(yamldoc.With(node, "status", nil), "metadata", nameOnly)
	}
	return yamldoc.Write(node)
}

// withConfiguration returns a SchedulerSettings object with another spec.configuration, and the comments of both.
func withConfiguration(object string, config *corev1.ConfigMap) string {
	// The object and the configuration have passed the checks, so they parse.
	raw, _ := bundle.FileIn(config, bundle.ConfigKey)
	configuration, _ := yamldoc.SingleMapping(raw)
	root, _ := yamldoc.SingleMapping([]byte(object))

	spec := yamldoc.With(yamldoc.Child(root, "spec"), "configuration", configuration)
	return yamldoc.Write(yamldoc.With(root, "spec", spec))
}
