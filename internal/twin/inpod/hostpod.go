package inpod

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/rpc"
	"net/rpc/jsonrpc"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// The subcommands of the operator's program that a Host's pod runs.
const (
	// CopyCommand copies the program to a file. It is static, so it then runs in the scheduler's image.
	CopyCommand = "copy-program"
	// HostCommand calls ServeHost.
	HostCommand = "host-twins"
)

const (
	// hostLifetime ends the pod of a command that was killed.
	hostLifetime = time.Hour
	// statusLimit is how long the kubelet gets to say why a pod has fallen silent.
	statusLimit = 10 * time.Second
)

// hostPod has no credentials, and no part in its node's network.
type hostPod struct {
	*run.Pod
	client *rpc.Client
}

func hostPodFor(group run.Group, node string, scheduler twin.Scheduler) *corev1.Pod {
	const program = Dir + "/twin"
	shared := corev1.VolumeMount{Name: "twin", MountPath: Dir}

	copier := group.Subcommand(CopyCommand, program)
	copier.VolumeMounts = []corev1.VolumeMount{shared}

	host := container(TwinContainer, scheduler.Image, twinMemory+schedulerMemory)
	host.Command = []string{program, HostCommand, "--"}
	host.Args = scheduler.Program().ContainerCommand(group.Layout)
	host.Env = append(host.Env, corev1.EnvVar{Name: "TMPDIR", Value: Dir})
	host.VolumeMounts = []corev1.VolumeMount{shared}
	host.Stdin = true
	host.StdinOnce = true

	pod := group.NewPod(node, host)
	pod.Spec.HostNetwork = false
	pod.Spec.ActiveDeadlineSeconds = new(int64(hostLifetime.Seconds()))
	pod.Spec.InitContainers = []corev1.Container{copier}
	emptyDir := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	pod.Spec.Volumes = []corev1.Volume{{Name: shared.Name, VolumeSource: emptyDir}}
	if scheduler.FilesCopy != "" {
		run.Mount(pod, &pod.Spec.Containers[0], check.FilesDir, run.SecretFiles(scheduler.FilesCopy))
	}
	return pod
}

func startHostPod(ctx context.Context, h *Host, scheduler twin.Scheduler) (_ *hostPod, err error) {
	group := h.NewGroup()
	defer func() {
		if err != nil {
			group.CleanUp(ctx)
		}
	}()

	pod, err := group.Start(ctx, hostPodFor(group, h.Node, scheduler))
	if err != nil {
		return nil, err
	}
	starting, cancel := context.WithTimeout(ctx, run.PullLimit)
	defer cancel()
	_, err = pod.Await(starting, func(statuses run.Statuses) (bool, error) {
		if !statuses.HasSucceeded(CopyCommand) {
			return false, statuses.FirstError(CopyCommand)
		}
		return statuses[TwinContainer].State.Running != nil, statuses.FirstError(TwinContainer)
	})
	if stopped, isImagesFault := run.AsStopped(err); isImagesFault && stopped.Container == TwinContainer {
		return nil, &twin.ExitError{Line: stopped.Line}
	}
	if err != nil {
		return nil, err
	}

	stream, err := attach(ctx, h, group.Name)
	if err != nil {
		return nil, err
	}
	return &hostPod{pod, jsonrpc.NewClient(stream)}, nil
}

// attach returns the container's standard input and output. They outlast the context, which is only one Task's.
func attach(ctx context.Context, h *Host, pod string) (net.Conn, error) {
	options := &corev1.PodAttachOptions{Container: TwinContainer, Stdin: true, Stdout: true}
	location := h.Client.CoreV1().RESTClient().Get().Namespace(h.Layout.Namespace).Resource("pods").Name(pod).
		SubResource("attach").VersionedParams(options, scheme.ParameterCodec).Timeout(0).URL()
	attachment, err := remotecommand.NewWebSocketExecutor(h.Config, http.MethodGet, location.String())
	if err != nil {
		return nil, err
	}

	ours, theirs := net.Pipe()
	stream := &attachedStream{Conn: ours}
	go func() {
		streams := remotecommand.StreamOptions{Stdin: theirs, Stdout: theirs}
		stream.failure.Store(new(attachment.StreamWithContext(context.WithoutCancel(ctx), streams)))
		theirs.Close()
	}()
	return stream, nil
}

// attachedStream fails with the reason for which the attachment has ended, such as a missing permission.
type attachedStream struct {
	net.Conn
	failure atomic.Pointer[error]
}

func (s *attachedStream) Read(into []byte) (int, error) {
	count, err := s.Conn.Read(into)
	return count, s.explain(err)
}

func (s *attachedStream) Write(from []byte) (int, error) {
	count, err := s.Conn.Write(from)
	return count, s.explain(err)
}

func (s *attachedStream) explain(err error) error {
	if failure := s.failure.Load(); err != nil && failure != nil {
		return cmp.Or(*failure, err)
	}
	return err
}

// explainSilence returns why the pod has ended, if its kubelet soon tells, and otherwise the error of the call.
func (p *hostPod) explainSilence(ctx context.Context, callErr error) error {
	ctx, cancel := context.WithTimeout(ctx, statusLimit)
	defer cancel()

	_, err := p.Await(ctx, func(statuses run.Statuses) (bool, error) {
		return false, statuses.FirstError(TwinContainer)
	})
	switch {
	case errors.Is(err, run.ErrTooLong):
		return fmt.Errorf("a twin may run on a control-plane node for only %s; use --scheduler-version", hostLifetime)
	case ctx.Err() != nil:
		return fmt.Errorf("the twin's pod cannot be reached: %w", callErr)
	}
	return fmt.Errorf("the twin stopped: %w", err)
}

func (p *hostPod) close(ctx context.Context) {
	_ = p.client.Close() // The connection may have ended already.
	p.CleanUp(ctx)
}
