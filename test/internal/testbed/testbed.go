// Package testbed gives tests a sandbox, and words to drive it with. Whatever fails here fails the test.
package testbed

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/tools"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
)

// Timeout bounds every wait. It is far above what anything takes, so that a busy machine passes.
const Timeout = 4 * time.Minute

// Bed is a sandbox in the hands of one test.
type Bed struct {
	*sandbox.Sandbox
	T *testing.T
	// followsFailure says that an earlier step on the cluster has failed.
	followsFailure bool
}

// Root is the checkout, seen from a test's package under test/.
func Root(names ...string) string {
	root, _ := filepath.Abs("../..")
	return filepath.Join(append([]string{root}, names...)...)
}

// Program returns the path of a program that `make build` wrote.
func Program(t *testing.T, name string) string {
	t.Helper()
	path := Root("bin", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("run `make build` first: %v", err)
	}
	return path
}

// CannotRun skips a test loudly, or fails it under CI=true.
func CannotRun(t *testing.T, missing string) {
	t.Helper()
	message := fmt.Sprintf("!!! %s CANNOT RUN on this machine: it needs %s", t.Name(), missing)
	if os.Getenv("CI") == "true" {
		t.Fatal(message)
	}
	fmt.Fprintln(os.Stderr, message)
	t.SkipNow()
}

// Tools is the cache of real programs.
func Tools(t *testing.T) tools.Cache {
	t.Helper()
	return Must(tools.NewCache(os.Stderr))(t)
}

// Start runs a cluster with no scheduler until the test ends. With no nodes it needs no root.
func Start(t *testing.T, nodes int, kubernetes string) Bed {
	t.Helper()
	return start(t, sandbox.Cluster{Nodes: nodes, Kubernetes: kubernetes})
}

// StartWithStandIns is Start for nodes whose kubelets are stand-ins. The operator will run with sandbox.ShortTimings.
func StartWithStandIns(t *testing.T, nodes int, kubernetes string) Bed {
	t.Helper()
	return start(t, sandbox.Cluster{StandIns: true, Nodes: nodes, Kubernetes: kubernetes})
}

func start(t *testing.T, cluster sandbox.Cluster) Bed {
	t.Helper()
	klog.LogToStderr(false)
	klog.SetOutput(io.Discard)

	options := sandbox.Options{Program: Program(t, "sandbox"), Progress: t.Output()}
	if cluster.Nodes > 0 {
		missing := sandbox.Missing(t.Context(), options.Program)
		if missing != "" {
			CannotRun(t, missing)
		}
	}

	options.Dir = host.Dir(Must(os.MkdirTemp("", "sandbox-"))(t))
	t.Cleanup(func() {
		if err := sandbox.Down(options); err != nil {
			t.Errorf("the sandbox does not go down: %v", err)
		}
	})

	cluster.Owner = os.Getpid()
	return Bed{Sandbox: Must(sandbox.Start(t.Context(), options, cluster))(t), T: t}
}

// Ctx ends with the test.
func (b Bed) Ctx() context.Context { return b.T.Context() }

// Do ends the test on an error.
func (b Bed) Do(err error) {
	b.T.Helper()
	if err != nil {
		b.T.Fatal(err)
	}
}

// Must takes a call's results, and returns its value or ends the test: Must(call())(t).
func Must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Eventually waits until a check passes, and returns how long that took.
func (b Bed) Eventually(what string, check func() error) time.Duration {
	b.T.Helper()
	if b.followsFailure {
		return b.Within(timeoutAfterFailure, what, check)
	}
	return b.Within(Timeout, what, check)
}

// Within is Eventually for what is slow by design.
func (b Bed) Within(limit time.Duration, what string, check func() error) time.Duration {
	b.T.Helper()
	start := time.Now()
	var last error
	ctx, cancel := context.WithTimeout(b.Ctx(), limit)
	defer cancel()

	// Quick at first, then slow enough to leave a small machine to the cluster.
	pace := wait.Backoff{Duration: 50 * time.Millisecond, Factor: 1.5, Steps: 10, Cap: time.Second}
	err := pace.DelayFunc().Until(ctx, true, true, func(context.Context) (bool, error) {
		last = check()
		return last == nil, nil
	})
	if err != nil {
		b.T.Fatalf("waiting for %s: %v", what, last)
	}
	return time.Since(start).Round(100 * time.Millisecond)
}

// Unless returns an error if a condition does not hold.
func Unless(condition bool, format string, args ...any) error {
	if condition {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// Mentions fails the test unless the text holds every phrase, in any letter case.
func Mentions(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.ToLower(text), strings.ToLower(phrase)) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}
