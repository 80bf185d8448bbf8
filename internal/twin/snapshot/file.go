package snapshot

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// Item is one object of a file.
type Item struct {
	metav1.TypeMeta
	Name, Namespace string
	JSON            []byte
}

// Into decodes the item. It passes over unknown fields, which a newer cluster may have written.
func (i Item) Into(object Object) error {
	if err := utiljson.Unmarshal(i.JSON, object); err != nil {
		return fmt.Errorf("the %s %q cannot be read: %w", i.Kind, i.Name, err)
	}
	if i.Name == "" {
		return fmt.Errorf("a %s has no metadata.name", i.Kind)
	}
	return nil
}

// Object returns the item trimmed, or nil if it is not of the Kinds.
func (i Item) Object() (Object, error) {
	_, isKnown := findKind(i.GroupVersionKind())
	if !isKnown {
		return nil, nil
	}
	empty, err := scheme.Scheme.New(i.GroupVersionKind())
	if err != nil {
		return nil, err
	}
	object := empty.(Object)
	if err := i.Into(object); err != nil {
		return nil, err
	}
	return Trim(object), nil
}

// EachItem visits the objects in JSON or YAML documents, and in the Lists among them.
func EachItem(r io.Reader, visit func(Item) error) error {
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	documents := yaml.NewYAMLOrJSONDecoder(text, 4096)
	for {
		var document json.RawMessage
		err := documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("it is neither JSON nor YAML, or is cut short: %w", err)
		}
		if err := visitDocument(document, metav1.TypeMeta{}, visit); err != nil {
			return err
		}
	}
}

func visitDocument(document []byte, implied metav1.TypeMeta, visit func(Item) error) error {
	isEmpty := len(document) == 0 || string(document) == "null"
	if isEmpty {
		return nil
	}

	header := struct {
		metav1.TypeMeta
		Metadata struct {
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"metadata"`
		Items []json.RawMessage `json:"items"`
	}{TypeMeta: implied}
	err := utiljson.Unmarshal(document, &header)
	if err != nil || header.Kind == "" || header.APIVersion == "" {
		return errors.New("it holds something that is not a Kubernetes object with an apiVersion, a kind and a name")
	}

	itemKind, isList := strings.CutSuffix(header.Kind, "List")
	if !isList {
		return visit(Item{header.TypeMeta, header.Metadata.Name, header.Metadata.Namespace, document})
	}
	// The items of a NodeList or a PodList do not repeat their kind.
	implied = metav1.TypeMeta{APIVersion: header.APIVersion, Kind: itemKind}
	for _, item := range header.Items {
		if err := visitDocument(item, implied, visit); err != nil {
			return err
		}
	}
	return nil
}

// Read takes what Write, WriteStream or `kubectl get` wrote, and passes over the kinds that scheduling does not need.
func Read(r io.Reader) (*Snapshot, error) {
	collected, seen, unknown := newWhole(), sets.New[string](), PassedOver{}
	err := EachItem(r, func(item Item) error {
		if item.Kind == "ConfigMap" && item.Name == SettingsName {
			collected.snapshot.Settings = &corev1.ConfigMap{}
			return item.Into(collected.snapshot.Settings)
		}
		object, err := item.Object()
		if object == nil {
			unknown.Add(item)
			return err
		}

		name := item.Kind + " " + Key(object)
		if seen.Has(name) {
			return fmt.Errorf("it holds the %s twice", name)
		}
		seen.Insert(name)
		collected.add(object)
		return nil
	})
	collected.snapshot.Notes = unknown.Notes("the snapshot")
	return collected.result(), err
}

// PassedOver has the kinds of a file that were not read. Naming them shows a misspelt one.
type PassedOver map[string]struct{}

// Add notes an item's kind.
func (p PassedOver) Add(item Item) {
	p[finding.Clip(item.Kind+" ("+item.APIVersion+")", 80)] = struct{}{}
}

// Notes is one sentence, or none.
func (p PassedOver) Notes(file string) []string {
	const most = 8
	kinds := slices.Sorted(maps.Keys(p))
	if len(kinds) == 0 {
		return nil
	}
	if len(kinds) > most {
		kinds = append(kinds[:most], "and more")
	}
	return []string{"These kinds in " + file + " are passed over: " + strings.Join(kinds, ", ") + "."}
}

// Write writes a List in JSON, with one item on each line.
func (s *Snapshot) Write(w io.Writer) error {
	objects := s.Objects()
	if s.Settings != nil {
		objects = append(objects, s.Settings)
	}

	out := bufio.NewWriter(w) // It keeps its first error for Flush.
	fmt.Fprint(out, `{"apiVersion":"v1","kind":"List","items":[`)
	separator := ""
	for _, object := range objects {
		encoded, err := json.Marshal(object)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n%s", separator, encoded)
		separator = ","
	}
	fmt.Fprint(out, "\n]}\n")
	return out.Flush()
}

// WriteStream writes one document for each object, so that Read never holds more than one.
func (s *Snapshot) WriteStream(w io.Writer) error {
	encoder := json.NewEncoder(w)
	for _, object := range s.Objects() {
		if err := encoder.Encode(object); err != nil {
			return err
		}
	}
	return nil
}
