// Command kubectl-scheduler is the plugin behind `oc scheduler` and `kubectl scheduler`.
package main

import (
	"os"

	"github.com/kubescheduleroperator/kube-scheduler-operator/pkg/cmd/plugin"
)

func main() {
	os.Exit(plugin.Main(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
