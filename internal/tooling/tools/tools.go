// Package tools fetches the real programs that the sandbox and a release need, into a cache.
package tools

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

// Versions that the sandbox is tested with.
const (
	KubernetesVersion = "1.34.3"
	ocVersion         = "4.20.2"
	helmVersion       = "3.19.0"
)

// Cache is a folder of programs. Each entry is complete or absent, and may be shared by several processes.
type Cache struct {
	Dir      string
	Progress io.Writer
	// Conda is the path of micromamba, mamba or conda. Without it, programs come from Official.
	Conda    string
	Official Releases
}

// NewCache returns a Cache in the user's cache folder, which uses micromamba, mamba or conda if one is on the PATH.
func NewCache(progress io.Writer) (Cache, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return Cache{}, err
	}
	cache := Cache{Dir: filepath.Join(dir, "kube-scheduler-operator"), Progress: progress, Official: officialReleases}
	for _, name := range []string{"conda", "mamba", "micromamba"} {
		path, err := exec.LookPath(name)
		if err == nil {
			cache.Conda = path
		}
	}
	return cache, nil
}

var plainVersion = regexp.MustCompile(`^\d+\.\d+\.\d+$`)

func checkVersion(version string) error {
	if !plainVersion.MatchString(version) {
		return fmt.Errorf("%q is not a Kubernetes version; write it like %s", version, KubernetesVersion)
	}
	return nil
}

// Kubernetes returns the folder that holds one version's kube-apiserver, kube-controller-manager,
// kube-scheduler and kubelet.
func (c Cache) Kubernetes(ctx context.Context, version string) (string, error) {
	if err := checkVersion(version); err != nil {
		return "", err
	}
	programs := []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet"}
	return c.entry(ctx, "kubernetes-"+version, func(dir string) error {
		if c.Conda != "" {
			return c.fromConda(ctx, dir, "kubernetes-server="+version, programs...)
		}
		return c.officialKubernetes(ctx, dir, version, programs)
	})
}

// Scheduler returns the path of one version's kube-scheduler, for when nothing else of that version is needed.
func (c Cache) Scheduler(ctx context.Context, version string) (string, error) {
	return c.ofKubernetes(ctx, "kube-scheduler", "kubernetes-server", version)
}

// Kubeadm returns the path of one version's kubeadm.
func (c Cache) Kubeadm(ctx context.Context, version string) (string, error) {
	return c.ofKubernetes(ctx, "kubeadm", "kubernetes-server", version)
}

// KubeProxy returns the path of one version's kube-proxy.
func (c Cache) KubeProxy(ctx context.Context, version string) (string, error) {
	return c.ofKubernetes(ctx, "kube-proxy", "kubernetes-node", version)
}

// Kubectl returns the path of kubectl.
func (c Cache) Kubectl(ctx context.Context) (string, error) {
	return c.ofKubernetes(ctx, "kubectl", "kubernetes-client", KubernetesVersion)
}

func (c Cache) ofKubernetes(ctx context.Context, name, condaPackage, version string) (string, error) {
	if err := checkVersion(version); err != nil {
		return "", err
	}
	official := func(ctx context.Context, dir string) error {
		return c.officialKubernetes(ctx, dir, version, []string{name})
	}
	return c.program(ctx, name+"-"+version, name, condaPackage+"="+version, official)
}

// Helm returns the path of helm.
func (c Cache) Helm(ctx context.Context) (string, error) {
	return c.program(ctx, "helm-"+helmVersion, "helm", "kubernetes-helm="+helmVersion, c.officialHelm)
}

// ProgramsDir returns the folder that holds the cache's entries.
func (c Cache) ProgramsDir() string { return filepath.Join(c.Dir, "tools") }

// Etcd returns the path of etcd.
func (c Cache) Etcd(ctx context.Context) (string, error) {
	return c.program(ctx, "etcd", "etcd", "etcd", c.officialEtcd)
}

// OC returns the path of oc.
func (c Cache) OC(ctx context.Context) (string, error) {
	return c.program(ctx, "oc-"+ocVersion, "oc", "openshift-cli="+ocVersion, c.officialOC)
}

func (c Cache) program(
	ctx context.Context, entry, name, condaPackage string, official func(context.Context, string) error,
) (string, error) {
	dir, err := c.entry(ctx, entry, func(dir string) error {
		if c.Conda != "" {
			return c.fromConda(ctx, dir, condaPackage, name)
		}
		return official(ctx, dir)
	})
	return filepath.Join(dir, name), err
}

func (c Cache) entry(ctx context.Context, name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(c.ProgramsDir(), name)
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}

	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()

	_, err := os.Stat(dir)
	if err == nil {
		return dir, nil
	}

	fmt.Fprintf(c.Progress, "Fetching %s\n", name)
	partial := dir + ".partial"
	defer os.RemoveAll(partial)
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := os.Mkdir(partial, 0o755); err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", fmt.Errorf("cannot fetch %s: %w", name, err)
	}
	return dir, os.Rename(partial, dir)
}

func (c Cache) fromConda(ctx context.Context, dir, spec string, programs ...string) error {
	prefix := filepath.Join(dir, "environment")
	defer os.RemoveAll(prefix)
	err := run(ctx, "", c.Conda, "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", spec)
	if err != nil {
		return err
	}
	for _, program := range programs {
		if err := copyProgram(filepath.Join(prefix, "bin", program), dir); err != nil {
			return err
		}
	}
	return nil
}

func run(ctx context.Context, dir string, args ...string) error {
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

func copyProgram(source, dir string) error {
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, filepath.Base(source)), content, 0o755)
}
