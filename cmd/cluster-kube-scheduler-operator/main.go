// Command cluster-kube-scheduler-operator runs kube-scheduler on the control plane of OpenShift or kubeadm.
package main

import (
	"os"

	"k8s.io/component-base/cli"

	"github.com/kubescheduleroperator/kube-scheduler-operator/pkg/cmd/operator"
)

func main() {
	os.Exit(cli.Run(operator.NewCommand()))
}
