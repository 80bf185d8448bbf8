package installer

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// stagingPath returns the temporary path at which a replacement is written. The kubelet ignores names that start with a
// dot. The name is fixed, so that a file left by a crashed installer is reused.
func stagingPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".new")
}

// replaceFile replaces a file atomically. Even after a power failure, the file has either its old or its new content.
func replaceFile(path string, content []byte) error {
	temporary := stagingPath(path)
	if err := writeSynced(temporary, content); err != nil {
		_ = os.Remove(temporary)
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// swapFile is replaceFile for a file that another program may replace or move away at any moment, with no lock.
// It changes nothing unless the file still has the content that was read.
func swapFile(path string, read, content []byte) error {
	temporary := stagingPath(path)
	defer os.Remove(temporary)
	if err := writeSynced(temporary, content); err != nil {
		return err
	}
	if err := copyOwnership(path, temporary); err != nil {
		return err
	}

	isAsRead := func(name string) bool {
		found, err := os.ReadFile(name)
		return err == nil && bytes.Equal(found, read)
	}
	changed := errors.New("another program has just replaced " + path)
	if !isAsRead(path) {
		return changed
	}

	// Unlike a rename, an exchange keeps what it displaces, which may have arrived since that look.
	// In this order a kubelet hears that the old file has gone and then that the new has come, and not the reverse.
	if err := exchange(path, temporary); err != nil {
		return err
	}
	if !isAsRead(temporary) {
		return errors.Join(changed, exchange(path, temporary))
	}
	return syncDir(filepath.Dir(path))
}

// copyOwnership gives one file the mode and the owner of another, since a site's tools may depend on them.
func copyOwnership(from, to string) error {
	var stat unix.Stat_t
	if err := unix.Stat(from, &stat); err != nil {
		return &fs.PathError{Op: "stat", Path: from, Err: err}
	}
	return errors.Join(os.Chmod(to, fs.FileMode(stat.Mode).Perm()), os.Chown(to, int(stat.Uid), int(stat.Gid)))
}

func exchange(a, b string) error {
	if err := unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE); err != nil {
		return &fs.PathError{Op: "replace", Path: a, Err: err}
	}
	return nil
}

// replaceDir replaces a whole folder atomically, so that a new certificate is never seen with the old key.
func replaceDir(dir string, files map[string][]byte) error {
	temporary := stagingPath(dir)
	defer os.RemoveAll(temporary)

	if err := errors.Join(os.RemoveAll(temporary), makeDirs(temporary)); err != nil {
		return err
	}
	for name, content := range files {
		if err := writeSynced(filepath.Join(temporary, name), content); err != nil {
			return err
		}
	}
	if err := syncDir(temporary); err != nil {
		return err
	}

	err := exchange(temporary, dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.Rename(temporary, dir)
	}
	if err != nil {
		return err
	}
	return syncDir(filepath.Dir(dir))
}

// makeDirs is os.MkdirAll that also syncs each new folder's entry.
func makeDirs(dirs ...string) error {
	for _, dir := range dirs {
		if _, err := os.Stat(dir); err == nil {
			continue
		}

		parent := filepath.Dir(dir)
		if err := makeDirs(parent); err != nil {
			return err
		}
		err := os.Mkdir(dir, 0o755)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := syncDir(parent); err != nil {
			return err
		}
	}
	return nil
}

func writeSynced(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
