package e2e

import (
	"errors"
	"os/exec"
	"path/filepath"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/observe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

const (
	previousMinor = "1.33.4"
	withoutFix    = "1.24.3"
)

func testSchedulerUpgrade(t *testing.T) {
	b := testbed.StartWithStandIns(t, 3, previousMinor)
	b.Do(b.Install(b.Ctx(), b.Release(previousMinor)))
	b.Step("the live settings are checked against the next scheduler", checkBeforeUpgrade)
	b.Step("a newer scheduler waits for the API server, then rolls out", upgradeAfterAPIServer)
	b.Step("bad releases leave the old one running", badReleases)
}

func versions(b bed) observe.Moment {
	return observe.Moment{Operator: testbed.Must(b.ClusterOperator())(b.T).Status}
}

// awaitRelease waits for a release that carries the newest scheduler.
func awaitRelease(b bed, release string) {
	b.T.Helper()
	b.Eventually("the release "+release, func() error {
		now := versions(b)
		hasArrived := now.Version("operator") == release && now.Version("kube-scheduler") == tools.KubernetesVersion
		return errors.Join(b.Converged(), testbed.Unless(hasArrived, "the versions are %v", now.Operator.Versions))
	})
}

func checkBeforeUpgrade(b bed) {
	programs := testbed.Must(b.Tools.Kubernetes(b.Ctx(), tools.KubernetesVersion))(b.T)
	binary := filepath.Join(programs, "kube-scheduler")
	next := testbed.Must(b.SchedulerImage(b.Ctx(), tools.KubernetesVersion))(b.T)

	// 1.34 no longer lets this gate be switched off.
	const gate = "NodeSwap"
	b.OneRevision(func() { b.SetArguments(`{"feature-gates":"` + gate + `=false"}`) })
	b.Untouched(func() {
		b.Sh("oc scheduler check --from-cluster").Expect(0, "OK")
		b.Sh("oc scheduler check --from-cluster --image $1", next).Expect(1, "1.34.3 refuses it", gate)
		b.Sh("oc scheduler check --from-cluster --scheduler-binary $1", binary).Expect(1, "1.34.3 refuses it", gate)

		b.Sh("oc scheduler apply -f - <<< $1", testbed.Settings("{image: "+next+"}")).
			Expect(1, "VersionSkew", "newer than the API server", "spec.image")
		b.Sh("oc delete schedulersettings cluster && oc scheduler wait").Expect(0, "Ready")
	})

	b.OneRevision(func() { b.SetArguments("") })
	b.Sh("oc scheduler check --from-cluster --image $1", next).Expect(0, "1.34.3 loads the settings")
	withBinder := testbed.Settings("{keepRoomAfterBindingError: true}")
	b.Sh("oc scheduler check --image $1 -f - <<< $2", next, withBinder).Expect(0, "1.34.3 loads the settings")
	b.AwaitTidy()
}

func upgradeAfterAPIServer(b bed) {
	const next = "0.2.0-sandbox"
	allAPIServersRun := func(version string) {
		b.Do(b.Apply(b.Ctx(), "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, "+
			"metadata: {name: kube-apiserver}, spec: {}}"))
		b.Sh(`oc patch clusteroperator kube-apiserver --subresource=status --type=merge -p "$1"`,
			`{"status":{"versions":[{"name":"kube-apiserver","version":"`+version+`"}]}}`).Expect(0)
	}

	allAPIServersRun("1.33.9")
	b.Watched(observe.Allowance{}, func() {
		b.Untouched(func() {
			upgrade := exec.Command(b.Program, "--dir", string(b.Dir), "upgrade",
				"--scheduler-version", tools.KubernetesVersion)
			testbed.Run(b.T, upgrade).Expect(0, next)
			b.AwaitProgressing("WaitingForAPIServer", next, "1.34", previousMinor)
			now := versions(b)
			if now.Version("raw-internal") != next || now.Version("kube-scheduler") != previousMinor {
				b.T.Errorf("while waiting, the versions are %v", now.Operator.Versions)
			}

			// The server that answers is upgraded first, and the others behind the load balancer later.
			b.Do(errors.Join(b.Stop(sandbox.ControllerManager), b.Stop(sandbox.APIServer)))
			b.Do(errors.Join(b.StartAPIServer(b.Ctx(), tools.KubernetesVersion), b.StartControllerManager(b.Ctx())))
			b.AwaitProgressing("WaitingForAPIServer", "1.33.9")
		})
	})

	b.Watched(observe.Allowance{}, func() {
		allAPIServersRun(tools.KubernetesVersion)
		awaitRelease(b, next)
	})

	b.Sh(`oc get kubescheduler cluster -o 'jsonpath={.status.conditions[?(@.type=="FailureHandlingFixesCarried")]}'`).
		Expect(0, `"status":"True"`, "SchedulerError (kubernetes#111999): carried; probe passed", "NominatedNode")
}

func badReleases(b bed) {
	b.Sandbox = testbed.Must(sandbox.Open(b.Ctx(), b.Options))(b.T) // The program has made a release since.
	running := versions(b).Version("operator")

	refused := func(r sandbox.Release, reason string, phrases ...string) {
		b.T.Helper()
		b.Do(b.ApplyRelease(b.Ctx(), r))
		b.AwaitDegraded(reason, append(phrases, "is running on 3 of 3 nodes")...)
		b.AwaitProgressing("Blocked", r.Version)
		b.Do(b.Says(configv1.OperatorDegraded, configv1.ConditionTrue, reason, phrases...))
	}
	with := func(image string) sandbox.Release {
		r := b.Release(tools.KubernetesVersion)
		r.Image = image
		return r
	}
	script := func(tag, text string) string {
		program := []release.File{
			{Path: "/usr/bin/hyperkube", Content: []byte("#!/bin/bash\n" + text), Executable: true},
		}
		return testbed.Must(b.HyperkubeImage(b.Ctx(), tag, program))(b.T)
	}

	allowed := observe.Allowance{Reasons: []string{"FixMissing", "ImageUnusable", "VersionSkew", "RehearsalBlocked"}}
	b.Watched(allowed, func() {
		b.Untouched(func() {
			old := b.Release(withoutFix)
			refused(old, "FixMissing", "SchedulerError", "autoscalers", "1.24.5")
			refused(with(script("broken", "echo 'Error: built wrongly' >&2; exit 1")), "ImageUnusable", "built wrongly")
			refused(with(old.Image), "FixMissing", "kube-scheduler "+withoutFix)
			twoBehind := script("two-behind", "echo Kubernetes v1.32.3+abc1234")
			refused(with(twoBehind), "VersionSkew", "1.32.3", "more than one minor")
			b.Do(b.ApplyRelease(b.Ctx(), with("localhost/hyperkube:missing")))
			b.AwaitProgressing("Rehearsing", "localhost/hyperkube:missing cannot be pulled")
		})
	})

	now := versions(b)
	if now.Version("operator") != running || now.Version("kube-scheduler") != tools.KubernetesVersion {
		b.T.Errorf("the versions moved to %v", now.Operator.Versions)
	}
}
