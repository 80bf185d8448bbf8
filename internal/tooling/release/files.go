package release

import (
	"archive/tar"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

// File is one file of a layer or an archive.
type File struct {
	Path       string
	Content    []byte
	Executable bool
}

// Mode returns the file's permissions.
func (f File) Mode() os.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// WriteTar writes the files and their folders. The same files give the same bytes.
func WriteTar(w io.Writer, files []File) error {
	archive := tar.NewWriter(w)
	written := map[string]bool{".": true}
	var mkdir func(dir string) error
	mkdir = func(dir string) error {
		if written[dir] {
			return nil
		}
		written[dir] = true
		if err := mkdir(path.Dir(dir)); err != nil {
			return err
		}
		mode := int64(0o755)
		if dir == "tmp" {
			mode = 0o1777
		}
		return archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: dir + "/", Mode: mode})
	}
	byPath := func(a, b File) int { return strings.Compare(a.Path, b.Path) }
	for _, file := range slices.SortedStableFunc(slices.Values(files), byPath) {
		name := strings.TrimPrefix(file.Path, "/")
		if written[name] {
			continue
		}
		written[name] = true

		if err := mkdir(path.Dir(name)); err != nil {
			return err
		}
		header := &tar.Header{Name: name, Mode: int64(file.Mode()), Size: int64(len(file.Content))}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(file.Content); err != nil {
			return err
		}
	}
	return archive.Close()
}

var linkedLibrary = regexp.MustCompile(`=> (/\S+)`)

// Program returns a program of this machine at a new path, with the loader and libraries that it needs.
func Program(source, destination string) ([]File, error) {
	content, err := os.ReadFile(source)
	if err != nil {
		return nil, err
	}

	files := []File{{Path: destination, Content: content, Executable: true}}
	loader := loaderOf(source)
	if loader == "" {
		return files, nil
	}

	// conda-forge's programs need the loader even where ldd fails on them or lists nothing.
	listing, _ := exec.Command("ldd", source).Output()
	needed := []string{loader}
	for _, match := range linkedLibrary.FindAllSubmatch(listing, -1) {
		needed = append(needed, path.Clean(string(match[1])))
	}

	for _, library := range needed {
		content, err := os.ReadFile(library)
		if err != nil {
			return nil, fmt.Errorf("%s needs a library: %w", source, err)
		}
		files = append(files, File{Path: library, Content: content, Executable: true})
	}
	return files, nil
}

// loaderOf returns the path of a program's dynamic loader, or "" for a static program or a script.
func loaderOf(program string) string {
	file, err := elf.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP {
			name, _ := io.ReadAll(segment.Open())
			return strings.TrimRight(string(name), "\x00")
		}
	}
	return ""
}
