// Package plugin is the command line of `oc scheduler`.
package plugin

import (
	"io"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/plugin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/remote"
)

// Main runs the plugin and returns its exit status: 0 for fine, 1 for findings or differences, 2 for trouble.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return plugin.Main(plugin.Platform{Layout: openshift.Layout(), Connect: remote.New}, args, stdin, stdout, stderr)
}
