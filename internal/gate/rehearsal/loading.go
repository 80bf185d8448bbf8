package rehearsal

import (
	"regexp"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// unrecognizedGate is what a scheduler says of a feature gate that it does not know.
// Upstream's exits with these words. OpenShift's only logs them, and would run without what was asked for.
var unrecognizedGate = regexp.MustCompile(`unrecognized feature gate: \S{1,100}`)

// loadOnlyFlags have a scheduler load its settings, write them to a file, and exit.
func loadOnlyFlags(file string) []string {
	return []string{"--secure-port=0", "--write-config-to=" + file}
}

// judgeLoading takes the outcome of a scheduler that ran with loadOnlyFlags.
func judgeLoading(output string, err error) (Verdict, error) {
	if stopped, isOwnFault := run.AsStopped(err); isOwnFault {
		return Verdict{Failure: stopped.Line}, nil
	}
	return Verdict{Failure: unrecognizedGate.FindString(output)}, err
}
