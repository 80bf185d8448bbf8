// Package yamldoc decodes YAML and JSON strictly, and records each field's line.
// It accepts UTF-16, byte-order marks and Windows line ends.
package yamldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// MaxSize bounds a configuration, so that three of them fit in one config map.
const MaxSize = 256 << 10

// Text returns the input as UTF-8 with Unix line ends and no byte-order mark.
func Text(raw []byte) ([]byte, finding.List) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	isText := utf8.Valid(text) && bytes.IndexByte(text, 0) < 0
	if err != nil || !isText {
		return nil, finding.List{finding.Errorf("",
			"this is not UTF-8 text, nor UTF-16 with a byte-order mark; save it as UTF-8")}
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), nil
}

// Documents parses a YAML stream or JSON, and returns the root of every document that is not empty.
func Documents(raw []byte) ([]*yaml.Node, finding.List) {
	text, findings := Text(raw)
	if findings != nil {
		return nil, findings
	}
	if json.Valid(text) {
		text = jsonOnly.ReplaceAllFunc(text, asYAML)
	}

	var roots []*yaml.Node
	aliases := aliasCount{anchored: map[*yaml.Node]int{}}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return roots, nil
		}
		if err != nil {
			return nil, finding.List{syntaxError(text, err)}
		}
		if aliases.size(&document); aliases.total > maxAliased {
			return nil, finding.List{finding.Errorf("", tooManyAliases).At(document.Line)}
		}
		if len(document.Content) > 0 && !isNull(document.Content[0]) {
			root := document.Content[0]
			root.HeadComment = strings.TrimSpace(document.HeadComment + "\n" + root.HeadComment)
			root.FootComment = strings.TrimSpace(root.FootComment + "\n" + document.FootComment)
			roots = append(roots, root)
		}
	}
}

// asYAML rewrites what JSON allows and YAML does not: a tab, \/, and an escaped UTF-16 surrogate pair.
func asYAML(match []byte) []byte {
	var character string
	switch {
	case string(match) == "\t":
		return []byte(" ")
	case string(match) == `\/` || len(match) > 2:
		_ = json.Unmarshal(fmt.Appendf(nil, `"%s"`, match), &character) // The match comes from valid JSON.
		return []byte(character)
	}
	return match
}

// Objects replaces each List among the roots with its items.
func Objects(roots []*yaml.Node) []*yaml.Node {
	var objects []*yaml.Node
	for _, root := range roots {
		items := Child(root, "items")
		if items != nil && strings.HasSuffix(Scalar(root, "kind"), "List") {
			objects = append(objects, items.Content...)
		} else {
			objects = append(objects, root)
		}
	}
	return objects
}

// SingleMapping returns the root of an input that must hold exactly one mapping.
func SingleMapping(raw []byte) (*yaml.Node, finding.List) {
	if len(raw) > MaxSize {
		return nil, finding.List{finding.Errorf("",
			"the file has %d bytes and the limit is 256 KiB; shorten it", len(raw))}
	}

	roots, findings := Documents(raw)
	switch {
	case findings != nil:
		return nil, findings
	case len(roots) == 0:
		return nil, finding.List{finding.Errorf("",
			"the file is empty, or holds only comments; put a configuration in it, or remove it")}
	case len(roots) > 1:
		return nil, finding.List{finding.Errorf("",
			"a second document starts here, and only one is read; merge the two or remove one").At(roots[1].Line)}
	case roots[0].Kind != yaml.MappingNode:
		return nil, finding.List{finding.Errorf("",
			"the file holds %s, not fields such as apiVersion and kind", describe(roots[0])).At(roots[0].Line)}
	}
	return roots[0], nil
}

// Child returns the node at a path of keys, or nil.
func Child(node *yaml.Node, keys ...string) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node == nil || len(keys) == 0 {
		return node
	}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == keys[0] {
			return Child(node.Content[i+1], keys[1:]...)
		}
	}
	return nil
}

// Scalar returns the text at a path of keys, or "".
func Scalar(node *yaml.Node, keys ...string) string {
	child := Child(node, keys...)
	isScalar := child != nil && child.Kind == yaml.ScalarNode
	if isScalar && !isNull(child) {
		return child.Value
	}
	return ""
}

var (
	jsonOnly  = regexp.MustCompile(`\t|\\u[dD][89abAB]..\\u....|\\.`)
	errorLine = regexp.MustCompile(`^line (\d+): `)
	pastedIn  = regexp.MustCompile("(?m)^```|^[ \t]*//|\u00a0")
	tabIndent = regexp.MustCompile(`(?m)^ *\t`)
)

func syntaxError(text []byte, err error) finding.Finding {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	line := 0
	match := errorLine.FindStringSubmatch(message)
	if match != nil {
		line, _ = strconv.Atoi(match[1])
		message = strings.TrimPrefix(message, match[0])
	}
	if strings.Contains(message, "exceeded max depth") {
		return finding.Errorf("", "the nesting is too deep to be a configuration").At(line)
	}

	isJSON := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
	tab := tabIndent.FindIndex(text)
	if tab != nil && !isJSON {
		line = lineAt(text, tab[0])
		return finding.Errorf("", "not valid YAML: this line is indented with a tab; use spaces (%s)", message).At(line)
	}

	pasted := pastedIn.FindIndex(text)
	if pasted != nil {
		line = lineAt(text, pasted[0])
		return finding.Errorf("", "not valid YAML or JSON: "+
			"this line has a Markdown fence, a // comment or a no-break space; remove it (%s)", message).At(line)
	}
	if isJSON && bytes.Contains(text, []byte(`":`)) {
		jsonErr := json.Unmarshal(text, new(json.RawMessage))
		var broken *json.SyntaxError
		if errors.As(jsonErr, &broken) {
			return finding.Errorf("", "not valid JSON: %v", broken).At(lineAt(text, int(broken.Offset)))
		}
	}
	return finding.Errorf("", "not valid YAML or JSON: %s", message).At(line)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:offset], []byte("\n"))
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "a mapping"
	case yaml.SequenceNode:
		return "a list"
	default:
		return strconv.Quote(finding.Clip(node.Value, 60))
	}
}
