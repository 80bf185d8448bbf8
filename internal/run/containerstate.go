package run

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// unusableImage matches a registry's definite refusal of an image, and registryAbsent an unreachable registry.
// With mirrors, one message holds several registries' answers, and a refusal counts only if all were reachable.
var (
	unusableImage = regexp.MustCompile(`manifest unknown|name unknown|: not found|no match for platform|` +
		`no image found in (manifest list|image index)|SignatureValidationFailed|Source image rejected`)
	registryAbsent = regexp.MustCompile(
		`(?i)timeout|deadline exceeded|dial tcp|connection re|\b50[0234] |too ?many ?requests|RegistryUnavailable`)
)

var errPull = errors.New("cannot be pulled")

// StateOf returns a container's State. The error is a StoppedError if the container has exited by itself or its image
// cannot start it. Any other error is transient.
func StateOf(status corev1.ContainerStatus) (State, error) {
	stopped := func(line string) (State, error) { return State{}, &StoppedError{status.Name, line} }
	if ended := status.State.Terminated; ended != nil {
		killed := slices.Contains([]int32{137, 143}, ended.ExitCode)
		if killed || observation.Interrupted(ended) {
			return State{}, fmt.Errorf("the rehearsal's container %s was killed (%s), with %s",
				status.Name, ended.Reason, observation.ErrorLine(ended.Message, ended.ExitCode))
		}
		if ended.Reason == "StartError" && !noSuchProgram.MatchString(ended.Message) {
			detail := finding.Clip(ended.Message, 600)
			return State{}, fmt.Errorf("the rehearsal's container cannot be started: %s", detail)
		}
		return stopped(observation.ErrorLine(ended.Message, ended.ExitCode))
	}

	waiting := status.State.Waiting
	if waiting == nil {
		return State{Running: true, Ready: status.Ready}, nil
	}

	detail := finding.Clip(waiting.Message, 600)
	if observation.IsPullFailure(waiting.Reason) {
		printed := waiting.Reason + ": " + waiting.Message
		if unusableImage.MatchString(printed) && !registryAbsent.MatchString(printed) {
			return stopped("the image does not exist, or is not one that this node may run: " + detail)
		}
		return State{}, fmt.Errorf("the image %s %w: %s", status.Image, errPull, cmp.Or(detail, waiting.Reason))
	}

	switch waiting.Reason {
	case "InvalidImageName":
		return stopped(detail)
	case "CreateContainerError", "RunContainerError":
		if noSuchProgram.MatchString(waiting.Message) {
			return stopped(detail)
		}
		return State{}, fmt.Errorf("the rehearsal's container cannot be created: %s", detail)
	}
	return State{}, nil
}

var noSuchProgram = regexp.MustCompile(`executable file|exec format error|exec: "`)
