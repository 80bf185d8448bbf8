package installer

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
)

// content is everything that one installer writes. Data is copied byte for byte.
type content struct {
	pod *corev1.ConfigMap
	// dirs maps a folder to its files.
	dirs map[string]map[string][]byte
}

func (in *installation) revisionDir(revision int32) string {
	return filepath.Join(in.ResourceDir, bundle.Revisioned(in.PodConfigMapNamePrefix, revision))
}

func (in *installation) fetch(ctx context.Context) (*content, error) {
	podName := bundle.Revisioned(in.PodConfigMapNamePrefix, in.revision)
	pod, err := get(ctx, in.KubeClient.CoreV1().ConfigMaps(in.Namespace).Get, podName)
	if err != nil {
		return nil, err
	}

	type group struct {
		dir, kind, suffix  string
		required, optional []string
	}
	dir := in.revisionDir(in.revision)
	suffix := "-" + in.Revision
	groups := []group{
		{dir, "configmaps", suffix, in.ConfigMapNamePrefixes, in.OptionalConfigMapNamePrefixes},
		{dir, "secrets", suffix, in.SecretNamePrefixes, in.OptionalSecretNamePrefixes},
	}
	if in.CertDir != "" {
		groups = append(groups,
			group{in.CertDir, "configmaps", "", in.CertConfigMapNamePrefixes, in.OptionalCertConfigMapNamePrefixes},
			group{in.CertDir, "secrets", "", in.CertSecretNames, in.OptionalCertSecretNamePrefixes})
	}

	fetched := &content{pod: pod, dirs: map[string]map[string][]byte{}}
	for _, g := range groups {
		for _, name := range slices.Concat(g.required, g.optional) {
			files, err := in.files(ctx, g.kind, name+g.suffix)
			if apierrors.IsNotFound(err) && !slices.Contains(g.required, name) {
				continue
			} else if err != nil {
				return nil, err
			}
			fetched.dirs[filepath.Join(g.dir, g.kind, name)] = files
		}
	}
	return fetched, in.fetchFiles(ctx, fetched)
}

// fetchFiles adds the files of spec.filesSecret. The Bundle names their Secret, which has no revision suffix.
func (in *installation) fetchFiles(ctx context.Context, fetched *content) error {
	name := fetched.pod.Data[bundle.FilesKey]
	if name == "" {
		return nil
	}

	files, err := in.files(ctx, "secrets", name)
	fetched.dirs[filepath.Join(in.revisionDir(in.revision), check.FilesSubdir)] = files
	return err
}

func (in *installation) files(ctx context.Context, kind, name string) (map[string][]byte, error) {
	if kind == "secrets" {
		secret, err := get(ctx, in.KubeClient.CoreV1().Secrets(in.Namespace).Get, name)
		if err != nil {
			return nil, err
		}
		return secret.Data, nil
	}

	configMap, err := get(ctx, in.KubeClient.CoreV1().ConfigMaps(in.Namespace).Get, name)
	if err != nil {
		return nil, err
	}

	files := map[string][]byte{}
	for key, text := range configMap.Data {
		files[key] = []byte(text)
	}
	return files, nil
}

// get reads an object. It retries every error except NotFound until the context ends.
func get[T any](
	ctx context.Context, read func(context.Context, string, metav1.GetOptions) (T, error), name string,
) (object T, err error) {
	_ = wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		object, err = read(ctx, name, metav1.GetOptions{})
		if err != nil && !apierrors.IsNotFound(err) {
			klog.InfoS("Cannot read an object yet", "name", name, "err", err)
			return false, nil
		}
		return true, nil
	})
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", name, err)
	}
	return object, err
}
