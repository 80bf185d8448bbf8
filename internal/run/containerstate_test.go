package run

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestWhoIsBlamed(t *testing.T) {
	waiting := func(reason, message string) corev1.ContainerState {
		return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
	}
	ended := func(code int32, reason string) corev1.ContainerState {
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: reason}}
	}

	saying := func(message string) corev1.ContainerState {
		state := ended(255, "Error")
		state.Terminated.Message = message
		return state
	}

	for _, test := range []struct {
		state corev1.ContainerState
		want  string
	}{
		{waiting("ContainerCreating", ""), "nobody"},
		{ended(1, "Error"), "candidate"},
		{waiting("ErrImagePull", "manifest unknown"), "candidate"},
		{waiting("CreateContainerError", "executable file `hyperkube` not found"), "candidate"},
		{waiting("ErrImagePull", "dial tcp: i/o timeout"), "surroundings"},
		{waiting("CreateContainerError", "no space left on device"), "surroundings"},
		{
			waiting("ErrImagePull", "Mirrors also failed: [mirror: manifest unknown]: source: i/o timeout"),
			"surroundings",
		},
		{ended(128, "StartError"), "surroundings"},
		{ended(137, "OOMKilled"), "surroundings"},
		{ended(255, "Unknown"), "surroundings"},

		// These are CRI-O's.
		{ended(255, "Error"), "surroundings"},
		{ended(-1, "Error"), "surroundings"},
		{saying("F0101 00:00:00.000000 1 plugin.go:7] no licence"), "candidate"},
		{saying("exec /bin/kube-scheduler: exec format error"), "candidate"},
		{waiting("RegistryUnavailable", ""), "surroundings"},
		{waiting("SignatureValidationFailed", "a signature was required"), "candidate"},
		{waiting("ErrImagePull", `no image found in manifest list for architecture "arm64"`), "candidate"},
		{waiting("ImagePullBackOff", "no image found in image index for architecture s390x"), "candidate"},
	} {
		blamed := "nobody"
		_, err := StateOf(corev1.ContainerStatus{State: test.state})
		if _, isOwnFault := AsStopped(err); isOwnFault {
			blamed = "candidate"
		} else if err != nil {
			blamed = "surroundings"
		}
		if blamed != test.want {
			t.Errorf("%v is blamed on %s", test.state, blamed)
		}
	}
}
