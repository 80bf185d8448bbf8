package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// eachDocument visits the documents of a file, each as JSON. JSON objects are read one at a time, since the file can be
// large. From the first document that is not a JSON object, the rest of the file is read as YAML.
func eachDocument(r io.Reader, visit func(document []byte) error) error {
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	objects := json.NewDecoder(text)
	for {
		var document json.RawMessage
		err := objects.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return unreadable(err)
		case !yaml.IsJSONBuffer(document) && !bytes.HasPrefix(document, []byte("[")):
			return eachYAMLDocument(io.MultiReader(bytes.NewReader(document), objects.Buffered(), text), visit)
		}
		if err := visit(document); err != nil {
			return err
		}
	}
}

func eachYAMLDocument(r io.Reader, visit func(document []byte) error) error {
	text, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	if err := checkYAML(text); err != nil {
		return err
	}

	documents := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		var document json.RawMessage
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return unreadable(err)
		}
		if err := visit(document); err != nil {
			return err
		}
	}
}

// checkYAML refuses two things that Kubernetes' decoder accepts: aliases that expand too far, and duplicate keys.
func checkYAML(text []byte) error {
	roots, faults := yamldoc.Documents(text)
	if faults != nil {
		return errors.New(faults[0].String())
	}
	for _, root := range roots {
		if key, isRepeated := yamldoc.RepeatedKey(root); isRepeated {
			return fmt.Errorf("line %d: the key %q is set a second time; "+
				"if two files were joined, put a line with --- between them", key.Line, finding.Clip(key.Value, 60))
		}
	}
	return nil
}

func unreadable(cause error) error {
	return fmt.Errorf("it is neither JSON nor YAML, or is cut short: %w", cause)
}
