package release_test

import (
	"archive/tar"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
)

func TestTheImageDependsOnTheProgramAlone(t *testing.T) {
	var digests, names []string
	for range 2 {
		program := filepath.Join(t.TempDir(), "program")
		if err := os.WriteFile(program, []byte("static"), 0o700); err != nil {
			t.Fatal(err)
		}
		image, err := release.OperatorImage(program)
		if err != nil {
			t.Fatal(err)
		}
		digest, err := image.Digest()
		if err != nil {
			t.Fatal(err)
		}
		digests = append(digests, digest.Hex)
		names = nil

		files := tar.NewReader(mutate.Extract(image))
		for header, err := files.Next(); err == nil; header, err = files.Next() {
			if header.Typeflag == tar.TypeReg && !strings.HasPrefix(header.Name, "manifests/") {
				names = append(names, "/"+header.Name)
			}
			if header.ModTime.Unix() > 0 {
				t.Errorf("%s has the time %s", header.Name, header.ModTime)
			}
		}
	}

	if digests[0] != digests[1] || !slices.Equal(names, []string{"/etc/passwd", "/tmp/.keep", release.OperatorPath}) {
		t.Errorf("the digests are %v, and the files %v", digests, names)
	}
}
