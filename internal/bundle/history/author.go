package history

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// SettingsObject is an object that holds settings.
type SettingsObject struct {
	// Source names it in messages.
	Source string
	metav1.Object
	// Fields names the object's fields that hold settings.
	Fields []string
}

// VersionOf returns a string that changes with an object's settings, and not with its status.
func VersionOf(object metav1.Object) string {
	if object.GetGeneration() == 0 {
		return object.GetResourceVersion()
	}
	return fmt.Sprint(object.GetUID(), "/", object.GetGeneration())
}

// AppliedAnnotation holds the time of the last `apply`.
// managedFields does not record a manager that only removes a field, so each `apply` also changes this annotation.
const AppliedAnnotation = settingsv1.Group + "/applied-at"

const managerPrefix = "kubectl-scheduler:"

// ManagerFor is the field manager under which `apply` writes for a user.
func ManagerFor(user string) string {
	const room = 100 // The API server allows 128 bytes in all.
	return managerPrefix + finding.Clip(user, room)
}

// Write is one field manager's last write to the settings in one object.
type Write struct {
	Source, Manager string
	Time            time.Time
}

// ID returns a short digest that identifies the Write.
func (w Write) ID() string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q %q %d", w.Source, w.Manager, w.Time.Unix())))
}

// Writes returns the writes to the settings that the objects' managedFields record.
func Writes(objects []SettingsObject) []Write {
	var writes []Write
	for _, object := range objects {
		for _, entry := range object.GetManagedFields() {
			if entry.Time != nil && touches(entry, object.Fields) {
				writes = append(writes, Write{object.Source, entry.Manager, entry.Time.Time})
			}
		}
	}
	return writes
}

func touches(entry metav1.ManagedFieldsEntry, fields []string) bool {
	if entry.Subresource != "" || entry.FieldsV1 == nil {
		return false
	}

	owns := func(field string) bool { return bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+field+`"`)) }
	return owns(AppliedAnnotation) || slices.ContainsFunc(fields, owns)
}

// Author returns the user or field manager of the newest Write whose ID is not in seen.
// It returns "" if there is none, as after a deletion.
func Author(writes []Write, seen []string) string {
	fresh := slices.DeleteFunc(slices.Clone(writes), func(w Write) bool { return slices.Contains(seen, w.ID()) })
	if len(fresh) == 0 {
		return ""
	}

	newest := slices.MaxFunc(fresh, func(a, b Write) int { return a.Time.Compare(b.Time) })
	return strings.TrimPrefix(newest.Manager, managerPrefix)
}
