package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
)

// Inspection is what an image said of itself, or why it could not.
type Inspection struct {
	Image   bundle.Image
	Failure string
}

// Inspect runs the image's scheduler with --version and --help, so that the operator keeps no list of gates.
func (r PodRunner) Inspect(ctx context.Context, owner Owner, program bundle.Program) (Inspection, error) {
	name, labels := newRun(r.Layout, owner)
	defer cleanUp(ctx, r.Client, r.Layout, name)

	var containers []corev1.Container
	for _, flag := range []string{"version", "help"} {
		containers = append(containers, corev1.Container{
			Name:                     flag,
			Image:                    program.Image,
			ImagePullPolicy:          corev1.PullIfNotPresent,
			Command:                  append(program.ContainerCommand(r.Layout), "--"+flag),
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			SecurityContext:          probe.Confined(),
		})
	}

	pod := r.newPod(name, labels, containers...)
	pod.Spec.ServiceAccountName = cmp.Or(r.Layout.PullCheckAccount, pod.Spec.ServiceAccountName)
	process, err := r.create(ctx, pod)
	if err != nil {
		return Inspection{}, err
	}
	failure, err := process.complete(ctx)
	if errors.Is(err, errPull) {
		err = fmt.Errorf("%w; a static pod has no pull Secrets, so the node %s needs credentials of its own "+
			"for a private registry", err, r.Node)
	}
	if err != nil || failure != "" {
		return Inspection{Failure: failure}, err
	}

	output := map[string]string{}
	for _, container := range containers {
		if output[container.Name], err = process.firstOutput(ctx, container.Name); err != nil {
			return Inspection{}, err
		}
	}

	facts, err := bundle.ReadImage(program, output["version"], output["help"])
	if err != nil {
		return Inspection{Failure: err.Error()}, nil // The image is at fault, so this is a verdict.
	}
	return Inspection{Image: facts}, nil
}

// PullEverywhere has every ready node pull and run a program, so that none finds out after its scheduler has gone.
// It returns what one holds against the image, or "".
func (r PodRunner) PullEverywhere(ctx context.Context, owner Owner, program bundle.Program) (string, error) {
	nodes := r.ReadyNodes()
	failures := make([]string, len(nodes))
	pulls, ctx := errgroup.WithContext(ctx)
	for i, node := range nodes {
		there := r
		there.Node = node
		pulls.Go(func() error {
			inspection, err := there.Inspect(ctx, owner, program)
			if inspection.Failure != "" {
				failures[i] = fmt.Sprintf("the node %s cannot run the image %s: %s",
					node, program.Image, inspection.Failure)
			}
			return err
		})
	}
	err := pulls.Wait()
	return cmp.Or(failures...), err
}

// Validate has a Bundle's scheduler load its settings and exit. It returns the scheduler's complaint, or "".
// That is all that a scheduler can do while it is newer than the API server, whose kinds it would wait for.
func (r PodRunner) Validate(ctx context.Context, rendered bundle.Bundle) (string, error) {
	name, labels := newRun(r.Layout, CommandLine)
	defer cleanUp(ctx, r.Client, r.Layout, name)

	// The binder's keys exist only beside a scheduler that runs.
	launch := Launch{Name: name, Labels: labels, Bundle: rendered, Config: binderconfig.Without(rendered.Config())}
	if _, err := r.createFiles(ctx, launch); err != nil {
		return "", err
	}

	pod := r.schedulerPod(launch)
	scheduler := &pod.Spec.Containers[0]
	scheduler.Args = append(scheduler.Args, "--secure-port=0", "--write-config-to=/dev/null")
	scheduler.ReadinessProbe = nil

	process, err := r.create(ctx, pod)
	if err != nil {
		return "", err
	}
	complaint, err := process.complete(ctx)
	if complaint != "" || err != nil {
		return complaint, err
	}
	return ignoredGate(ctx, process)
}

// complete waits until every container has succeeded, or one has failed.
func (p *podProcess) complete(ctx context.Context) (failure string, err error) {
	hasEnded := func(ctx context.Context) (bool, error) {
		statuses, err := p.containers(ctx)
		if err != nil {
			return false, err
		}

		done := len(statuses) > 0
		for _, name := range slices.Sorted(maps.Keys(statuses)) {
			status := statuses[name]
			ended := status.State.Terminated
			if ended != nil && ended.ExitCode == 0 {
				continue
			}

			state, err := containerState(status)
			failure = state.Exit
			done = false
			if err != nil || failure != "" {
				return true, err
			}
		}
		return done, nil
	}

	err = wait.PollUntilContextTimeout(ctx, probe.PollInterval, pullLimit, false, hasEnded)
	if wait.Interrupted(err) {
		err = fmt.Errorf("the image did not run on %s in time: %w", p.Node, err)
	}
	return failure, err
}
