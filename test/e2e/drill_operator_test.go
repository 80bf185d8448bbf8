package e2e

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

// editConfig stores a valid configuration that differs from every earlier one.
func editConfig(b bed) {
	b.SetConfig(fmt.Sprint(header, "podMaxBackoffSeconds: ", 10+b.Latest(), "\n"))
}

// userConfig returns the stored configuration, or "".
func userConfig(b bed) string {
	in := testbed.Must(b.Inspect().Settings(b.Ctx()))(b.T).Inputs
	if file, exists := in.Part(in.Layout.Sources.Config); exists {
		return file.Text
	}
	written := in.Spec().Configuration
	if written == nil {
		return ""
	}
	config, _ := schedconfig.Complete(*written)
	return string(testbed.Must(yamldoc.Marshal(config))(b.T))
}

func killedWhileChecking(b bed) {
	operator := b.RestartOperator()
	editConfig(b)
	b.Converge()
	good := userConfig(b)

	b.Untouched(func() {
		// The schema of SchedulerSettings lets this through, and the checks do not.
		b.SetConfig(header + "profiles: [{plugins: {bind: {disabled: [{name: DefaultBinder}]}}}]\n")
		b.Signal(operator, "", "KILL")
		b.AwaitDegraded("ConfigurationInvalid", "at least one bind plugin")
		b.SetConfig(good)
		b.Converge()
	})
}

func killedWhileRehearsing(b bed) {
	operator := b.RestartOperator()
	b.OneRevision(func() {
		// While a canary's binding is refused, the operator goes on rehearsing.
		lift := b.Deny("CREATE", "pods/binding", "request.name.contains('canary')")
		editConfig(b)
		b.Eventually("a rehearsal", func() error {
			return testbed.Unless(len(b.Pods(b.Layout().Domain+"/rehearsal")) > 0, "none runs")
		})
		b.Signal(operator, "", "KILL")
		lift()
	})
}

func killedWhilePublishing(b bed) {
	operator := b.RestartOperator()
	b.OneRevision(func() {
		lift := b.Deny("UPDATE", "configmaps", "request.name == '"+bundle.PodConfigMap+"'")
		b.Untouched(func() {
			editConfig(b)
			b.Eventually("the configuration to be written without its pod", func() error {
				written := b.Sh("oc get configmap config -n $1 -o yaml", operandNS).Stdout
				edit := fmt.Sprint("podMaxBackoffSeconds: ", 10+b.Latest())
				return testbed.Unless(strings.Contains(written, edit), "it is:\n%s", written)
			})
			b.Signal(operator, "", "KILL")
		})
		lift()
	})
}

func killedWhileRolling(b bed) {
	operator := b.RestartOperator()
	b.OneRevision(func() {
		next := b.Latest() + 1
		editConfig(b)
		awaitSchedulerAt(b, next)
		b.Signal(operator, "", "KILL")
	})
}

func killedWhileRollingBack(b bed) {
	operator := b.RestartOperator()
	good := b.Latest()
	b.SetArguments(crashingArguments(b))
	b.AwaitDegraded("RolledBack")
	b.Signal(operator, "", "KILL")
	awaitRollback(b, good)
	b.SetArguments("")
}

func twoOperators(b bed) {
	namespace := b.Layout().Operator.Namespace
	b.ScaleOperator(2)
	b.Sh("oc rollout status -n $1 deployment/$1 --timeout=4m", namespace).Expect(0)
	b.OneRevision(func() {
		next := b.Latest() + 1
		editConfig(b)
		awaitSchedulerAt(b, next)
		// The one that waited takes over in the middle.
		b.Do(b.Kube.CoreV1().Pods(namespace).Delete(b.Ctx(), b.RunningOperator().Name, metav1.DeleteOptions{}))
	})
	b.ScaleOperator(1)
	b.RunningOperator()
}
