package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/tooling/release"
)

// assets is the bootstrap machine's working folder, which bootkube mounts as /assets.
const assets = "/var/opt/openshift"

// Bootstrap does what OpenShift's bootkube does for the scheduler, on a bootstrap machine or on the only node.
func (s *Sandbox) Bootstrap(ctx context.Context, r Release) error {
	// Another operator's render may need files that only its own image has.
	operatorImage, err := s.OperatorImage(ctx, s.ownOperator())
	if err != nil {
		return err
	}

	machine := s.Nodes()[0]
	if s.hasBootstrapMachine() {
		machine = bootstrapMachine
		if err := s.createMachine(ctx, machine); err != nil {
			return err
		}
		if err := s.importImages(ctx, machine, PauseImage, r.Image, operatorImage); err != nil {
			return err
		}
	}

	if s.HasStandIns() {
		_, err = s.Exec(ctx, machine, renderCommand(programsDir+"/"+openshift.OperatorProgram, r.Image, assets)...)
	} else {
		_, err = s.RunOperatorImage(ctx, machine, renderCommand(release.OperatorPath, r.Image, "/assets")...)
	}
	if err != nil {
		return fmt.Errorf("render: %w", err)
	}
	return s.startRendered(ctx, machine)
}

// hasBootstrapMachine is false where the first node runs the bootstrap scheduler, which the operator then replaces.
func (s *Sandbox) hasBootstrapMachine() bool { return s.record.Nodes > 1 && !s.HasStandIns() }

func renderCommand(program, image, assetsDir string) []string {
	return []string{
		program, "render",
		"--manifest-image=" + image,
		"--asset-input-dir=" + assetsDir + "/tls",
		"--asset-output-dir=" + assetsDir + "/kube-scheduler-bootstrap",
		"--config-output-file=" + assetsDir + "/kube-scheduler-bootstrap/config",
	}
}

// RunOperatorImage runs this build's image on a machine that has it, as `podman run IMAGE ARGS` would.
func (s *Sandbox) RunOperatorImage(ctx context.Context, machine string, args ...string) (string, error) {
	name, nameErr := s.OperatorImage(ctx, s.ownOperator())
	image, imageErr := s.operatorImage(ctx, s.ownOperator())
	_, assetsErr := s.Exec(ctx, machine, "mkdir", "-p", assets+"/tls")
	if err := errors.Join(nameErr, imageErr, assetsErr); err != nil {
		return "", err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return "", err
	}

	// podman puts the arguments after the entry point, where ctr puts them in its place.
	run := []string{
		"ctr", "--namespace=k8s.io", "run", "--rm", "--net-host",
		"--mount=type=bind,src=" + assets + ",dst=/assets,options=rbind:rw", name, "operator-command",
	}
	return s.Exec(ctx, machine, slices.Concat(run, file.Config.Entrypoint, args)...)
}

func (s *Sandbox) startRendered(ctx context.Context, machine string) error {
	read := func(name string) (string, error) {
		return s.Exec(ctx, machine, "cat", assets+"/kube-scheduler-bootstrap/"+name)
	}
	namespace, namespaceErr := read("manifests/00_openshift-kube-scheduler-ns.yaml")
	config, configErr := read("config")
	pod, podErr := read("bootstrap-manifests/kube-scheduler-pod.yaml")
	if err := errors.Join(namespaceErr, configErr, podErr, s.Apply(ctx, namespace)); err != nil {
		return err
	}

	s.say("Starting the bootstrap scheduler on %s", machine)
	kubeconfig := s.insideKubeconfig(s.CA().Client(SchedulerUser, Year))
	return errors.Join(
		s.WriteFile(ctx, machine, "/etc/kubernetes/bootstrap-configs/kube-scheduler-config.yaml", []byte(config)),
		s.WriteFile(ctx, machine, "/etc/kubernetes/bootstrap-secrets/kubeconfig", kubeconfig),
		s.WriteFile(ctx, machine, ManifestPath, []byte(pod)))
}
