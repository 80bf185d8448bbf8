package settingsobject

import (
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Check validates the Spec's fields that rendering does not check: command, image, filesSecret and logLevel.
// If it finds a fault, the Spec's command must not be run, not even to ask for its version.
func Check(s *settingsv1.Spec) finding.List {
	var findings finding.List
	refuseIf := func(isFault bool, field, message string) {
		if isFault {
			findings = append(findings, finding.Errorf("spec."+field, "%s", message))
		}
	}
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
	secret := s.FilesSecret.Name

	refuseIf(len(s.Command) > 0 && s.Image == "", "command", CommandNeedsImage)
	refuseIf(slices.ContainsFunc(s.Command, isFlag), "command", CommandHoldsFlag)
	refuseIf(slices.Contains(s.Command, ""), "command", "has an empty entry; remove it")
	refuseIf(strings.ContainsFunc(s.Image, unicode.IsSpace), "image", "holds a space; give only the image's name")
	refuseIf(secret != "" && len(validation.IsDNS1123Subdomain(secret)) > 0, "filesSecret.name",
		"is not a Secret's name; give the name alone, without a namespace")
	refuseIf(!slices.Contains([]string{"", "Normal", "Debug", "Trace", "TraceAll"}, s.LogLevel), "logLevel",
		"must be Normal, Debug, Trace or TraceAll")
	return findings
}

// These messages about spec.command are shared by Check and the admission policy.
const (
	CommandNeedsImage = "needs spec.image beside it"
	CommandHoldsFlag  = "holds a flag; put flags under spec.arguments"
)
