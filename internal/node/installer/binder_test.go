package installer

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/binder"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/kubeadmtest"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

func TestARevisionWithTheBinderGetsKeysOfItsOwn(t *testing.T) {
	n := newKubeadmNode(t)
	keysOf := func(revision int32) binder.Keys {
		files := kubeadmtest.Bundle(t, settingsv1.Spec{KeepRoomAfterBindingError: true})
		meta := metav1.ObjectMeta{Name: bundle.Revisioned(bundle.RevisionConfigMap, revision)}
		_, err := n.Client.CoreV1().ConfigMaps(kubeadm.Operator).
			Update(t.Context(), &corev1.ConfigMap{ObjectMeta: meta, Data: files.RevisionData()}, metav1.UpdateOptions{})
		n.must(err)
		n.must(n.lay(revision))

		keys, err := binder.ReadKeys(n.revisionDir(revision))
		n.must(err)
		return keys
	}

	n.must(n.lay(2))
	if _, err := binder.ReadKeys(n.revisionDir(2)); err == nil {
		t.Error("a revision without the binder has keys")
	}

	first := keysOf(3)
	if !reflect.DeepEqual(keysOf(3), first) {
		t.Error("a second attempt replaces the keys under a running scheduler")
	}
	if reflect.DeepEqual(keysOf(4), first) {
		t.Error("two revisions share their keys")
	}

	key, err := os.Stat(filepath.Join(n.revisionDir(4), binderconfig.KeysSubdir, corev1.TLSPrivateKeyKey))
	if err != nil || key.Mode() != 0o600 {
		t.Errorf("the key is %v: %v", key, err)
	}
}
