package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

var runtimePrograms = []string{"containerd", "containerd-shim-runc-v2", "ctr", "runc", "ptp", "host-local", "loopback"}

// Runtime returns a folder with containerd, runc and the CNI plugins: this machine's if it has them all, or Debian's.
func (c Cache) Runtime(ctx context.Context) (string, error) {
	return c.entry(ctx, "container-runtime", func(dir string) error {
		installed := append(filepath.SplitList(os.Getenv("PATH")), "/usr/sbin", "/opt/cni/bin", "/usr/lib/cni", "/usr/libexec/cni")
		missing := collect(dir, installed)
		if missing == nil {
			return nil
		}
		if _, err := exec.LookPath("apt-get"); err != nil {
			return fmt.Errorf("%w; install containerd, runc and the CNI plugins", missing)
		}
		root := filepath.Join(dir, "packages")
		defer os.RemoveAll(root)
		if err := unpackDebian(ctx, root, "containerd", "runc", "containernetworking-plugins"); err != nil {
			return err
		}
		return collect(dir, []string{root + "/usr/bin", root + "/usr/sbin", root + "/usr/lib/cni"})
	})
}

func collect(dir string, sources []string) error {
	for _, program := range runtimePrograms {
		if !slices.ContainsFunc(sources, func(source string) bool { return copyProgram(filepath.Join(source, program), dir) == nil }) {
			return errors.New(program + " was not found")
		}
	}
	return nil
}

// unpackDebian needs no root and installs nothing: it keeps its own package lists.
func unpackDebian(ctx context.Context, root string, packages ...string) error {
	if err := os.MkdirAll(root+"/lists/partial", 0o755); err != nil {
		return err
	}
	apt := []string{"apt-get", "-qq", "-o", "Dir::State::Lists=" + root + "/lists", "-o", "Dir::Cache=" + root, "-o", "Debug::NoLocking=true"}
	if err := run(ctx, root, slices.Concat(apt, []string{"update"})...); err != nil {
		return err
	}
	if err := run(ctx, root, slices.Concat(apt, []string{"download"}, packages)...); err != nil {
		return err
	}
	archives, err := filepath.Glob(root + "/*.deb")
	for _, archive := range archives {
		err = errors.Join(err, run(ctx, root, "dpkg", "--extract", archive, root))
	}
	return err
}
