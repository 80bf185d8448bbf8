package inlinekey

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// The parts of a URL that can hold credentials, each as the first group of its expression.
var (
	// userInfo also takes a password with a slash in it, which leaves something other than a port after the colon.
	userInfo = regexp.MustCompile(`^[^/]*//((?:[^/]*|[^/\[]*:[^/]*[^/0-9][^/]*/.*)@)`)
	// query is of no other use, since the scheduler appends a path to it.
	query = regexp.MustCompile(`(\?.+)$`)
)

// URLWithCredentials matches a URL with either.
var URLWithCredentials = regexp.MustCompile(userInfo.String() + "|" + query.String())

// HidePasswords returns a YAML or JSON document without the credentials in its extenders' URLs.
// A word stays in their place, so that the checks go on refusing the URL.
func HidePasswords(text string) string {
	roots, _ := yamldoc.Documents([]byte(text)) // Hide drops what cannot be read.
	for _, root := range roots {
		isEscaped := false
		hide := func(url *yaml.Node, part *regexp.Regexp, placeholder string) {
			if match := part.FindStringSubmatch(url.Value); match != nil {
				isEscaped = isEscaped || !strings.Contains(text, match[1])
				text = strings.ReplaceAll(text, match[1], placeholder)
				url.Value = strings.Replace(url.Value, match[1], placeholder, 1)
			}
		}
		for _, url := range valuesOf(root, "urlPrefix") {
			hide(url, userInfo, "HIDDEN@")
			hide(url, query, "?HIDDEN")
		}
		if isEscaped {
			text = yamldoc.Write(root)
		}
	}
	return text
}
