package bundle

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// FilesKey in the pod's config map, names the Secret that holds the Bundle's files. The Bundle has no more of them.
const FilesKey = "files-secret"

// Files describes the Secret of spec.filesSecret, without its content. The zero value stands for no Secret.
type Files struct {
	// Copy names the immutable Secret in which the operator keeps this content, so that a rollback can bring it back.
	Copy string
	// Keys is nil beside a Copy for a reader who may not see the Secret.
	Keys []string
}

// areKnown takes nil.
func (f *Files) areKnown() bool { return f != nil && (f.Copy == "" || f.Keys != nil) }

// FilesOf takes nil for no Secret.
func FilesOf(secret *corev1.Secret) *Files {
	if secret == nil {
		return &Files{}
	}

	// The name reaches config maps. Without the UID, their readers could try passwords against it.
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %q", secret.UID, secret.Data))
	return &Files{Copy: fmt.Sprintf("scheduler-files-%.8x", digest), Keys: slices.Sorted(maps.Keys(secret.Data))}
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
