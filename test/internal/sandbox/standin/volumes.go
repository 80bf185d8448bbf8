package standin

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// files are a volume's, by name.
type files map[string][]byte

// prepareVolumes leaves a folder, or a link to one, for each volume in the pod's folder.
func (w *worker) prepareVolumes(ctx context.Context) error {
	all := w.dir("volumes")
	err := errors.Join(os.RemoveAll(all), os.MkdirAll(all, 0o755))
	for _, volume := range w.pod.Spec.Volumes {
		dir := filepath.Join(all, volume.Name)
		if onNode := volume.HostPath; onNode != nil {
			_ = os.MkdirAll(onNode.Path, 0o755) // That fails for a file, which is mounted as it is.
			err = errors.Join(err, os.Symlink(onNode.Path, dir))
			continue
		}

		content, readErr := w.filesOf(ctx, volume.VolumeSource)
		// A kubelet's volume also has each file under ..data, which tests use to tell a rehearsal from a node.
		err = errors.Join(err, readErr, os.Mkdir(dir, 0o755), os.Symlink(".", dir+"/..data"))
		for name, data := range content {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		}
	}
	return err
}

func (w *worker) filesOf(ctx context.Context, volume corev1.VolumeSource) (files, error) {
	switch {
	case volume.ConfigMap != nil:
		return w.configMap(ctx, volume.ConfigMap.Name)
	case volume.Secret != nil:
		secrets := w.client.CoreV1().Secrets(w.pod.Namespace)
		secret, err := secrets.Get(ctx, volume.Secret.SecretName, metav1.GetOptions{})
		if apierrors.IsNotFound(err) && ptr.Deref(volume.Secret.Optional, false) {
			err = nil
		}
		return secret.Data, err
	case volume.Projected != nil:
		return w.projected(ctx, volume.Projected.Sources)
	}
	return files{}, nil
}

func (w *worker) configMap(ctx context.Context, name string) (files, error) {
	stored, err := w.client.CoreV1().ConfigMaps(w.pod.Namespace).Get(ctx, name, metav1.GetOptions{})
	content := files{}
	for key, text := range stored.Data {
		content[key] = []byte(text)
	}
	return content, err
}

// projected knows the three sources of a service account's volume.
func (w *worker) projected(ctx context.Context, sources []corev1.VolumeProjection) (files, error) {
	content := files{}
	var errs []error
	for _, source := range sources {
		switch {
		case source.ServiceAccountToken != nil:
			token, err := w.token(ctx)
			content[source.ServiceAccountToken.Path] = []byte(token)
			errs = append(errs, err)
		case source.ConfigMap != nil:
			more, err := w.configMap(ctx, source.ConfigMap.Name)
			maps.Copy(content, more)
			errs = append(errs, err)
		case source.DownwardAPI != nil:
			for _, item := range source.DownwardAPI.Items {
				content[item.Path] = []byte(w.field(item.FieldRef))
			}
		}
	}
	return content, errors.Join(errs...)
}

func (w *worker) token(ctx context.Context) (string, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		BoundObjectRef: &authenticationv1.BoundObjectReference{
			APIVersion: "v1", Kind: "Pod", Name: w.pod.Name, UID: w.pod.UID,
		},
		ExpirationSeconds: new(int64(24 * 60 * 60)),
	}}
	accounts := w.client.CoreV1().ServiceAccounts(w.pod.Namespace)
	issued, err := accounts.CreateToken(ctx, w.pod.Spec.ServiceAccountName, request, metav1.CreateOptions{})
	return issued.Status.Token, err
}
