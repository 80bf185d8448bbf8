// Package history describes the settings behind each revision, and who wrote them. It does no I/O.
package history

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Written holds the settings as their authors wrote them, by the object that they were written in.
type Written struct {
	// Object is the SchedulerSettings object in YAML, and Config the config map's file. Either is "" if there is none.
	Object string `json:"object,omitempty"`
	Config string `json:"config,omitempty"`

	// The remaining fields come from the platform's own objects.
	Preset    settingsv1.PresetName `json:"preset,omitempty"`
	LogLevel  string                `json:"logLevel,omitempty"`
	Overrides json.RawMessage       `json:"overrides,omitempty"`
}

// WrittenIn returns the inputs' settings as they were written. object is nil if there is no SchedulerSettings object.
func WrittenIn(in bundle.Inputs, object *settingsobject.Stored) Written {
	var written Written
	if object != nil {
		written.Object = object.Text()
	}
	for _, part := range in.Without(settingsv1.Source).Parts {
		written.Config += part.Text
		written.Preset += part.Spec.Preset
		written.LogLevel += part.Spec.LogLevel
		if part.Sets(bundle.ArgumentsSetting) {
			// The arguments were decoded from JSON, so they always marshal.
			written.Overrides, _ = json.Marshal(map[string]map[string]apiextensionsv1.JSON{
				"arguments": part.Spec.Arguments,
			})
		}
	}
	return written
}

// Record is what the history keeps for one revision. It outlives the revision's own config maps.
type Record struct {
	FormatVersion int              `json:"formatVersion"`
	Written       Written          `json:"written"`
	Settings      ComparedSettings `json:"facts"`

	// Config and Pod are what was rendered.
	Config string `json:"renderedConfig"`
	Pod    string `json:"renderedPod"`
}

const (
	formatVersion = 1
	recordKey     = "record.json.gz"
)

// NewRecord describes inputs that have been rendered.
func NewRecord(in bundle.Inputs, object *settingsobject.Stored, rendered bundle.Bundle) Record {
	settings := SettingsOf(in)
	settings.Files = rendered.FilesCopy()
	settings.Release = rendered.Release()
	return Record{
		FormatVersion: formatVersion,
		Written:       WrittenIn(in, object),
		Settings:      settings,
		Config:        rendered.ConfigText(),
		Pod:           rendered.PodText(),
	}
}

// HasNoSettings reports whether the revision left the nodes' own schedulers as they were.
func (r Record) HasNoSettings() bool { return r.Config == "" }

// ChangesSince names the fields that differ from an earlier Record.
func (r Record) ChangesSince(earlier Record) change.List {
	before := earlier.Settings
	if before.FilesSecret != r.Settings.FilesSecret {
		before.Files = r.Settings.Files // The changed name already implies changed content.
	}
	return change.Between(before, r.Settings)
}

// Name returns the name of the Secret that holds the Record. It is a Secret because a configuration can hold a key.
func (r Record) Name() string {
	text, _ := json.Marshal(r) // A Record always marshals.
	return fmt.Sprintf("scheduler-history-%.8x", sha256.Sum256(text))
}

// Encode returns the data of the Record's Secret.
// It is compressed, so that the Record's three copies of the largest configuration stay within a Secret's size limit.
func (r Record) Encode() (map[string][]byte, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(packer).Encode(r), packer.Close())
	return map[string][]byte{recordKey: packed.Bytes()}, err
}

// Decode reads what Encode wrote.
func Decode(data map[string][]byte) (Record, error) {
	var record Record
	unpacker, err := gzip.NewReader(bytes.NewReader(data[recordKey]))
	if err == nil {
		err = json.NewDecoder(unpacker).Decode(&record)
	}

	switch {
	case record.FormatVersion > formatVersion:
		return Record{}, errors.New("a newer operator wrote it; use the plugin that came with the operator")
	case err != nil:
		return Record{}, fmt.Errorf("it is damaged: %w", err)
	}
	return record, nil
}
