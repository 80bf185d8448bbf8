package rehearsal

import (
	"regexp"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
)

// unrecognizedGate matches a scheduler's message about a feature gate that it does not know.
// The upstream scheduler exits with it. OpenShift's only logs it, and would run without the gate.
var unrecognizedGate = regexp.MustCompile(`unrecognized feature gate: \S{1,100}`)

// loadOnlyFlags returns the flags that make a scheduler load its settings, write them to a file, and exit.
func loadOnlyFlags(file string) []string {
	return []string{"--secure-port=0", "--write-config-to=" + file}
}

// judgeLoading returns the Verdict on a scheduler that ran with loadOnlyFlags.
func judgeLoading(output string, err error) (Verdict, error) {
	if stopped, isOwnFault := run.AsStopped(err); isOwnFault {
		return Verdict{Failure: stopped.Line}, nil
	}
	return Verdict{Failure: unrecognizedGate.FindString(output)}, err
}
