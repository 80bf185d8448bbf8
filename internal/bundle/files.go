package bundle

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// FilesKey is the key, in the pod's config map, for the name of the operator's copy of spec.filesSecret.
// A Bundle holds only that name, never the content.
const FilesKey = "files-secret"

// Files describes the Secret of spec.filesSecret, without its content. The zero value stands for no Secret.
type Files struct {
	// Copy names the immutable Secret in which the operator keeps this content, so that a rollback can bring it back.
	Copy string
	// Keys lists the Secret's keys. It is nil, although Copy is set, if the reader is not allowed to read the Secret.
	Keys []string
}

// areKnown reports whether the Secret's keys are known. f may be nil.
func (f *Files) areKnown() bool { return f != nil && (f.Copy == "" || f.Keys != nil) }

// FilesOf describes a Secret, which is nil if spec.filesSecret names none.
func FilesOf(secret *corev1.Secret) *Files {
	if secret == nil {
		return &Files{}
	}

	// The digest is stored in config maps. The UID salts it, so that their readers cannot test guessed passwords.
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q", secret.UID, secret.Data))
	// Keys must not be nil for an empty Secret, since that would mean that they are not known.
	keys := append([]string{}, slices.Sorted(maps.Keys(secret.Data))...)
	return &Files{Copy: fmt.Sprintf("scheduler-files-%.8x", digest), Keys: keys}
}

// FilesSecret is the name in spec.filesSecret, or "".
func (in Inputs) FilesSecret() string { return in.Spec().FilesSecret.Name }

// FilesCopy is Files.Copy, or "" if that is not known.
func (in Inputs) FilesCopy() string {
	if in.Files == nil {
		return ""
	}
	return in.Files.Copy
}

// FilesCopy names the Secret with the Bundle's files, or is "".
func (b Bundle) FilesCopy() string { return b[PodConfigMap][FilesKey] }
