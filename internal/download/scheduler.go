package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"k8s.io/apimachinery/pkg/util/version"
)

const (
	// KubernetesReleases is where the Kubernetes project publishes its programs.
	KubernetesReleases = "https://dl.k8s.io/release"
	// MirrorVariable names the environment variable with a URL to use in its place.
	MirrorVariable = "KUBERNETES_RELEASE_URL"
)

var officialPreRelease = regexp.MustCompile(`^(alpha|beta|rc)\.\d+$`)

// ErrNoBuild is returned on a system for which Kubernetes publishes no kube-scheduler.
var ErrNoBuild = errors.New("the Kubernetes project builds kube-scheduler only for Linux")

// Scheduler returns the path of the official kube-scheduler of one version.
// It fetches that once, and then keeps it in the user's cache. announce is told the URL before a download.
func Scheduler(ctx context.Context, wanted *version.Version, announce func(url string)) (string, error) {
	if runtime.GOOS != "linux" {
		return "", ErrNoBuild
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}

	tag := fmt.Sprintf("v%d.%d.%d", wanted.Major(), wanted.Minor(), wanted.Patch())
	// Distributions put their own suffixes there, such as eks-1, for which Kubernetes publishes nothing.
	if officialPreRelease.MatchString(wanted.PreRelease()) {
		tag += "-" + wanted.PreRelease()
	}
	program := filepath.Join(cache, "kube-scheduler-operator", "schedulers", tag+"-"+runtime.GOARCH, "kube-scheduler")
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}

	releases := cmp.Or(os.Getenv(MirrorVariable), KubernetesReleases)
	url := fmt.Sprintf("%s/%s/bin/linux/%s/kube-scheduler", releases, tag, runtime.GOARCH)
	announce(withoutPassword(url))
	content, err := Verified(ctx, url, url+".sha256")
	if err != nil {
		return "", err
	}
	return program, writeProgram(program, content)
}

// writeProgram renames the file into place, so that another command never runs half of it.
func writeProgram(program string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(program), 0o700); err != nil {
		return err
	}
	partial := fmt.Sprint(program, ".", os.Getpid())
	defer os.Remove(partial)
	if err := os.WriteFile(partial, content, 0o700); err != nil {
		return err
	}
	return os.Rename(partial, program)
}
