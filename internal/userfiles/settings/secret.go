package settings

import (
	"cmp"
	"maps"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/inlinekey"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// filesLabel marks a Secret in a file as the one for spec.filesSecret. A Secret without it is never stored.
const filesLabel = settingsv1.Group + "/files"

// secretSource is the Source of that Secret's Item, since the Secret's final name is not known when the file is read.
const secretSource = "Secret of spec.filesSecret"

// WithSecret is a configuration or a SchedulerSettings object, and the Secret that its private keys have moved to.
type WithSecret struct {
	Settings string
	// Secret is nil if there were no keys.
	Secret *corev1.Secret
}

// MoveCredentials moves a document's private keys to a Secret. Passwords in URLs cannot be moved, so it hides them.
func MoveCredentials(text string, layout *distribution.Layout) WithSecret {
	text = inlinekey.HidePasswords(text)
	root, faults := yamldoc.SingleMapping([]byte(text))
	if faults != nil {
		return WithSecret{Settings: text}
	}
	files := inlinekey.MoveToFiles(root, check.FilesDir)
	if len(files) == 0 {
		return WithSecret{Settings: text}
	}

	name := cmp.Or(yamldoc.Scalar(root, "spec", "filesSecret", "name"), check.FilesSecretName)
	if yamldoc.Scalar(root, "kind") == settingsv1.Kind {
		root = withFilesSecret(root, name)
	}
	marked := map[string]string{filesLabel: "true"}
	return WithSecret{Settings: inlinekey.Hide(yamldoc.Write(root)), Secret: &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: layout.Namespace, Labels: marked},
		Data:       files,
	}}
}

// Text returns the settings and the Secret as one file for `apply`.
func (w WithSecret) Text() string {
	if w.Secret == nil {
		return w.Settings
	}
	secret, _ := yamldoc.Marshal(w.Secret) // A Secret always marshals.
	return w.Settings + "---\n# This holds a private key. Keep it out of version control.\n" + string(secret)
}

// ObjectIn returns the text of a file that is one SchedulerSettings object, without what an API server has added.
func ObjectIn(file File) (_ string, isObject bool) {
	root, faults := yamldoc.SingleMapping(file.Content)
	if faults != nil || yamldoc.Scalar(root, "kind") != settingsv1.Kind {
		return "", false
	}
	// kubectl's last-applied annotation repeats any credentials in the spec.
	if annotations := yamldoc.Child(root, "metadata", "annotations"); annotations != nil {
		*annotations = *yamldoc.With(annotations, corev1.LastAppliedConfigAnnotation, nil)
	}
	return Item{node: root}.asWritten(), true
}

func withFilesSecret(object *yaml.Node, name string) *yaml.Node {
	reference := yamldoc.With(nil, "name", &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name})
	return yamldoc.With(object, "spec", yamldoc.With(yamldoc.Child(object, "spec"), "filesSecret", reference))
}

func isFilesSecret(object *yaml.Node) bool {
	return yamldoc.Scalar(object, "kind") == "Secret" && yamldoc.Scalar(object, "metadata", "labels", filesLabel) != ""
}

func readSecret(node *yaml.Node) (Item, finding.List) {
	item := Item{Secret: &corev1.Secret{}, Source: secretSource}
	_, faults := yamldoc.Decode(node, item.Secret, yamldoc.Options{})
	if faults.Refuses() || item.Secret.StringData != nil {
		// Decode's own findings could quote a private key.
		return item, finding.List{finding.Errorf("", "this Secret cannot be read; "+
			"give its files under data, in base64").At(node.Line)}
	}
	return item, nil
}

// SecretOver returns the Secret of spec.filesSecret as it will be once the set's files are added. existing may be nil.
// If the set has no Secret or name is "", it returns existing and false.
func (s Set) SecretOver(existing *corev1.Secret, name string) (_ *corev1.Secret, hasFiles bool) {
	added := s.secret()
	if added == nil || name == "" {
		return existing, false
	}
	merged := cmp.Or(existing, &corev1.Secret{}).DeepCopy()
	merged.Name = name
	merged.Data = map[string][]byte{}
	if existing != nil {
		maps.Copy(merged.Data, existing.Data)
	}
	maps.Copy(merged.Data, added.Data)
	return merged, true
}

// secret returns the set's Secret, or nil.
func (s Set) secret() *corev1.Secret {
	for _, item := range s {
		if item.Secret != nil {
			return item.Secret
		}
	}
	return nil
}

func secretEdit(secret *corev1.Secret, name string, layout *distribution.Layout) (Edit, error) {
	wanted, err := unstructuredOf(&corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: layout.Namespace},
		Data:       secret.Data,
	})
	return Edit{
		Source:   "secret " + layout.Namespace + "/" + name,
		Resource: corev1.SchemeGroupVersion.WithResource("secrets"),
		Wanted:   wanted,
		AddsData: true,
	}, err
}
