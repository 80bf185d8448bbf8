package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"golang.org/x/sync/errgroup"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
)

// PauseImage sleeps. It serves the container runtime, and any pod that should run.
const PauseImage = "localhost/pause:1"

// hyperkube starts the program that it is given, as OpenShift's script of that name does.
const hyperkube = "#!/bin/bash\nexec \"$@\"\n"

func archiveName(image string) string {
	return strings.NewReplacer("/", "_", ":", "_").Replace(image) + ".tar"
}

func (s *Sandbox) addPauseImage(ctx context.Context) error { return s.addSleeper(ctx, PauseImage) }

func (s *Sandbox) addSleeper(ctx context.Context, name string) error {
	base, err := hostPrograms("bash", "sleep")
	if err != nil {
		return err
	}
	image, err := release.Image(v1.Config{Entrypoint: []string{"/bin/sleep", "infinity"}}, base)
	if err != nil {
		return err
	}
	return s.addImage(ctx, name, image)
}

// hostPrograms returns a root file system with some of this machine's programs, in both /bin and /usr/bin.
func hostPrograms(names ...string) ([]release.File, error) {
	files := slices.Clone(release.Skeleton)
	for _, name := range names {
		source, err := exec.LookPath(name)
		if err != nil {
			return nil, fmt.Errorf("the sandbox's images are made of this machine's programs: %w", err)
		}
		for _, dir := range []string{"/bin/", "/usr/bin/"} {
			program, err := release.Program(source, dir+filepath.Base(name))
			if err != nil {
				return nil, err
			}
			files = append(files, program...)
		}
	}
	return files, nil
}

// shellTools are what the scripts in another operator's pods run.
func (s *Sandbox) shellTools(ctx context.Context) ([]release.File, error) {
	ss, err := s.Tools.SS(ctx)
	if err != nil {
		return nil, err
	}
	return hostPrograms("bash", "cat", "grep", "sleep", "timeout", "xargs", ss)
}

// ownOperator is the program that was built with the sandbox.
func (s *Sandbox) ownOperator() string {
	return filepath.Join(filepath.Dir(s.Program), openshift.OperatorProgram)
}

// operatorImage is what `make dist` builds. Any program but this build's also gets a shell.
func (s *Sandbox) operatorImage(ctx context.Context, binary string) (v1.Image, error) {
	given, _ := os.Stat(binary) // One that is missing is reported below.
	own, _ := os.Stat(s.ownOperator())
	if os.SameFile(given, own) {
		return release.OperatorImage(binary)
	}

	tools, err := s.shellTools(ctx)
	if err != nil {
		return nil, err
	}
	return release.OperatorImage(binary, tools)
}

// OperatorImage puts on every node an image around this program.
func (s *Sandbox) OperatorImage(ctx context.Context, binary string) (string, error) {
	image, err := s.operatorImage(ctx, binary)
	if err != nil {
		return "", fmt.Errorf("cannot build the operator's image (`make build` writes the program): %w", err)
	}
	digest, err := image.Digest()
	if err != nil {
		return "", err
	}
	name := "localhost/" + openshift.OperatorProgram + ":" + digest.Hex[:12]
	return name, s.addImage(ctx, name, image)
}

// SchedulerImage puts on every node an image with one version's kube-scheduler.
func (s *Sandbox) SchedulerImage(ctx context.Context, version string) (string, error) {
	programs, err := s.Tools.Kubernetes(ctx, version)
	if err != nil {
		return "", err
	}
	scheduler, err := release.Program(filepath.Join(programs, "kube-scheduler"), "/usr/bin/kube-scheduler")
	if err != nil {
		return "", err
	}
	script := release.File{Path: "/usr/bin/hyperkube", Content: []byte(hyperkube), Executable: true}
	return s.HyperkubeImage(ctx, version, append(scheduler, script))
}

// HyperkubeImage puts on every node a scheduler's image that holds the given files.
func (s *Sandbox) HyperkubeImage(ctx context.Context, tag string, files []release.File) (string, error) {
	base, err := s.shellTools(ctx)
	if err != nil {
		return "", err
	}

	image, err := release.Image(v1.Config{}, base, files)
	if err != nil {
		return "", err
	}

	name := "localhost/hyperkube:" + tag
	return name, s.addImage(ctx, name, image)
}

// BareImage puts on every node an image with nothing but one program, as /bin/kube-scheduler, and its libraries.
func (s *Sandbox) BareImage(ctx context.Context, tag, program string) (string, error) {
	files, err := release.Program(program, "/bin/kube-scheduler")
	if err != nil {
		return "", err
	}

	image, err := release.Image(v1.Config{User: "65532"}, files)
	if err != nil {
		return "", err
	}
	name := "localhost/kube-scheduler:" + tag
	return name, s.addImage(ctx, name, image)
}

func (s *Sandbox) addImage(ctx context.Context, name string, image v1.Image) error {
	if slices.Contains(s.record.Images, name) {
		return nil
	}

	distribute := s.importEverywhere
	if s.HasStandIns() {
		distribute = s.unpackImage
	}
	if err := distribute(ctx, name, image); err != nil {
		return err
	}
	s.record.Images = append(s.record.Images, name)
	return s.save()
}

func (s *Sandbox) importEverywhere(ctx context.Context, name string, image v1.Image) error {
	file, err := os.Create(s.Dir.Path("images", archiveName(name)))
	if err != nil {
		return err
	}
	if err := errors.Join(release.WriteImage(file, image, name), file.Close()); err != nil {
		return err
	}

	var imports errgroup.Group
	for _, node := range s.record.Machines {
		_, err := os.Stat(s.Dir.Path("nodes", node.Name+".pid"))
		poweredOn := err == nil
		scrapped := node.Index != s.machine(node.Name).Index
		if poweredOn && !scrapped {
			imports.Go(func() error { return s.importImages(ctx, node.Name, name) })
		}
	}
	return imports.Wait()
}

func (s *Sandbox) importImages(ctx context.Context, node string, images ...string) error {
	if s.HasStandIns() {
		return nil // They all read the one folder.
	}
	for _, image := range images {
		_, err := s.Exec(ctx, node, "ctr", "--namespace=k8s.io", "images", "import", "/opt/images/"+archiveName(image))
		if err != nil {
			return fmt.Errorf("cannot import %s on %s: %w", image, node, err)
		}
	}
	return nil
}
