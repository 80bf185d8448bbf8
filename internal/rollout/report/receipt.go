package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// AssignmentVariable is the environment variable in which the installer hands an agent its Assignment, as JSON.
const AssignmentVariable = "NODE_AGENT"

// Assignment tells an agent which pod it is part of.
type Assignment struct {
	Node     string `json:"node"`
	Revision int32  `json:"revision"`
	Attempt  int    `json:"attempt"`
	// Manifest is the path of the pod's manifest.
	Manifest string `json:"manifest"`
	// Port and ReadyPath locate the scheduler's readiness endpoint.
	Port      int    `json:"port"`
	ReadyPath string `json:"readyPath"`
}

// ReceiptFile is the name of the Receipt's file in a revision's folder.
const ReceiptFile = "receipt.json"

// NudgeAnnotation is the one part of a manifest that changes after it is installed.
const NudgeAnnotation = "kubescheduler.operator.openshift.io/nudge"

var nudge = regexp.MustCompile(`"` + regexp.QuoteMeta(NudgeAnnotation) + `":"\d+"`)

// Receipt holds the digests of what an installer wrote. It stays on the node.
type Receipt struct {
	Manifest string `json:"manifest"`
	// Files maps each file's path in the revision's folder to its digest.
	Files map[string]string `json:"files"`
}

// NewReceipt returns the digests of a manifest and a revision's files.
func NewReceipt(manifest []byte, files map[string][]byte) Receipt {
	receipt := Receipt{Manifest: manifestDigest(manifest), Files: map[string]string{}}
	for name, content := range files {
		receipt.Files[name] = digest(content)
	}
	return receipt
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func manifestDigest(text []byte) string { return digest(nudge.ReplaceAll(text, nil)) }

// ChangedFiles lists the files that differ from the Receipt in a revision's folder. The manifest is skipped if its path
// is "". A file that cannot be read counts as changed, since the scheduler could not read it either.
func ChangedFiles(manifest, dir string) []string {
	var receipt Receipt
	text, err := os.ReadFile(filepath.Join(dir, ReceiptFile))
	if err != nil || json.Unmarshal(text, &receipt) != nil {
		return []string{ReceiptFile}
	}

	var changed []string
	text, err = os.ReadFile(manifest)
	if manifest != "" && (err != nil || manifestDigest(text) != receipt.Manifest) {
		changed = append(changed, manifest)
	}
	for name, installed := range receipt.Files {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil || digest(content) != installed {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}
