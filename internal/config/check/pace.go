package check

import (
	"k8s.io/utils/ptr"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const (
	// lowestQPS is a tenth of the default. Each binding takes a request.
	lowestQPS = 5
	// These are the highest podInitialBackoffSeconds and podMaxBackoffSeconds that get no warning.
	longestFirstBackoff = 60
	longestBackoff      = 600
)

// slowScheduling warns of settings that place pods correctly but late, which neither a canary nor the twin detects.
func slowScheduling(config settingsv1.Configuration) finding.List {
	var findings finding.List
	qps := config.ClientConnection.QPS
	if qps > 0 && qps < lowestQPS {
		findings = append(findings, finding.Warnf("clientConnection.qps",
			"lets the scheduler bind at most %.3g pods a minute once its burst is spent; the default is 50", qps*60))
	}

	first := ptr.Deref(config.PodInitialBackoffSeconds, 0)
	longest := ptr.Deref(config.PodMaxBackoffSeconds, 0)
	if first > longestFirstBackoff {
		findings = append(findings, finding.Warnf("podInitialBackoffSeconds",
			"with this backoff a pod that has failed once may wait %d s for its next try; the default is 1", first))
	}
	if longest > longestBackoff {
		findings = append(findings, finding.Warnf("podMaxBackoffSeconds",
			"with this backoff a pod that keeps failing may wait %d s for its next try; the default is 10", longest))
	}
	return findings
}
