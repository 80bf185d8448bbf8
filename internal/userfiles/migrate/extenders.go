package migrate

import (
	"strings"
	"time"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// legacyExtender is an extender in a Policy or in v1alpha2, where httpTimeout is a number of nanoseconds.
type legacyExtender struct {
	settingsv1.Extender
	HTTPTimeout time.Duration `json:"httpTimeout"`
}

// inExtender reports whether a path is inside an extender.
// There, old schedulers accepted field names in any letter case, and ignored unknown fields.
func inExtender(path string) bool { return strings.HasPrefix(path, "extenders[") }

func (m *migration) extenders(old []legacyExtender) (converted []settingsv1.Extender) {
	for i, e := range old {
		if e.HTTPTimeout != 0 && e.HTTPTimeout < time.Millisecond {
			m.note(entry("extenders", i)+".httpTimeout", "is in nanoseconds, and %s is too short for any call; "+
				"it is left out, so the default of 5s applies", e.HTTPTimeout)
		} else {
			e.Extender.HTTPTimeout.Duration = e.HTTPTimeout
		}
		converted = append(converted, e.Extender)
	}
	return converted
}
