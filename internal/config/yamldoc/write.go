package yamldoc

import (
	"encoding/json"
	"fmt"
	"regexp"

	"sigs.k8s.io/yaml"
)

// rawInJSON matches what JSON writes unescaped but YAML rejects or folds.
var rawInJSON = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

// JSON writes a value with every control character escaped.
func JSON[T any](value T) ([]byte, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return rawInJSON.ReplaceAllFunc(append(text, '\n'), func(char []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, []rune(string(char))[0])
	}), err
}

// Marshal writes a value as YAML by its JSON tags, and keeps every character of its text.
func Marshal[T any](value T) ([]byte, error) {
	text, err := JSON(value)
	if err != nil {
		return nil, err
	}
	return yaml.JSONToYAML(text)
}
