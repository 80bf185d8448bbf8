package migrate

import (
	"strings"
	"time"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// legacyExtender is that of a Policy and of v1alpha2.
type legacyExtender struct {
	settingsv1.Extender
	HTTPTimeout time.Duration `json:"httpTimeout"`
}

// inExtender says where schedulers took names in any letter case, and ignored those that they did not know.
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
