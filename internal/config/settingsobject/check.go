package settingsobject

import (
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Check finds the faults that rendering does not look for.
// A command with one of them must not be run, even to ask for its version.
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

// What both Check and admission say of spec.command.
const (
	CommandNeedsImage = "needs spec.image beside it"
	CommandHoldsFlag  = "holds a flag; put flags under spec.arguments"
)
