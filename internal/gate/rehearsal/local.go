package rehearsal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/yamldoc"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Binary is a scheduler program on this machine.
type Binary struct {
	Path   string
	Layout *distribution.Layout
}

// offlineKubeconfig names a server that --write-config-to never calls.
const offlineKubeconfig = `{"apiVersion":"v1","kind":"Config","current-context":"none",
"contexts":[{"name":"none","context":{"cluster":"none"}}],
"clusters":[{"name":"none","cluster":{"server":"https://127.0.0.1:1"}}]}`

// Validate has the program load a Bundle with no cluster.
func (b Binary) Validate(ctx context.Context, rendered bundle.Bundle) (Verdict, error) {
	dir, err := os.MkdirTemp("", "scheduler-check-")
	if err != nil {
		return Verdict{}, err
	}
	defer os.RemoveAll(dir)

	config := withoutSecretFiles(binderconfig.Without(rendered.Config()))
	config.ClientConnection.Kubeconfig = filepath.Join(dir, "kubeconfig")
	command, err := b.Command(dir, rendered, config)
	err = errors.Join(err, os.WriteFile(config.ClientConnection.Kubeconfig, []byte(offlineKubeconfig), 0o600))
	if err != nil {
		return Verdict{}, err
	}

	command.Args = append(command.Args, loadOnlyFlags(filepath.Join(dir, "effective.yaml"))...)
	return judgeLoading(command.Complete(ctx))
}

// Command writes a configuration into dir, laid out as a revision's folder, and returns the command that runs it.
// The command has the Bundle's flags, with that file and the configuration's kubeconfig in place of the node's.
func (b Binary) Command(dir string, rendered bundle.Bundle, config settingsv1.Configuration) (run.Command, error) {
	file := filepath.Join(dir, bundle.ConfigSubdir, bundle.ConfigKey)
	relocate := strings.NewReplacer(
		b.Layout.Files.Config, file,
		b.Layout.Files.Kubeconfig, config.ClientConnection.Kubeconfig)

	command := run.Command{Program: b.Path}
	for _, arg := range bundle.Arguments(rendered.Scheduler()) {
		command.Args = append(command.Args, relocate.Replace(arg))
	}

	text, err := yamldoc.Marshal(config)
	return command, errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600))
}

// withoutSecretFiles drops the TLS settings of extenders that use secret files, which exist only on a cluster.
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
