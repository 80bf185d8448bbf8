// Package settingsobject reads the SchedulerSettings object strictly, from a file or as a cluster has it.
package settingsobject

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/inlinekey"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Stored is the object as a cluster has it.
type Stored struct {
	metav1.ObjectMeta
	// Spec is empty if there are Faults, which an object that went around admission can have.
	Spec   settingsv1.Spec
	Faults finding.List
	Status settingsv1.Status
	// RawSpec is JSON with sorted keys.
	RawSpec json.RawMessage
}

// document is the object with a spec that is yet to be judged.
type document struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            json.RawMessage   `json:"spec"`
	Status          settingsv1.Status `json:"status,omitzero"`
}

// Read returns nil for nil. The error is for an object that no API server would have stored.
func Read(object *unstructured.Unstructured) (*Stored, error) {
	if object == nil {
		return nil, nil
	}

	var read document
	text, err := object.MarshalJSON()
	if err := errors.Join(err, json.Unmarshal(text, &read)); err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", settingsv1.Source, err)
	}

	stored := &Stored{ObjectMeta: read.Metadata, Status: read.Status, RawSpec: read.Spec}
	if stored.RawSpec == nil {
		stored.RawSpec = json.RawMessage("{}")
	}
	stored.Spec, stored.Faults = parseSpec(stored.RawSpec)
	return stored, nil
}

// Parse reads one object strictly.
func Parse(text []byte) (object settingsv1.SchedulerSettings, _ finding.List) {
	root, findings := yamldoc.One(text)
	if findings == nil {
		_, findings = yamldoc.Decode(root, &object, schedconfig.Strictly)
	}
	if findings == nil {
		findings = Check(&object.Spec)
	}
	return object, findings
}

func parseSpec(raw json.RawMessage) (settingsv1.Spec, finding.List) {
	text, _ := yamldoc.JSON(document{Spec: raw}) // It has just been read from JSON.
	object, findings := Parse(compact(text))
	if findings == nil {
		return object.Spec, nil
	}

	for i := range findings {
		findings[i].Line = 0 // The lines are not those of anyone's file.
	}
	return settingsv1.Spec{}, findings.From(settingsv1.Source)
}

func compact(text []byte) []byte {
	var compacted bytes.Buffer
	_ = json.Compact(&compacted, text) // It is valid.
	return compacted.Bytes()
}

// Text returns the object as YAML, with nothing but its settings.
// That is the file in TextAnnotation, comments and all, for as long as the spec is the one in that file.
func (s *Stored) Text() string {
	keys := inlinekey.Keys{}
	keys.Add(ptr.Deref(s.Spec.Configuration, settingsv1.Configuration{}))
	text := keys.Restore(s.Annotations[settingsv1.TextAnnotation])

	written, faults := Parse([]byte(text))
	isReadable := faults == nil && s.Faults == nil && written.Kind == settingsv1.Kind
	if isReadable && sameJSON(written.Spec, s.Spec) {
		return text
	}

	plain, _ := yamldoc.Marshal(document{ // It has just been read from JSON.
		TypeMeta: metav1.TypeMeta{APIVersion: settingsv1.APIVersion, Kind: settingsv1.Kind},
		Metadata: metav1.ObjectMeta{Name: settingsv1.Name},
		Spec:     s.RawSpec,
	})
	return string(plain)
}

// sameJSON takes an empty list for none, as the API server does.
func sameJSON(a, b settingsv1.Spec) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return errors.Join(firstErr, secondErr) == nil && bytes.Equal(first, second)
}
