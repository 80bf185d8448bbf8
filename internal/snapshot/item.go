package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

// Item is one object of a file.
type Item struct {
	metav1.TypeMeta
	Name, Namespace string
	JSON            []byte
}

// Into decodes the item. It ignores unknown fields, which a newer cluster may have written.
func (i Item) Into(object Object) error {
	if err := utiljson.Unmarshal(i.JSON, object); err != nil {
		return fmt.Errorf("the %s %q cannot be read: %w", i.Kind, i.Name, err)
	}
	if i.Name == "" {
		return fmt.Errorf("a %s has no metadata.name", i.Kind)
	}
	// In a printed command, such a name would be a flag, or another path of the API.
	isArgument := i.Kind == "Node" || i.Kind == "Pod"
	isFlag := isArgument && strings.HasPrefix(i.Name, "-") || strings.HasPrefix(i.Namespace, "-")
	if isFlag || strings.Contains(i.Namespace+i.Name, "/") {
		return fmt.Errorf("the %s %q has a name or a namespace which no cluster allows; correct it",
			i.Kind, finding.Clip(KeyOf(i.Namespace, i.Name), 100))
	}
	return nil
}

// Object returns the item trimmed, or nil if it is not of the Kinds.
func (i Item) Object() (Object, error) {
	_, isKnown := findKind(i.GroupVersionKind())
	if !isKnown {
		return nil, i.checkSpelling()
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

// checkSpelling returns an error if the item's kind or apiVersion looks misspelt.
// It returns nil for a real kind that scheduling does not need.
func (i Item) checkSpelling() error {
	kind := i.GroupVersionKind()
	if scheme.Scheme.Recognizes(kind) {
		return nil
	}

	var names []string
	for _, known := range Kinds {
		names = append(names, known.Kind)
	}
	_, resemblesKnownKind := finding.Nearest(kind.Kind, names)
	// A custom resource's group always has a dot. A built-in group that has one may have gained kinds since this build.
	mustBeBuiltIn := !strings.Contains(kind.Group, ".")
	isNearMiss := resemblesKnownKind && scheme.Scheme.IsGroupRegistered(kind.Group)
	if !mustBeBuiltIn && !isNearMiss {
		return nil
	}
	object := "a document"
	if i.Name != "" {
		object = strconv.Quote(finding.Clip(i.Name, 100))
	}
	return fmt.Errorf("%s has the kind %q and the apiVersion %q, which do not exist together; correct them",
		object, finding.Clip(i.Kind, 100), finding.Clip(i.APIVersion, 100))
}

// EachItem visits the objects in JSON or YAML documents, and in the Lists among them.
func EachItem(r io.Reader, visit func(Item) error) error {
	return eachDocument(r, func(document []byte) error { return visitDocument(document, metav1.TypeMeta{}, visit) })
}

func visitDocument(document []byte, implied metav1.TypeMeta, visit func(Item) error) error {
	isEmpty := len(document) == 0 || string(document) == "null"
	if isEmpty {
		return nil
	}

	// Support bundles have bare arrays of objects.
	var items []json.RawMessage
	if document[0] == '[' && json.Unmarshal(document, &items) == nil {
		return visitAll(items, implied, visit)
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
	hasName := header.Metadata.Name != "" // A custom resource's kind can end in List too.
	if !isList || hasName && header.Items == nil {
		return visit(Item{header.TypeMeta, header.Metadata.Name, header.Metadata.Namespace, document})
	}
	if header.Items == nil && !hasItemsField(document) {
		return fmt.Errorf("a %s has no field named items; correct its spelling", finding.Clip(header.Kind, 100))
	}
	// The items of a NodeList or a PodList do not repeat their kind.
	return visitAll(header.Items, metav1.TypeMeta{APIVersion: header.APIVersion, Kind: itemKind}, visit)
}

func visitAll(items []json.RawMessage, implied metav1.TypeMeta, visit func(Item) error) error {
	for _, item := range items {
		if err := visitDocument(item, implied, visit); err != nil {
			return err
		}
	}
	return nil
}

// hasItemsField distinguishes `items: null`, which is an empty list, from a list without the field.
func hasItemsField(document []byte) bool {
	var fields map[string]json.RawMessage
	_ = utiljson.Unmarshal(document, &fields) // The caller has already parsed the document.
	return fields["items"] != nil
}

// SkippedKinds is the set of kinds that were skipped while reading a file.
type SkippedKinds map[string]struct{}

// Add notes an item's kind.
func (p SkippedKinds) Add(item Item) {
	p[finding.Clip(item.Kind+" ("+item.APIVersion+")", 80)] = struct{}{}
}

// Notes returns one sentence that lists the skipped kinds, or nil if there are none.
func (p SkippedKinds) Notes(file string) []string {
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
