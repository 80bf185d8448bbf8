// Command bench measures an operator's speed and cost on the sandbox. docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/tools"
)

type bench struct {
	*sandbox.Sandbox
	runs, workers int
	results       results
}

func main() {
	var b bench
	binary := flag.String("operator-binary", "bin/"+openshift.OperatorProgram, "The operator to measure")
	flag.IntVar(&b.runs, "runs", 5, "Samples of each figure")
	flag.IntVar(&b.workers, "workers", 5000, "Worker nodes of the large cluster")
	flag.Parse()

	klog.LogToStderr(false)
	klog.SetOutput(io.Discard)

	err := b.run(*binary)
	b.results.print(os.Stdout)
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func (b *bench) run(binary string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	program, programErr := filepath.Abs("bin/sandbox")
	binary, binaryErr := filepath.Abs(binary)
	if err := errors.Join(programErr, binaryErr); err != nil {
		return err
	}

	missing := sandbox.Missing(ctx, program)
	if missing != "" {
		return fmt.Errorf("the benchmark runs on real nodes, which need %s", missing)
	}

	dir, err := os.MkdirTemp("", "sandbox-")
	if err != nil {
		return err
	}

	options := sandbox.Options{Dir: host.Dir(dir), Program: program, Progress: os.Stderr}
	defer func() { err = errors.Join(err, sandbox.Down(options)) }()

	cluster := sandbox.Cluster{Nodes: 3, Kubernetes: tools.KubernetesVersion, Owner: os.Getpid()}
	b.Sandbox, err = sandbox.Start(ctx, options, cluster)
	if err != nil {
		return err
	}

	release, err := b.NewRelease(ctx, binary, tools.KubernetesVersion)
	if err != nil {
		return err
	}
	if err := b.Install(ctx, release); err != nil {
		return err
	}

	for _, measure := range []func(context.Context) error{b.rollouts, b.atRest, b.atScale} {
		if err := measure(ctx); err != nil {
			return err
		}
	}
	return nil
}

// rest lets time pass, for a measurement or for the last one's aftermath.
func rest(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
