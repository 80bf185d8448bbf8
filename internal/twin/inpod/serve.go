package inpod

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
)

// Serve is the program of the twin's container.
func Serve(ctx context.Context) error {
	text, err := os.ReadFile(path.Join(Dir, requestFile))
	if err != nil {
		return err
	}
	var r request
	if err := json.Unmarshal(text, &r); err != nil {
		return err
	}

	runners, err := listen(ctx, r.Endpoints)
	if err != nil {
		return err
	}
	weight, err := affordableWeight()
	if err != nil {
		return err
	}

	report, err := r.HarmCheck.run(ctx, runners[0], runners[1], weight)
	if err != nil {
		return err
	}
	return os.WriteFile(corev1.TerminationMessagePathDefault, encodeReport(report), 0o600)
}

func (c harmCheck) run(ctx context.Context, candidate, running containerRunner, weight int64) (harm.Report, error) {
	config, err := clientcmd.BuildConfigFromFlags("", c.Kubeconfig)
	if err != nil {
		return harm.Report{}, err
	}
	config.QPS = -1 // No rate limit is needed, since only one request is open at a time.
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return harm.Report{}, err
	}

	// Free memory is measured again while listing, because the scheduler for the canaries is filling its caches.
	affordable := func(pods int) int64 {
		now, _ := affordableWeight() // On an error, such as too little memory, the weight is 0.
		return min(now, weightBeside(pods))
	}
	return harm.LiveCheck{
		Client:    client,
		Candidate: candidate.side(),
		Running:   running.side(),
		Operator:  c.Operator,
		Bounds:    snapshot.Bounds{Weight: weight, MaxBytesFor: affordable, KeptLabel: c.ControlPlaneLabel},
	}.Run(ctx)
}

// maxMessage limits the termination message.
// The kubelet divides 12 KiB among a pod's containers, and a rehearsal's pod has five if it includes the binder.
const maxMessage = 2400

// encodeReport encodes a report within maxMessage. To fit, it drops warnings from the end, and then clips other texts.
func encodeReport(report harm.Report) []byte {
	warnings := report.Warnings
	kept := len(warnings)
	limit := maxMessage
	for {
		encoded, _ := json.Marshal(report) // It holds only strings.
		switch {
		case len(encoded) <= maxMessage || limit == 0:
			return encoded
		case kept > 0:
			kept--
			left := fmt.Sprintf("the twin has %d more warnings; preview shows them all", len(warnings)-kept)
			report.Warnings = slices.Concat(warnings[:kept], []string{left})
		default:
			limit = limit * 3 / 4
			report.Harm = finding.Clip(report.Harm, limit)
			for i, users := range report.ExtenderUsers {
				report.ExtenderUsers[i] = finding.Clip(users, limit/len(report.ExtenderUsers))
			}
		}
	}
}
