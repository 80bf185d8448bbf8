package observation

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// ownFault matches the last output of klog.Fatal, and of a program that cannot be executed. Both also exit with 255.
var ownFault = regexp.MustCompile(`(?m)^F\d{4} |^goroutine \d+ |\.go:\d+ \+0x|^exec .*: |Exec format error`)

// Interrupted reports whether a container was ended by its node, its runtime or its kubelet, not by itself.
func Interrupted(ended *corev1.ContainerStateTerminated) bool {
	if ended.Reason == "Unknown" || ended.Reason == "ContainerStatusUnknown" {
		return true
	}

	// CRI-O gives no specific reason for a container that it has lost track of, only these exit codes.
	printedAnError := statedError(ended.Message) != "" || ownFault.MatchString(ended.Message)
	wasLost := ended.ExitCode == -1 || ended.ExitCode == 255 && !printedAnError

	// A Go program that is stopped before it handles signals ends with a panic's status, but prints nothing.
	wasStoppedAtItsStart := ended.ExitCode == goPanicStatus && ended.Message == ""
	return wasLost || wasStoppedAtItsStart
}

// IsPullFailure reports whether a container's waiting reason means that its image cannot be pulled.
func IsPullFailure(reason string) bool {
	return slices.Contains([]string{
		"ErrImagePull", "ImagePullBackOff", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed",
	}, reason)
}
