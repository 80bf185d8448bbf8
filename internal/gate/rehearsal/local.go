package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// LocalRunner runs a scheduler program on this machine.
type LocalRunner struct {
	Binary string
	Layout *distribution.Layout
	// Kubeconfig is a file that stands in for the Bundle's.
	Kubeconfig string
}

// commandLimit bounds a run of the program that needs no cluster.
const commandLimit = time.Minute

// Inspect asks the program for its version and gates.
func (r LocalRunner) Inspect(ctx context.Context) (bundle.Image, error) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()

	var outputs []string
	for _, flag := range []string{"--version", "--help"} {
		output, err := exec.CommandContext(ctx, r.Binary, flag).Output()
		if err != nil {
			return bundle.Image{}, fmt.Errorf("cannot run %s %s: %w", r.Binary, flag, err)
		}
		outputs = append(outputs, string(output))
	}

	image, err := bundle.ReadImage(bundle.Program{Image: r.Binary}, outputs[0], outputs[1])
	if err != nil {
		return image, fmt.Errorf("%s is not a kube-scheduler: %w", r.Binary, err)
	}
	return image, nil
}

// APIServer returns the URL in r.Kubeconfig.
func (r LocalRunner) APIServer() string {
	config, err := clientcmd.BuildConfigFromFlags("", r.Kubeconfig)
	if err != nil {
		return ""
	}
	return config.Host
}

// Start runs the scheduler against the cluster in r.Kubeconfig.
func (r LocalRunner) Start(ctx context.Context, launch Launch) (Process, error) {
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}

	process, err := r.start(ctx, launch.Bundle, launch.Config, privateFlags(port)...)
	if err != nil {
		return nil, err
	}
	process.compareInTwin = func(ctx context.Context) (harm.Report, error) { return r.compareInTwin(ctx, launch) }
	readyPath := launch.Bundle.Scheduler().ReadinessProbe.HTTPGet.Path
	process.readyURL = fmt.Sprintf("https://%s:%d%s", loopback, port, readyPath)
	return process, nil
}

func freePort(ctx context.Context) (int, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback+":0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// offlineKubeconfig names a server that --write-config-to never calls.
const offlineKubeconfig = `{"apiVersion":"v1","kind":"Config","current-context":"none",
"contexts":[{"name":"none","context":{"cluster":"none"}}],
"clusters":[{"name":"none","cluster":{"server":"https://127.0.0.1:1"}}]}`

// Validate has the program load a Bundle with no cluster, and returns its complaint or "".
func (r LocalRunner) Validate(ctx context.Context, rendered bundle.Bundle) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()

	dir, err := os.MkdirTemp("", "scheduler-check-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)

	r.Kubeconfig = filepath.Join(dir, "kubeconfig")
	if err := os.WriteFile(r.Kubeconfig, []byte(offlineKubeconfig), 0o600); err != nil {
		return "", err
	}

	writeConfig := "--write-config-to=" + filepath.Join(dir, "effective.yaml")
	config := withoutSecretFiles(binderconfig.Without(rendered.Config()))
	process, err := r.start(ctx, rendered, config, "--secure-port=0", writeConfig)
	if err != nil {
		return "", err
	}
	defer process.Stop()

	<-process.done
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if process.command.ProcessState.Success() {
		return ignoredGate(ctx, process)
	}
	return process.exit(), nil
}

// withoutSecretFiles leaves out the extenders' certificates that only a cluster has.
func withoutSecretFiles(config settingsv1.Configuration) settingsv1.Configuration {
	isSecret := func(file string) bool {
		_, isKey := check.KeyOf(file)
		return isKey
	}

	for i, extender := range config.Extenders {
		tls := extender.TLSConfig
		if tls != nil && slices.ContainsFunc([]string{tls.CAFile, tls.CertFile, tls.KeyFile}, isSecret) {
			config.Extenders[i].TLSConfig = nil
		}
	}
	return config
}

func (r LocalRunner) start(
	ctx context.Context, rendered bundle.Bundle, config settingsv1.Configuration, extraFlags ...string,
) (*localProcess, error) {
	dir, err := os.MkdirTemp("", "scheduler-rehearsal-")
	if err != nil {
		return nil, err
	}

	configFile := filepath.Join(dir, bundle.ConfigSubdir, bundle.ConfigKey)
	relocate := strings.NewReplacer(
		r.Layout.Files.Config, configFile,
		r.Layout.Files.Kubeconfig, r.Kubeconfig)
	var args []string
	for _, arg := range bundle.Arguments(rendered.Scheduler()) {
		args = append(args, relocate.Replace(arg))
	}

	ctx, cancel := context.WithCancel(ctx)
	p := &localProcess{
		command: exec.CommandContext(ctx, r.Binary, append(args, extraFlags...)...),
		dir:     dir,
		cancel:  cancel,
		done:    make(chan struct{}),
	}
	p.command.Stdout = &p.output
	p.command.Stderr = &p.output
	p.command.WaitDelay = time.Second

	config.ClientConnection.Kubeconfig = r.Kubeconfig
	err = prepareFolder(ctx, dir, config)
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		cancel()
		return nil, errors.Join(err, os.RemoveAll(dir))
	}

	go func() {
		_ = p.command.Wait() // The exit status is read from ProcessState.
		close(p.done)
	}()
	return p, nil
}

// prepareFolder lays a folder out like a revision's, and runs any binder until the context ends.
func prepareFolder(ctx context.Context, dir string, config settingsv1.Configuration) error {
	if binderconfig.In(config) {
		port, err := freePort(ctx)
		if err != nil {
			return err
		}
		config = withOwnBinder(config, port, dir)
	}

	text, err := yamldoc.Marshal(config)
	if err != nil {
		return err
	}
	err = writePrivate(filepath.Join(dir, bundle.ConfigSubdir, bundle.ConfigKey), text)
	if err != nil || !binderconfig.In(config) {
		return err
	}
	return serveBinder(ctx, dir)
}
