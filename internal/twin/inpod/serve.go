package inpod

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// Serve is the program of the twin's container.
func Serve(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	text, err := os.ReadFile(path.Join(Dir, requestFile))
	if err != nil {
		return err
	}
	var r request
	if err := json.Unmarshal(text, &r); err != nil {
		return err
	}

	hosts, err := listen(ctx, r.Seats)
	if err != nil {
		return err
	}
	weight, err := affordableWeight()
	if err != nil {
		return err
	}
	if r.Inquiry == nil {
		return serveTask(ctx, hosts[0], weight, stdin, stdout)
	}

	report, err := r.Inquiry.conduct(ctx, hosts[0], hosts[1], weight)
	if err != nil {
		return err
	}
	return Conclude(report)
}

func (i inquiry) conduct(ctx context.Context, candidate, running host, weight int64) (harm.Report, error) {
	config, err := clientcmd.BuildConfigFromFlags("", i.Kubeconfig)
	if err != nil {
		return harm.Report{}, err
	}
	config.QPS = -1 // It has one request open at a time.
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return harm.Report{}, err
	}

	// The scheduler of the canaries fills its caches meanwhile.
	affordable := func(pods int) int64 {
		now, _ := affordableWeight() // With too little memory it is 0.
		return min(now, weightBeside(pods))
	}
	return harm.Inquiry{
		Client:    client,
		Candidate: candidate.side(),
		Running:   running.side(),
		Operator:  i.Operator,
		Bounds:    snapshot.Bounds{Weight: weight, Affordable: affordable, KeptLabel: i.ControlPlaneLabel},
	}.Conduct(ctx)
}

// Conclude leaves a report as the container's termination message.
func Conclude(report harm.Report) error {
	return os.WriteFile(corev1.TerminationMessagePathDefault, encodeReport(report), 0o600)
}

// maxMessage is below a container's share of the 12 KiB that the kubelet keeps for a pod of four.
const maxMessage = 3000

// encodeReport drops the last warnings, and then the end of the harm's description, to fit.
func encodeReport(report harm.Report) []byte {
	for {
		encoded, _ := json.Marshal(report) // It holds only strings.
		switch {
		case len(encoded) <= maxMessage:
			return encoded
		case len(report.Warnings) > 0:
			report.Warnings = report.Warnings[:len(report.Warnings)-1]
		default:
			report.Harm = finding.Clip(report.Harm, len(report.Harm)*3/4)
		}
	}
}
