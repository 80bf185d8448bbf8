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

// Written is the settings in the places where they were made, and in their authors' words.
type Written struct {
	// Object is the SchedulerSettings object in YAML, and Config the config map's file. Either is "" if there is none.
	Object string `json:"object,omitempty"`
	Config string `json:"config,omitempty"`

	// These are in the platform's own objects.
	Preset    settingsv1.PresetName `json:"preset,omitempty"`
	LogLevel  string                `json:"logLevel,omitempty"`
	Overrides json.RawMessage       `json:"overrides,omitempty"`
}

// WrittenIn takes nil for no object.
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
			// These were read from JSON.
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

// Since names the fields that differ from an earlier Record.
func (r Record) Since(earlier Record) change.List {
	before := earlier.Settings
	if before.FilesSecret != r.Settings.FilesSecret {
		before.Files = r.Settings.Files // Another Secret has other content, which goes without saying.
	}
	return change.Between(before, r.Settings)
}

// Name is that of the Secret that holds the Record. It is a Secret because a configuration can hold a key.
func (r Record) Name() string {
	text, _ := json.Marshal(r) // It holds nothing that JSON cannot.
	return fmt.Sprintf("scheduler-history-%.8x", sha256.Sum256(text))
}

// Encode returns that Secret's data. Compression keeps three forms of the largest configuration within its limit.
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
