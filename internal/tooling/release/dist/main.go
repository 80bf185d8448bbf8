// Command dist writes a release into dist/. `make dist` runs it, after `make build`.
package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
)

type dist struct {
	dir, version, ldflags string
	checksums             []byte
}

func main() {
	var d dist
	filled := release.Placeholders
	flag.StringVar(&d.dir, "out", "dist", "The folder to write")
	flag.StringVar(&d.version, "version", "", "The version in the archives' names")
	flag.StringVar(&d.ldflags, "ldflags", "", "Linker flags for the plugins")
	flag.StringVar(&filled.OperatorImage, "image", "", "The operator's image, as the cluster will pull it")
	flag.StringVar(&filled.Image, "scheduler-image", filled.Image, "The cluster's hyperkube image")
	flag.StringVar(&filled.Version, "release", filled.Version, "The cluster's OpenShift version")
	flag.StringVar(&filled.OperandVersion, "kubernetes", filled.OperandVersion, "The cluster's Kubernetes version")
	platforms := flag.String("plugins", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64",
		"The platforms to build the plugin for")
	flag.Parse()
	if d.version == "" || filled.OperatorImage == "" {
		log.Fatal("-version and -image are required; run `make dist`")
	}

	manifests, err := release.Manifests("manifests", filled)
	err = errors.Join(err, os.MkdirAll(d.dir, 0o755))
	if err != nil {
		log.Fatal(err)
	}

	err = errors.Join(
		d.image(filled.OperatorImage),
		d.programs(manifests),
		d.chart(context.Background(), filled.OperatorImage),
		d.archive("kube-scheduler-operator_"+d.version+"_manifests", ".tar.gz", manifests))
	for platform := range strings.FieldsFuncSeq(*platforms, func(r rune) bool { return r == ',' }) {
		err = errors.Join(err, d.plugin(platform))
	}

	err = errors.Join(err, os.WriteFile(filepath.Join(d.dir, "SHA256SUMS"), d.checksums, 0o644))
	if err != nil {
		log.Fatal(err)
	}
}

func (d *dist) image(name string) error {
	image, err := release.OperatorImage(filepath.Join("bin", openshift.OperatorProgram))
	if err != nil {
		return err
	}
	digest, err := image.Digest()
	if err != nil {
		return err
	}
	fmt.Println("The image's digest is", digest)

	fileName := fmt.Sprintf("kube-scheduler-operator_%s_image_%s.oci.tar", d.version, runtime.GOARCH)
	return d.write(fileName, func(w io.Writer) error {
		return release.WriteImage(w, image, name)
	})
}

// chart writes the Helm chart, and the plain manifest that Helm makes of it.
func (d *dist) chart(ctx context.Context, image string) error {
	cache, err := tools.NewCache(os.Stderr)
	if err != nil {
		return err
	}
	chart := release.Chart{Version: d.version, Image: image}
	if chart.Helm, err = cache.Helm(ctx); err != nil {
		return err
	}
	archive, err := chart.Package(ctx, d.dir)
	if err != nil {
		return err
	}
	packaged, packagedErr := os.ReadFile(archive)
	manifest, manifestErr := chart.Manifest(ctx, archive)
	if err := errors.Join(packagedErr, manifestErr); err != nil {
		return err
	}
	return errors.Join(
		d.store(filepath.Base(archive), packaged),
		d.store("kube-scheduler-operator_"+d.version+"_kubeadm.yaml", manifest))
}

// programs archives all that is needed to run the sandbox without a checkout.
func (d *dist) programs(manifests []release.File) error {
	sources := map[string]string{"LICENSE": "LICENSE", "README.md": "README.md"}
	for _, program := range []string{openshift.OperatorProgram, "kubectl-scheduler", "sandbox"} {
		sources["bin/"+program] = "bin/" + program
	}

	for _, crd := range append([]string{"LICENSE"}, release.CRDs...) {
		sources[release.CRDsInArchive+"/"+crd] = release.CRDsInCheckout + "/" + crd
	}

	files, err := read(sources)
	docs, docsErr := release.ReadTree(os.DirFS("docs"), "docs/")
	if err := errors.Join(err, docsErr); err != nil {
		return err
	}

	name := fmt.Sprintf("kube-scheduler-operator_%s_linux_%s", d.version, runtime.GOARCH)
	return d.archive(name, ".tar.gz", slices.Concat(files, docs, manifests))
}

func (d *dist) plugin(platform string) error {
	system, arch, _ := strings.Cut(platform, "/")
	program := "kubectl-scheduler"
	extension := ".tar.gz"
	if system == "windows" {
		program += ".exe"
		extension = ".zip"
	}

	built := filepath.Join(d.dir, "."+program)
	defer os.Remove(built)
	build := exec.Command("go", "build", "-ldflags", d.ldflags, "-o", built, "./cmd/kubectl-scheduler")
	build.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+arch)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building the plugin for %s: %w", platform, err)
	}

	files, err := read(map[string]string{"LICENSE": "LICENSE", "bin/" + program: built})
	if err != nil {
		return err
	}
	return d.archive(fmt.Sprintf("kubectl-scheduler_%s_%s_%s", d.version, system, arch), extension, files)
}

func read(sources map[string]string) ([]release.File, error) {
	var files []release.File
	for path, source := range sources {
		content, err := os.ReadFile(source)
		if err != nil {
			return nil, err
		}
		files = append(files, release.File{Path: path, Content: content, Executable: strings.HasPrefix(path, "bin/")})
	}
	slices.SortFunc(files, func(a, b release.File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

// archive puts the files in one folder, named like the archive.
func (d *dist) archive(name, extension string, files []release.File) error {
	files = slices.Clone(files)
	for i := range files {
		files[i].Path = name + "/" + files[i].Path
	}

	return d.write(name+extension, func(w io.Writer) error {
		if extension == ".tar.gz" {
			zipped := gzip.NewWriter(w)
			return errors.Join(release.WriteTar(zipped, files), zipped.Close())
		}

		zipped := zip.NewWriter(w)
		for _, file := range files {
			entry, err := zipped.Create(file.Path)
			if err == nil {
				_, err = entry.Write(file.Content)
			}
			if err != nil {
				return err
			}
		}
		return zipped.Close()
	})
}

func (d *dist) write(name string, fill func(io.Writer) error) error {
	var content bytes.Buffer
	if err := fill(&content); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return d.store(name, content.Bytes())
}

func (d *dist) store(name string, content []byte) error {
	d.checksums = fmt.Appendf(d.checksums, "%x  %s\n", sha256.Sum256(content), name)
	fmt.Println(filepath.Join(d.dir, name))
	return os.WriteFile(filepath.Join(d.dir, name), content, 0o644)
}
