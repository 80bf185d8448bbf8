package installer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/report"
)

// keptRevisions is how many revisions' folders stay on a node.
// A failed kubeadm upgrade restores an earlier manifest, which needs the files of its own revision.
const keptRevisions = 5

// fetch returns the revision's Bundle and its files, keyed by their subfolder of the revision's folder.
func (o Overlay) fetch(ctx context.Context) (bundle.Bundle, map[string]map[string][]byte, error) {
	if o.Removes || o.Revision == rollout.NoSettingsRevision {
		return bundle.NoSettings(), nil, nil
	}

	core := o.Client.CoreV1()
	name := bundle.Revisioned(bundle.RevisionConfigMap, o.Revision)
	revision, err := get(ctx, core.ConfigMaps(o.Layout.Namespace).Get, name)
	if err != nil {
		return nil, nil, err
	}
	files := bundle.FromRevisionData(revision.Data)
	if files == nil {
		return nil, nil, fmt.Errorf("the config map %s is not a whole revision", name)
	}

	content := map[string]map[string][]byte{bundle.ConfigSubdir: {bundle.ConfigKey: []byte(files.ConfigText())}}
	if files.FilesCopy() != "" {
		secret, err := get(ctx, core.Secrets(o.Layout.Namespace).Get, files.FilesCopy())
		if err != nil {
			return nil, nil, err
		}
		content[check.FilesSubdir] = secret.Data
	}
	return files, content, nil
}

func (o Overlay) revisionDir(revision int32) string {
	return filepath.Join(o.Dir, bundle.Revisioned(bundle.RevisionConfigMap, revision))
}

// writeFiles writes the revision's files and receipt, and prunes old revisions.
// It keeps the revision of replaced, which is the marker of the overlay that is being replaced, or nil.
func (o Overlay) writeFiles(content map[string]map[string][]byte, replaced *overlay.Marker) error {
	dir := o.revisionDir(o.Revision)
	all := map[string][]byte{}
	keys, err := binderKeys(dir, content[bundle.ConfigSubdir])
	if err != nil {
		return err
	}
	if keys != nil {
		content[binderconfig.KeysSubdir] = keys
	}
	for subdir, files := range content {
		if err := replaceDir(filepath.Join(dir, subdir), files); err != nil {
			return err
		}
		for name, data := range files {
			all[filepath.Join(subdir, name)] = data
		}
	}

	receipt, err := json.Marshal(report.NewReceipt(nil, all))
	if err != nil {
		return err
	}
	isKept := func(revision int32) bool {
		return revision > o.Revision-keptRevisions || replaced != nil && revision == replaced.Revision
	}
	return errors.Join(replaceFile(filepath.Join(dir, report.ReceiptFile), receipt), o.prune(isKept))
}

func (o Overlay) prune(isKept func(revision int32) bool) error {
	entries, err := os.ReadDir(o.Dir)
	for _, entry := range entries {
		var revision int32
		_, notOurs := fmt.Sscanf(entry.Name(), bundle.RevisionConfigMap+"-%d", &revision)
		if notOurs == nil && !isKept(revision) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(o.Dir, entry.Name())))
		}
	}
	return err
}
