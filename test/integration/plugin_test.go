package integration

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/testbed"
)

func TestCheckPlacesFindingsHoweverTheFileIsSaved(t *testing.T) {
	file := testbed.File(t, "config.yaml", header+"paralelism: 4\n")
	const asConfigMap = "oc create configmap kube-scheduler-config -n openshift-config --from-file=$1 " +
		"--dry-run=client --server=https://127.0.0.1:1 "
	for convert, line := range map[string]int{
		"cat $1":                               3,
		`printf '\xef\xbb\xbf'; cat $1`:        3,
		`sed 's/$/\r/' $1 | iconv -t UTF-16`:   3,
		asConfigMap + "-o yaml":                6,
		asConfigMap + "-o json | unexpand -t4": 10,
		`printf 'apiVersion: v1\nkind: List\nitems:\n-\n'; ` + asConfigMap + "-o yaml | sed 's/^/  /'": 10,
	} {
		var result struct{ Findings finding.List }
		printed := sh(t, "("+convert+") | oc scheduler check -f - -o json", file).Expect(1).Stdout
		err := json.Unmarshal([]byte(printed), &result)
		if err != nil || len(result.Findings) != 1 {
			t.Fatalf("%s: %v\n%s", convert, err, printed)
		}

		f := result.Findings[0]
		inPlace := f.Source == "<stdin>" && f.Line == line
		if !inPlace || f.Field != "paralelism" {
			t.Errorf("%s: got %+v", convert, f)
		}
	}
}

func TestCheck(t *testing.T) {
	check := func(text, flags string) testbed.Result {
		return sh(t, "oc scheduler check -f $1 "+flags, testbed.File(t, "file.yaml", text))
	}
	binary := "--scheduler-binary " + schedulerBinary(t, tools.KubernetesVersion)

	const absentPlugin = header + "profiles: [{plugins: {permit: {enabled: [{name: Coscheduling}]}}}]\n"
	check(absentPlugin, "").Expect(0, "OK", "Not checked")
	check(absentPlugin, binary).Expect(1, "file.yaml", `"Coscheduling" does not exist`)
	check(header, "--scheduler-binary /bin/true").Expect(2, "is not a kube-scheduler")

	const withElection = header + "leaderElection: {leaseDuration: 30s}\n"
	check(withElection, "-o yaml").Expect(0, "severity: warning", "line: 3")
	check(withElection, "--strict").Expect(1, "file.yaml:3: warning: leaderElection")
	check("", "").Expect(1, "empty")

	const withPolicy = "{apiVersion: config.openshift.io/v1, kind: Scheduler, metadata: {name: cluster},\n" +
		" spec: {policy: {name: a}}}"
	check(withPolicy, "").Expect(1, "file.yaml:2", "oc scheduler migrate")

	flags := testbed.Examples(t)["flags.yaml"]
	check(flags, binary).Expect(0)
	check(strings.Replace(flags, "log-flush-frequency", "secure-port", 1), "").
		Expect(1, "file.yaml:11", "the operator owns")
	check(strings.Replace(flags, "10s", "null", 1), "").Expect(1, "must be a string")
	check(strings.Replace(flags, "Managed", "managed", 1), "").Expect(1, "file.yaml:7", "managementState")

	policy := testbed.Root("test/testdata/policies/regions-and-zones.yaml")
	sh(t, "oc scheduler check -f $1", policy).Expect(1, "oc scheduler migrate")

	printed := check(header+"\"a\\e[2Jb\": 1\n", "").Expect(1).Stdout
	if strings.Contains(printed, "\x1b") {
		t.Errorf("a pipe gets an escape sequence: %q", printed)
	}

	sh(t, "oc scheduler check -f /absent").Expect(2, "no such file")
	sh(t, "oc scheduler check").Expect(2, "-f")
}

func TestHelpAndCompletion(t *testing.T) {
	for _, command := range []string{
		"check", "diff", "apply", "wait", "history", "undo", "status", "migrate", "why", "verify",
	} {
		sh(t, "oc scheduler $1 --help", command).Expect(0, "Examples:", "oc scheduler "+command)
	}
	sh(t, "oc __complete scheduler mig").Expect(0, "migrate")
}

func TestColourNeedsATerminal(t *testing.T) {
	if _, err := exec.LookPath("script"); err != nil {
		testbed.CannotRun(t, "script, from util-linux")
	}
	for environment, coloured := range map[string]bool{"TERM=xterm": true, "TERM=xterm NO_COLOR=1": false} {
		file := testbed.File(t, "a.yaml", header)
		printed := sh(t, `env $1 script -qec "oc scheduler check -f $2" /dev/null`, environment, file).
			Expect(0, "OK").Stdout
		if strings.Contains(printed, "\x1b[") != coloured {
			t.Errorf("with %s it prints %q", environment, printed)
		}
	}
}

func pluginTrouble(b bed) {
	file := testbed.File(b.T, "config.yaml", header)
	nobody := testbed.File(b.T, "kubeconfig", string(b.HostKubeconfig(b.CA().Client("nobody", sandbox.Year))))
	for _, command := range []string{
		"status", "verify", "diff -f $1", "apply -f $1", "check --server-side -f $1",
		"wait", "history", "undo", "diff --revision 1", "check --from-cluster",
	} {
		sh(b.T, "oc scheduler "+command, file).Expect(2, "no cluster is configured")
		b.Sh("oc scheduler "+command+" --server=https://127.0.0.1:1", file).Expect(2, "cannot reach the cluster")
		b.Sh("oc scheduler "+command+" --kubeconfig=$2", file, nobody).Expect(2, "no permission", "nobody")
		b.Sh("oc scheduler "+command, file).Expect(2, "does not run kube-scheduler-operator")
	}
}
