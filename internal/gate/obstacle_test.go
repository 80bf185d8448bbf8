package gate_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/kubeadmtest"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/rollouttest"
)

func TestAManifestThatWouldDefeatTheSettingsIsNamed(t *testing.T) {
	const cipher = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
	withFlag := func(flag string) func(*corev1.Pod) {
		return func(base *corev1.Pod) {
			base.Spec.Containers[0].Command = append(base.Spec.Containers[0].Command, flag)
		}
	}
	rootless := func(base *corev1.Pod) {
		base.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(1002))}
	}

	for name, test := range map[string]struct {
		edit func(*corev1.Pod)
		// want is empty for no obstacle.
		want []string
	}{
		"rootless":           {rootless, []string{"cp-2", "user 1002", "RootlessControlPlane", "Switch that"}},
		"other ciphers":      {withFlag("--tls-cipher-suites=OTHER"), []string{"cp-2", "join the two lists", "Remove"}},
		"the same ciphers":   {edit: withFlag("--tls-cipher-suites=" + cipher)},
		"a list of its own":  {edit: withFlag("--disabled-metrics=a")},
		"a flag is replaced": {edit: withFlag("--v=2")},
	} {
		t.Run(name, func(t *testing.T) {
			object := &settingsobject.Stored{}
			object.Spec.Arguments = map[string]apiextensionsv1.JSON{
				"tls-cipher-suites": {Raw: []byte(`["` + cipher + `"]`)},
			}
			proposal := onKubeadm(object)
			bases := map[string]*corev1.Pod{"cp-1": kubeadmtest.Base(t), "cp-2": kubeadmtest.Base(t)}
			test.edit(bases["cp-2"])

			proposal.Bases.ByNode = bases
			got := proposal.Obstacle()
			if (got == nil) != (test.want == nil) {
				t.Fatalf("got %+v", got)
			}
			if got == nil {
				return
			}
			rollouttest.Mentions(t, got.Message, test.want...)
			keepsApprovedSettingsOff := slices.Equal(got.Nodes, []string{"cp-2"})
			if got.Reason != rollout.ConflictsWithManifest || keepsApprovedSettingsOff != (name == "rootless") {
				t.Errorf("got %+v", got)
			}
		})
	}
}
