package standin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/test/internal/sandbox/host"
)

// ImageDir names the folder with an image's files.
func ImageDir(images, image string) string {
	return filepath.Join(images, strings.NewReplacer("/", "_", ":", "_").Replace(image))
}

// sleep is what a container without a command runs. The sandbox's pause image is the only one that needs none.
var sleep = []string{"/bin/sleep", "infinity"}

// start runs the container's command in its image, with its volumes.
func (c *container) start(ctx context.Context) (*exec.Cmd, error) {
	output, outputErr := os.Create(c.logFile())
	if err := errors.Join(outputErr, os.WriteFile(c.messageFile(), nil, 0o600)); err != nil {
		return nil, err
	}
	defer output.Close()

	variables := c.variables()
	var args []string
	for _, arg := range slices.Concat(c.Command, c.Args) {
		args = append(args, expand(arg, variables))
	}
	if args == nil {
		args = sleep
	}
	program, err := c.findProgram(args[0])
	if err != nil {
		return nil, err
	}

	command := exec.CommandContext(ctx, program, args[1:]...)
	command.Env = slices.Clone(c.worker.environment)
	for name, value := range variables {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Dir = "/"
	command.Stdout = output
	command.Stderr = output
	if c.Stdin {
		input, inputErr := command.StdinPipe()
		fromContainer, stdout, outputErr := os.Pipe()
		if err := errors.Join(inputErr, outputErr); err != nil {
			return nil, err
		}
		defer stdout.Close()
		command.Stdout = stdout
		c.terminal.Store(&terminal{input, fromContainer})
	}
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	gracePeriod := time.Duration(ptr.Deref(c.worker.pod.Spec.TerminationGracePeriodSeconds, 30)) * time.Second
	command.WaitDelay = max(gracePeriod, time.Second)

	started := make(chan error)
	go func() {
		// The thread stays locked, so it ends with this goroutine, and only the child keeps its mounts.
		runtime.LockOSThread()
		root, err := c.mountRoot()
		if err == nil {
			command.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Cloneflags: syscall.CLONE_NEWPID}
			err = command.Start()
		}
		started <- err
	}()
	return command, <-started
}

func (c *container) findProgram(name string) (string, error) {
	isInVolume := func(volume corev1.VolumeMount) bool { return strings.HasPrefix(name, volume.MountPath) }
	if slices.ContainsFunc(c.VolumeMounts, isInVolume) {
		return name, nil
	}
	for _, dir := range []string{"/usr/bin", "/bin", "/"} {
		if _, err := os.Stat(filepath.Join(ImageDir(ImagesDir, c.Image), dir, name)); err == nil {
			return filepath.Join(dir, name), nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

func (c *container) variables() map[string]string {
	variables := map[string]string{
		"PATH":                    "/usr/bin:/bin",
		"KUBERNETES_SERVICE_HOST": host.ServiceIP,
		"KUBERNETES_SERVICE_PORT": host.APIPort,
	}
	for _, variable := range c.Env {
		variables[variable.Name] = expand(variable.Value, variables)
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil {
			variables[variable.Name] = c.worker.field(from.FieldRef)
		}
	}
	return variables
}

// field is the downward API.
func (w *worker) field(selector *corev1.ObjectFieldSelector) string {
	return map[string]string{
		"metadata.name":      w.pod.Name,
		"metadata.namespace": w.pod.Namespace,
		"metadata.uid":       string(w.pod.UID),
		"spec.nodeName":      w.name,
		"status.hostIP":      w.ip,
	}[selector.FieldPath]
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand replaces $(NAME) and $$ as a kubelet does.
func expand(text string, variables map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		return cmp.Or(variables[strings.Trim(match, "$()")], match)
	})
}

// mountRoot gives the calling thread its own mounts, and builds the container's file system among them.
func (c *container) mountRoot() (string, error) {
	layers := c.worker.dir(c.Name + ".layers")
	root := filepath.Join(layers, "root")
	overlay := fmt.Sprintf("lowerdir=%s,upperdir=%s/upper,workdir=%[2]s/work", ImageDir(ImagesDir, c.Image), layers)
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		return "", err
	}
	if err := syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_SLAVE, ""); err != nil {
		return "", err
	}

	err := errors.Join(
		mount("tmpfs", layers, "tmpfs", 0, ""),
		os.Mkdir(layers+"/upper", 0o755),
		os.Mkdir(layers+"/work", 0o755),
		mount("overlay", root, "overlay", 0, overlay),
		bind("/proc", root+"/proc"),
		mount("tmpfs", root+"/dev", "tmpfs", 0, ""),
		bind(c.messageFile(), root+corev1.TerminationMessagePathDefault))
	for _, file := range []string{"/dev/null", "/dev/urandom", "/etc/hosts"} {
		err = errors.Join(err, bind(file, root+file))
	}

	outerFirst := func(a, b corev1.VolumeMount) int { return len(a.MountPath) - len(b.MountPath) }
	for _, volume := range slices.SortedFunc(slices.Values(c.VolumeMounts), outerFirst) {
		err = errors.Join(err, bind(c.worker.dir("volumes", volume.Name), root+volume.MountPath))
	}
	return root, err
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := os.MkdirAll(target, 0o755); err != nil {
		return err
	}
	return os.NewSyscallError("mount "+target, syscall.Mount(source, target, kind, flags, options))
}

// bind shows a folder or a file at another path.
func bind(source, target string) error {
	const flags = syscall.MS_BIND | syscall.MS_REC
	if info, err := os.Stat(source); err != nil || info.IsDir() {
		return mount(source, target, "", flags, "")
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, nil, 0o600)); err != nil {
		return err
	}
	return os.NewSyscallError("mount "+target, syscall.Mount(source, target, "", flags, ""))
}
