package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/timing"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/standin"
)

// programsDir is where a node with a stand-in has the programs that `make build` wrote.
const programsDir = "/opt/bin"

// ShortTimings leave out waits that prove nothing on a stand-in.
// The timeouts stay as they are, since a busy machine would otherwise fail a sound revision.
func ShortTimings() timing.Timings {
	short := timing.Default()
	short.Rollout.MinReady = time.Second
	short.Rollout.MinReadyAfterRestart = 5 * time.Second
	short.Rollout.Probation = 30 * time.Second
	short.Rollout.ProvenGracePeriod = 10 * time.Second
	short.Rollout.DriftGracePeriod = 2 * time.Second
	short.Rollout.FirstRetry = time.Second
	short.Rollout.FailingCanaryInterval = 2 * time.Second
	short.Status.Replacement = 5 * time.Second
	return short
}

func (s *Sandbox) equipWithStandIn(node *host.Node, _ string) (map[string]string, error) {
	timings, err := json.Marshal(ShortTimings())
	node.Mounts[programsDir] = filepath.Dir(s.Program)
	node.Mounts[nodeTools] = s.Tools.ProgramsDir()
	node.HasNoContainerd = true
	node.Kubelet = []string{
		filepath.Join(programsDir, filepath.Base(s.Program)), standin.Command, node.Name, node.IP(),
		timing.Variable + "=" + string(timings),
	}

	files := map[string]string{"node/kubeconfig": s.kubeletKubeconfig(node.Name)}
	if s.IsKubeadm() {
		files["kubernetes/scheduler.conf"] = string(s.insideKubeconfig(s.CA().Client(SchedulerUser, Year)))
	}
	return files, err
}

// addKubeadmScheduler is all that kubeadm does on a stand-in. The rest of the control plane runs beside the nodes.
func (s *Sandbox) addKubeadmScheduler(ctx context.Context, node string) error {
	version := s.record.Kubernetes
	programs, err := s.Tools.Kubernetes(ctx, version)
	if err != nil {
		return err
	}
	image := KubeadmRepository + "/" + PlainScheduler + ":v" + version
	return errors.Join(
		s.addProgramImage(ctx, image, filepath.Join(programs, PlainScheduler)),
		s.giveRoles(ctx, node),
		s.WriteSchedulerManifest(ctx, node, version))
}

// unpackImage puts an image where every stand-in finds it.
func (s *Sandbox) unpackImage(ctx context.Context, name string, image v1.Image) error {
	dir := standin.ImageDir(s.Dir.Path("images"), name)
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}

	files := mutate.Extract(image)
	unpack := exec.CommandContext(ctx, "tar", "--extract", "--directory", dir)
	unpack.Stdin = files
	_, err := output(unpack)
	return errors.Join(err, files.Close())
}
