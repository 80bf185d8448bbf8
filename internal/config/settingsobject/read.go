// Package settingsobject decodes the SchedulerSettings object strictly, from a file or from the API server.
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

// Stored is the SchedulerSettings object as read from the API server.
type Stored struct {
	metav1.ObjectMeta
	// Spec is empty if there are Faults. An object that bypassed admission can have some.
	Spec   settingsv1.Spec
	Faults finding.List
	Status settingsv1.Status
	// RawSpec is JSON with sorted keys.
	RawSpec json.RawMessage
}

// document is the SchedulerSettings object with its spec still undecoded.
type document struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            json.RawMessage   `json:"spec"`
	Status          settingsv1.Status `json:"status,omitzero"`
}

// Read decodes an object from the API server, and returns nil for a nil object. Faults in the spec go in Stored.Faults.
// An error means that the object is too malformed for any API server to have stored it.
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
	root, findings := yamldoc.SingleMapping(text)
	if findings == nil {
		_, findings = yamldoc.Decode(root, &object, schedconfig.StrictOptions)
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
		findings[i].Line = 0 // The lines refer to generated JSON, not to a user's file.
	}

	// A suspension must hold whatever else is wrong.
	var only struct{ Suspend *bool }
	_ = json.Unmarshal(raw, &only) // Any fault of that field is among the findings.
	return settingsv1.Spec{Suspend: only.Suspend}, findings.From(settingsv1.Source)
}

func compact(text []byte) []byte {
	var compacted bytes.Buffer
	_ = json.Compact(&compacted, text) // The text is valid JSON.
	return compacted.Bytes()
}

// Text returns the object as YAML, with nothing but its settings.
// It prefers the file in TextAnnotation, which has the user's comments, as long as that file matches the spec.
func (s *Stored) Text() string {
	text := s.wholeText()
	root, _ := yamldoc.SingleMapping([]byte(text)) // It has just been parsed, or written.
	spec := yamldoc.Child(root, "spec")
	if yamldoc.Child(spec, "suspend") == nil {
		return text
	}
	// The history keeps this text, and going back to a revision must not suspend the operator.
	return yamldoc.Write(yamldoc.With(root, "spec", yamldoc.With(spec, "suspend", nil)))
}

func (s *Stored) wholeText() string {
	keys := inlinekey.Keys{}
	keys.Add(ptr.Deref(s.Spec.Configuration, settingsv1.Configuration{}))
	text := keys.Restore(s.Annotations[settingsv1.TextAnnotation])

	written, faults := Parse([]byte(text))
	isReadable := faults == nil && s.Faults == nil && written.Kind == settingsv1.Kind
	written.Spec.Suspend = s.Spec.Suspend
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

// sameJSON compares two Specs as JSON, so that an empty list equals an absent one, as it does for the API server.
func sameJSON(a, b settingsv1.Spec) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return errors.Join(firstErr, secondErr) == nil && bytes.Equal(first, second)
}
