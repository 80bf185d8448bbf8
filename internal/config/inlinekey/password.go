package inlinekey

import (
	"regexp"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// URLWithCredentials matches a URL up to the end of its user and password, which are its first group.
var URLWithCredentials = regexp.MustCompile(`^[^/]*//([^/]*)@`)

// hiddenUser stays in a URL, so that the checks go on refusing it.
const hiddenUser = "HIDDEN"

// HidePasswords returns a YAML or JSON document without the users and passwords of its extenders' URLs.
func HidePasswords(text string) string {
	roots, _ := yamldoc.Documents([]byte(text)) // Hide drops what cannot be read.
	for _, root := range roots {
		isEscaped := false
		for _, url := range valuesOf(root, "urlPrefix") {
			if match := URLWithCredentials.FindStringSubmatch(url.Value); match != nil {
				credentials := match[1] + "@"
				isEscaped = isEscaped || !strings.Contains(text, credentials)
				text = strings.ReplaceAll(text, credentials, hiddenUser+"@")
				url.Value = strings.Replace(url.Value, credentials, hiddenUser+"@", 1)
			}
		}
		if isEscaped {
			text = yamldoc.Write(root)
		}
	}
	return text
}
