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
)

// Stored is the object as a cluster has it.
type Stored struct {
	metav1.ObjectMeta
	// Spec is empty if there are Faults, which an object that went around admission can have.
	Spec   Spec
	Faults finding.List
	Status Status
	// RawSpec is JSON with sorted keys.
	RawSpec json.RawMessage
}

// document is the object with a spec that is yet to be judged.
type document struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            json.RawMessage   `json:"spec"`
	Status          Status            `json:"status,omitzero"`
}

// Read returns nil for nil. The error is for an object that no API server would have stored.
func Read(object *unstructured.Unstructured) (*Stored, error) {
	if object == nil {
		return nil, nil
	}

	var read document
	text, err := object.MarshalJSON()
	if err := errors.Join(err, json.Unmarshal(text, &read)); err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", Source, err)
	}

	stored := &Stored{ObjectMeta: read.Metadata, Status: read.Status, RawSpec: read.Spec}
	if stored.RawSpec == nil {
		stored.RawSpec = json.RawMessage("{}")
	}
	stored.Spec, stored.Faults = parseSpec(stored.RawSpec)
	return stored, nil
}

// Parse reads one object strictly.
func Parse(text []byte) (object SchedulerSettings, _ finding.List) {
	root, findings := yamldoc.One(text)
	if findings == nil {
		_, findings = yamldoc.Decode(root, &object, schedconfig.Strictly)
	}
	if findings == nil {
		findings = Check(&object.Spec)
	}
	return object, findings
}

func parseSpec(raw json.RawMessage) (Spec, finding.List) {
	text, _ := yamldoc.JSON(document{Spec: raw}) // It has just been read from JSON.
	object, findings := Parse(compact(text))
	if findings == nil {
		return object.Spec, nil
	}

	for i := range findings {
		findings[i].Line = 0 // The lines are not those of anyone's file.
	}
	return Spec{}, findings.From(Source)
}

func compact(text []byte) []byte {
	var compacted bytes.Buffer
	_ = json.Compact(&compacted, text) // It is valid.
	return compacted.Bytes()
}

// Text returns the object as YAML, with nothing but its settings.
// That is the file in TextAnnotation, comments and all, for as long as the spec is the one in that file.
func (s *Stored) Text() string {
	keys := inlinekey.Ring{}
	keys.Add(ptr.Deref(s.Spec.Configuration, schedconfig.Config{}))
	text := keys.Restore(s.Annotations[TextAnnotation])

	written, faults := Parse([]byte(text))
	isReadable := faults == nil && s.Faults == nil && written.Kind == Kind
	if isReadable && sameJSON(written.Spec, s.Spec) {
		return text
	}

	plain, _ := yamldoc.Marshal(document{ // It has just been read from JSON.
		TypeMeta: metav1.TypeMeta{APIVersion: APIVersion, Kind: Kind},
		Metadata: metav1.ObjectMeta{Name: Name},
		Spec:     s.RawSpec,
	})
	return string(plain)
}

// sameJSON takes an empty list for none, as the API server does.
func sameJSON(a, b Spec) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return errors.Join(firstErr, secondErr) == nil && bytes.Equal(first, second)
}
