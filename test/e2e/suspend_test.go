package e2e

import (
	"fmt"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func setSuspend(b bed, value bool) {
	patch := fmt.Sprintf(`{"spec":{"suspend":%t}}`, value)
	b.Sh(`oc patch schedulersettings cluster --type=merge -p "$1"`, patch).Expect(0)
}

// suspension needs a SchedulerSettings object.
func suspension(b bed) {
	apply := func(spec string) testbed.Result {
		return b.Sh("oc scheduler apply -f - <<< $1", testbed.Settings(spec))
	}
	b.OneRevision(func() { apply("{logLevel: Debug}").Expect(0) })
	running := b.Latest()

	b.Untouched(func() {
		setSuspend(b, true)
		b.Sh("oc scheduler wait").Expect(0, "Ready", "while spec.suspend", `"suspend":false`)
		b.AwaitGitOpsSees("Current Healthy")

		const change = "{logLevel: Debug, preset: NoScoring}"
		b.Sh("oc scheduler diff -f - <<< $1", testbed.Settings(change)).Expect(1, "until spec.suspend is false")
		apply(change).Expect(1, "Suspended", "but is not running")
		b.Sh("oc scheduler wait -o json").Expect(1, `"reason": "Suspended"`)
		b.AwaitGitOpsSees("Failed Degraded")
		b.Do(b.Says(configv1.OperatorProgressing, configv1.ConditionFalse, "Suspended"))
		b.Do(b.Says(configv1.OperatorDegraded, configv1.ConditionFalse, "AsExpected"))

		// The status goes on.
		b.SetConfig(header + "profiles: [{plugins: {bind: {disabled: [{name: DefaultBinder}]}}}]\n")
		b.AwaitDegraded("ConfigurationInvalid", "spec.suspend")
		b.SetConfig(header)
	})
	b.OneRevision(func() { setSuspend(b, false) })

	// That revision's settings were last seen with suspend set, which must not come back with them.
	b.OneRevision(func() { b.Sh("oc scheduler undo --to-revision $1", fmt.Sprint(running)).Expect(0, "Applied") })
}

// rewriteWhileSuspended leaves a node with kubeadm's own manifest, and says so.
func rewriteWhileSuspended(b bed) {
	node := b.NodeName(2)
	setSuspend(b, true)
	b.Sh("kubectl scheduler wait").Expect(0, "spec.suspend")
	rewriteManifest(b, node, b.Kubernetes())
	written := b.Manifest(node)

	awaitStatus(b, "spec.suspend to be false, before the scheduler on "+node)
	b.Sh("kubectl scheduler wait").Expect(1, "Suspended")
	if now := b.Manifest(node); now != written {
		b.T.Errorf("the operator has installed:\n%s", now)
	}

	setSuspend(b, false)
	awaitOverlay(b, node)
}
