package release

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// OperatorPath is where the image has the program.
const OperatorPath = "/usr/bin/" + openshift.OperatorProgram

// Skeleton is the files that a program needs in an otherwise empty root file system.
var Skeleton = []File{{Path: "/etc/passwd", Content: []byte("root:x:0:0::/:/sbin/nologin\n")}, {Path: "/tmp/.keep"}}

// Image builds an image with one layer for each list of files.
func Image(config v1.Config, layers ...[]File) (v1.Image, error) {
	config.Env = append(config.Env, "PATH=/usr/bin:/bin")
	image := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: runtime.GOARCH,
		Config:       config,
		RootFS:       v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return nil, err
	}

	for _, files := range layers {
		var layer bytes.Buffer
		if err := WriteTar(&layer, files); err != nil {
			return nil, err
		}
		// Uncompressed, because every sandbox node imports it. A push to a registry compresses it.
		image, err = mutate.AppendLayers(image, static.NewLayer(layer.Bytes(), types.OCIUncompressedLayer))
		if err != nil {
			return nil, err
		}
	}
	return image, nil
}

// OperatorImage builds the same image as the Dockerfile, on top of any further layers.
// Without those, a static binary's image holds no file from the build machine.
func OperatorImage(binary string, further ...[]File) (v1.Image, error) {
	program, err := Program(binary, OperatorPath)
	if err != nil {
		return nil, err
	}

	payload, err := Manifests("/manifests", Placeholders)
	if err != nil {
		return nil, err
	}

	config := v1.Config{
		Entrypoint: []string{OperatorPath},
		Labels:     map[string]string{"io.openshift.release.operator": "true"},
	}
	return Image(config, append(further, slices.Concat(Skeleton, program, payload))...)
}

// WriteImage writes an OCI archive that gives the image a name.
func WriteImage(w io.Writer, image v1.Image, name string) error {
	dir, err := os.MkdirTemp("", "oci-layout-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	oci, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}

	names := map[string]string{"org.opencontainers.image.ref.name": name, "io.containerd.image.name": name}
	if err := oci.AppendImage(image, layout.WithAnnotations(names)); err != nil {
		return err
	}

	files, err := ReadTree(os.DirFS(dir), "")
	if err != nil {
		return err
	}
	return WriteTar(w, files)
}

// ReadTree returns every file of a tree, under a prefix.
func ReadTree(tree fs.FS, prefix string) ([]File, error) {
	var files []File
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		files = append(files, File{Path: prefix + name, Content: content})
		return err
	})
	return files, err
}
