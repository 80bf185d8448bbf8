package inlinekey

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"path"

	"go.yaml.in/yaml/v3"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
)

// MoveToFiles replaces each keyData of a document with a keyFile in a folder, and returns those files.
// File names are derived from the content, so that adding them to an existing Secret overwrites no other key.
func MoveToFiles(document *yaml.Node, dir string) map[string][]byte {
	files := map[string][]byte{}
	for _, tls := range mappingsWith(document, keyField) {
		key, err := base64.StdEncoding.DecodeString(withoutSpace(yamldoc.Scalar(tls, keyField)))
		if err != nil || IsPlaceholder(key) {
			continue // The checks report this keyData.
		}

		name := fmt.Sprintf("extender-%.4x.key", sha256.Sum256(key))
		files[name] = key
		file := &yaml.Node{Kind: yaml.ScalarNode, Value: path.Join(dir, name)}
		tls.Content = yamldoc.With(yamldoc.With(tls, keyField, nil), "keyFile", file).Content
	}
	return files
}
