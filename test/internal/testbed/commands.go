package testbed

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Result is what a person sees of a command.
type Result struct {
	t              *testing.T
	command        string
	Stdout, Stderr string
	Exit           int
}

// Run runs a command to its end.
func Run(t *testing.T, command *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout = &stdout
	command.Stderr = &stderr
	err := command.Run()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{t, command.String(), stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Expect ends the test on another exit status, and fails it unless the output holds every phrase.
func (r Result) Expect(exit int, phrases ...string) Result {
	r.t.Helper()
	if r.Exit != exit {
		r.t.Fatalf("%s\nexited with %d, not %d:\n%s%s", r.command, r.Exit, exit, r.Stdout, r.Stderr)
	}
	Mentions(r.t, r.Stdout+r.Stderr, phrases...)
	return r
}

// Shell prepares a command line as an administrator types it, with the real oc and the plugin on PATH.
// The arguments are $1, $2 and so on.
func Shell(t *testing.T, kubeconfig, line string, args ...string) *exec.Cmd {
	t.Helper()
	oc := Must(Tools(t).OC(t.Context()))(t)
	bashArgs := append([]string{"-o", "pipefail", "-c", line, "bash"}, args...)
	command := exec.CommandContext(t.Context(), "bash", bashArgs...)

	path := []string{filepath.Dir(Program(t, "kubectl-scheduler")), filepath.Dir(oc), os.Getenv("PATH")}
	command.Env = []string{
		"KUBECONFIG=" + kubeconfig, "HOME=" + t.TempDir(),
		"PATH=" + strings.Join(path, ":"),
	}
	return command
}

// Sh runs a command line against the cluster. On kubeadm's, it also has kubectl and helm.
func (b Bed) Sh(line string, args ...string) Result {
	b.T.Helper()
	if b.IsKubeadm() {
		kubectl := Must(b.Tools.Kubectl(b.Ctx()))(b.T)
		helm := Must(b.Tools.Helm(b.Ctx()))(b.T)
		line = fmt.Sprintf("PATH=%q:%q:$PATH; %s", filepath.Dir(kubectl), filepath.Dir(helm), line)
	}
	return Run(b.T, Shell(b.T, b.Kubeconfig(), line, args...))
}

// OnNode runs a shell line on a node and returns what it prints.
func (b Bed) OnNode(node, line string, args ...string) string {
	b.T.Helper()
	return Must(b.Exec(b.Ctx(), node, append([]string{"sh", "-c", line, "sh"}, args...)...))(b.T)
}

// File writes a temporary file and returns its path.
func File(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Describe logs what is needed to understand a failure.
func (b Bed) Describe() {
	if len(b.Nodes()) == 0 {
		return
	}

	const script = `date; oc scheduler status; oc get nodes; oc get leases -n $1
		oc get pods -n $1 -o wide; oc get pods -n $2 -o wide
		oc get events -n $2 --sort-by=.lastTimestamp | tail -30; oc logs -n $2 deployment/$2 --tail=60`
	result := b.Sh(script, b.Layout().SchedulerNamespace, b.Layout().Operator.Namespace)
	b.T.Log("\n" + result.Stdout + result.Stderr)
}
