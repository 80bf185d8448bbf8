package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
)

// Inspection is what an image's --version and --help have shown, or why the image cannot run a scheduler.
type Inspection struct {
	Image   bundle.Image
	Failure string
}

// InspectBinary runs a scheduler on this machine with --version and --help.
func InspectBinary(ctx context.Context, binary string) (bundle.Image, error) {
	var outputs []string
	for _, flag := range []string{"--version", "--help"} {
		output, err := Command{Program: binary, Args: []string{flag}}.Complete(ctx)
		if stopped, isOwnFault := AsStopped(err); isOwnFault {
			err = fmt.Errorf("cannot run %s %s: %s", binary, flag, stopped.Line)
		}
		if err != nil {
			return bundle.Image{}, err
		}
		outputs = append(outputs, output)
	}

	image, err := bundle.ReadImage(bundle.Program{Image: binary}, outputs[0], outputs[1])
	if err != nil {
		return image, fmt.Errorf("%s is not a kube-scheduler: %w", binary, err)
	}
	return image, nil
}

// Inspect runs an image's scheduler with --version and --help, so that the operator keeps no list of feature gates.
func (c Cluster) Inspect(ctx context.Context, node string, program bundle.Program) (Inspection, error) {
	group := c.NewGroup()
	defer group.CleanUp(ctx)

	withFlag := func(name string) corev1.Container {
		return Container(name, program.Image, append(program.ContainerCommand(c.Layout), "--"+name)...)
	}
	wanted := group.NewPod(node, withFlag("version"), withFlag("help"))
	wanted.Spec.ServiceAccountName = cmp.Or(c.Layout.PullCheckAccount, wanted.Spec.ServiceAccountName)

	pod, err := group.Complete(ctx, wanted)
	if stopped, isImagesFault := AsStopped(err); isImagesFault {
		return Inspection{Failure: stopped.Line}, nil
	}
	if errors.Is(err, errPull) {
		err = fmt.Errorf("%w; a static pod has no pull Secrets, so the node %s needs credentials of its own "+
			"for a private registry", err, node)
	}
	if err != nil {
		return Inspection{}, err
	}

	version, versionErr := pod.Output(ctx, "version")
	help, helpErr := pod.Output(ctx, "help")
	if err := cmp.Or(versionErr, helpErr); err != nil {
		return Inspection{}, err
	}
	image, err := bundle.ReadImage(program, version, help)
	if err != nil {
		return Inspection{Failure: err.Error()}, nil // The image is at fault, so this is a verdict.
	}
	return Inspection{Image: image}, nil
}

// InspectEverywhere inspects an image on every ready node, so that no node finds it unusable only after its scheduler
// has stopped. It returns the Failure of the first node that has one.
func (c Cluster) InspectEverywhere(ctx context.Context, program bundle.Program) (Inspection, error) {
	nodes := c.ReadyNodes()
	inspections := make([]Inspection, len(nodes))
	pulls, ctx := errgroup.WithContext(ctx)
	for i, node := range nodes {
		pulls.Go(func() (err error) {
			inspections[i], err = c.Inspect(ctx, node, program)
			return err
		})
	}
	err := pulls.Wait()

	var last Inspection
	for i, node := range nodes {
		if last = inspections[i]; last.Failure != "" {
			last.Failure = fmt.Sprintf("the node %s cannot run the image %s: %s", node, program.Image, last.Failure)
			return last, nil
		}
	}
	return last, err
}
