// Package plugin is the command line of `oc scheduler` and `kubectl scheduler`.
package plugin

import (
	"io"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/plugin"
	kubeadmobjects "github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/objects"
	kubeadmremote "github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm/remote"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/objects"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/remote"
)

// Main runs the plugin and returns its exit status: 0 for success, 1 for findings or differences, 2 for an error.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	platforms := []plugin.Platform{
		{Format: objects.Format(), Connect: remote.New, Detect: remote.Detect},
		{Format: kubeadmobjects.Format(), Connect: kubeadmremote.New},
	}
	return plugin.Main(platforms, args, stdin, stdout, stderr)
}
