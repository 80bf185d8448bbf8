// Package inlinekey handles credentials that are written inline in a configuration: a private key in keyData, and a
// password in an extender's URL. The checks refuse both, but users' files and the stored history can have them.
//
// A key's placeholder is derived from the key, so that a changed key shows in a diff.
package inlinekey

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// placeholders matches the text that replaces a hidden key. That text is valid base64, so the file can still be parsed.
var placeholders = regexp.MustCompile(`\bHIDDEN[0-9a-f]{10}\b`)

func placeholderOf(encoded string) string {
	return fmt.Sprintf("HIDDEN%.5x", sha256.Sum256([]byte(withoutSpace(encoded))))
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// IsPlaceholder reports whether the decoded value of keyData is a placeholder, and not a real key.
func IsPlaceholder(key []byte) bool {
	encoded := base64.StdEncoding.EncodeToString(key)
	return encoded != "" && placeholders.FindString(encoded) == encoded
}

// Hide returns a YAML or JSON document with a placeholder for each key and password, or "" if it cannot be parsed.
func Hide(text string) string {
	text = HidePasswords(text)
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		root, _ := yamldoc.SingleMapping([]byte(text)) // That also accepts JSON that is not valid YAML.
		if root == nil {
			return ""
		}
		document = *root
	}

	// Replacing in the text keeps its layout. If a key spans several lines, the document is encoded again instead.
	hidden := text
	isSpread := false
	for _, key := range valuesOf(&document, keyField) {
		placeholder := placeholderOf(key.Value)
		isSpread = isSpread || !strings.Contains(text, key.Value) || key.Value != withoutSpace(key.Value)
		hidden = strings.ReplaceAll(hidden, key.Value, placeholder)
		key.Value = placeholder
		key.Style = 0
		key.Tag = "!!str"
	}
	if isSpread {
		hidden = yamldoc.Write(&document)
	}
	return commentedOut.ReplaceAllString(hidden, "$1...")
}

// HasCredentials reports whether a document has anything to Hide.
func HasCredentials(text string) bool { return Hide(text) != text }

// commentedOut matches a keyData value inside a comment, unless it is short enough to be a placeholder.
var commentedOut = regexp.MustCompile(`(#.*keyData["']?:\s*["']?)[\w+/=]{17,}`)

const keyField = "keyData"

// valuesOf returns the value nodes of a field, at any depth. A node is listed once, however many aliases it has.
func valuesOf(document *yaml.Node, field string) (values []*yaml.Node) {
	for _, mapping := range mappingsWith(document, field) {
		if value := yamldoc.Child(mapping, field); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// mappingsWith returns the mappings, at any depth, in which a field has a non-empty scalar value.
func mappingsWith(node *yaml.Node, field string) (mappings []*yaml.Node) {
	if node.Kind == yaml.MappingNode && yamldoc.Scalar(node, field) != "" {
		mappings = append(mappings, node)
	}
	for _, child := range node.Content {
		mappings = append(mappings, mappingsWith(child, field)...)
	}
	return mappings
}

// Keys maps placeholders to their private keys, in base64. The stored text of the settings has only the placeholders.
type Keys map[string]string

// Add records the private keys of a configuration's extenders.
func (r Keys) Add(config settingsv1.Configuration) {
	for _, extender := range config.Extenders {
		if extender.TLSConfig != nil {
			encoded := base64.StdEncoding.EncodeToString(extender.TLSConfig.KeyData)
			r[placeholderOf(encoded)] = encoded
		}
	}
}

// Restore replaces each known placeholder in a text with its key.
func (r Keys) Restore(text string) string {
	return placeholders.ReplaceAllStringFunc(text, func(placeholder string) string {
		key, isKnown := r[placeholder]
		if !isKnown {
			return placeholder
		}
		return key
	})
}
