package inlinekey

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// The parts of a URL that can hold credentials, each as the first group of its expression.
var (
	// userInfo also matches a password that contains a slash, if what follows the colon is not a port number.
	userInfo = regexp.MustCompile(`^[^/]*//((?:[^/]*|[^/\[]*:[^/]*[^/0-9][^/]*/.*)@)`)
	// query matches any query. The scheduler appends a path to the URL, so a query can only be meant as a credential.
	query = regexp.MustCompile(`(\?.+)$`)
)

// URLWithCredentials matches a URL that has user info or a query.
var URLWithCredentials = regexp.MustCompile(userInfo.String() + "|" + query.String())

// HidePasswords returns a YAML or JSON document without the credentials in its extenders' URLs.
// The word HIDDEN replaces them, so that the checks still refuse the URL.
func HidePasswords(text string) string {
	roots, _ := yamldoc.Documents([]byte(text)) // Hide drops a text that cannot be parsed.
	isEscaped := false
	for _, root := range roots {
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
	}
	if !isEscaped {
		return text
	}

	var documents []string
	for _, root := range roots {
		documents = append(documents, yamldoc.Write(root))
	}
	return strings.Join(documents, "---\n")
}
