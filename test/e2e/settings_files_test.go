package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// extenderKeys plays the administrator of an extender that demands client certificates.
type extenderKeys struct {
	bed
	server sandbox.KeyPair
	// issued are all the keys that have been in the Secret.
	issued []sandbox.KeyPair
}

func (k *extenderKeys) share(name string, parts ...[]byte) {
	path := k.Dir.Path("images", name)
	k.Do(os.WriteFile(path+".new", slices.Concat(parts...), 0o644))
	k.Do(os.Rename(path+".new", path))
}

// issue puts a new client certificate in the Secret that the guide names.
func (k *extenderKeys) issue(ca sandbox.KeyPair) sandbox.KeyPair {
	pair := ca.Client("scheduler", sandbox.Year)
	k.issued = append(k.issued, pair)

	secret := corev1apply.Secret("extender-client", operandNS).WithData(map[string][]byte{
		"ca.crt": k.server.Cert, corev1.TLSCertKey: pair.Cert, corev1.TLSPrivateKeyKey: pair.Key,
	})
	options := metav1.ApplyOptions{FieldManager: "certificates"}
	testbed.Must(k.Kube.CoreV1().Secrets(operandNS).Apply(k.Ctx(), secret, options))(k.T)
	return pair
}

func (k *extenderKeys) expectInUse(pair sandbox.KeyPair) {
	k.T.Helper()
	for _, node := range k.Nodes() {
		const read = `cat "$1/kube-scheduler-pod-$2/secrets/files/tls.key"`
		if k.OnNode(node, read, openshift.ResourceDir, fmt.Sprint(k.Latest())) != string(pair.Key) {
			k.T.Errorf("%s has another key", node)
		}
	}

	pool := k.Pool()
	for _, name := range []string{pool + "-1", pool + "-2", pool + "-3"} {
		testbed.Must(k.Kube.CoreV1().Nodes().Create(k.Ctx(), sandbox.Worker(name, pool), metav1.CreateOptions{}))(k.T)
	}
	placed := k.PlaceEach(4, pool, oneCPU)
	if placed[pool+"-2"] != 4 {
		k.T.Errorf("the extender allows only %s-2, but the pods are at %v", pool, placed)
	}
}

func (k *extenderKeys) expectNoneIsVisible() {
	const script = `set -e; oc get -o yaml clusteroperators,kubeschedulers,schedulersettings
		for n in $2 $3; do
			oc get -n $n -o yaml events,configmaps,pods
			oc logs -n $n --selector app --all-containers --tail=-1 --ignore-errors
		done
		oc scheduler history -o json; oc scheduler history $1; oc scheduler snapshot; oc scheduler status
		oc scheduler diff --revision 1 || true`
	visible := k.Sh(script, fmt.Sprint(k.Latest()), operandNS, operatorNS).Expect(0, "secrets/files/tls.key")

	for _, pair := range k.issued {
		for _, form := range []string{string(pair.Key), base64.StdEncoding.EncodeToString(pair.Key)} {
			if strings.Contains(visible.Stdout+visible.Stderr, form[len(form)/2:][:20]) {
				k.T.Error("a key is in a log, an event, a config map, a status or a command's output")
			}
		}
	}
}

func secureExtender(b bed) {
	keys := &extenderKeys{bed: b, server: sandbox.NewCA("extender")}
	oldCA := sandbox.NewCA("old")
	newCA := sandbox.NewCA("new")
	serving := keys.server.Server("127.0.0.1")
	keys.share(extenderPair, serving.Cert, serving.Key)
	keys.share(extenderClients, oldCA.Cert)
	for _, node := range b.Nodes() {
		startGuest(b, node, "secure-extender", "127.0.0.1:8444")
	}

	// Without managedResources, the rehearsal's canary goes through the extender too.
	guide := testbed.Examples(b.T)["secure-extender.yaml"]
	guide = strings.Replace(guide, ":8443", ":8444", 1) // On a stand-in, the operator's metrics have that port.
	settings, _, _ := strings.Cut(guide, "      managedResources:")
	b.Sh("oc scheduler apply -f - <<< $1", settings).Expect(1, "extender-client", "does not exist", "is unchanged")

	first := keys.issue(oldCA)
	b.Sh("oc scheduler check --from-cluster -f - <<< $1", strings.Replace(settings, "tls.key", "tls.pem", 1)).
		Expect(1, `has no key "tls.pem"`)
	b.Sh("oc scheduler check --server-side -f - <<< $1", settings).Expect(0, "OK")
	b.OneRevision(func() { b.Sh("oc scheduler apply -f - <<< $1", settings).Expect(0, "Applied") })
	keys.expectInUse(first)

	b.Untouched(func() {
		keys.issue(newCA)
		b.Sh("oc scheduler wait").Expect(1, "RehearsalFailed", "secret files changed", "Correct the secret")
		b.Sh("oc scheduler undo").Expect(2, "the last change was to the secret")
	})

	keys.share(extenderClients, oldCA.Cert, newCA.Cert)
	var rotated sandbox.KeyPair
	b.OneRevision(func() {
		rotated = keys.issue(newCA)
		b.Sh("oc scheduler wait").Expect(0, "Ready")
	})
	keys.share(extenderClients, newCA.Cert)
	keys.expectInUse(rotated)
	expectLastEntry(b, "certificates", "filesSecret content")

	// A rollback brings back files that the administrator's Secret no longer has.
	good := b.Latest()
	const crashing = `{"spec":{"arguments":` + crashesOnNodeOnly + `}}`
	b.Sh(`oc patch schedulersettings cluster --type=merge -p "$1"`, crashing).Expect(0)
	keys.issue(newCA)
	b.Sh("oc scheduler wait").Expect(1, "RolledBack", "no such file")
	awaitRollback(b, good)
	b.AwaitGitOpsSees("Failed Degraded")
	keys.expectInUse(rotated)

	b.OneRevision(func() { b.Sh("oc scheduler undo --to-revision 1").Expect(0, "Applied") })
	b.Sh("oc scheduler history $1", fmt.Sprint(good)).Expect(0, "secrets/files/tls.key")
	keys.expectNoneIsVisible()
}
