package observation

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestSchedulerOf(t *testing.T) {
	waiting := func(reason string) corev1.ContainerState {
		return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
	}
	ended := func(reason string) corev1.ContainerState {
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Reason: reason}}
	}
	lost := ended("Error")
	lost.Terminated.ExitCode = 255

	for name, test := range map[string]struct {
		status           corev1.ContainerStatus
		started, crashed bool
	}{
		"being created":       {corev1.ContainerStatus{State: waiting("ContainerCreating")}, false, false},
		"being pulled":        {corev1.ContainerStatus{State: waiting("ImagePullBackOff")}, false, false},
		"no registry":         {corev1.ContainerStatus{State: waiting("RegistryUnavailable")}, false, false},
		"no signature":        {corev1.ContainerStatus{State: waiting("SignatureValidationFailed")}, false, false},
		"lost twice by CRI-O": {corev1.ContainerStatus{State: lost, RestartCount: 1}, true, false},
		"255 time after time": {corev1.ContainerStatus{
			State:                waiting("CrashLoopBackOff"),
			LastTerminationState: lost,
			RestartCount:         1,
		}, true, true},
		"one exit": {corev1.ContainerStatus{State: ended("Error")}, true, false},
		"a crash loop": {corev1.ContainerStatus{
			State:                waiting("CrashLoopBackOff"),
			LastTerminationState: ended("Error"),
			RestartCount:         1,
		}, true, true},
		"two power cuts": {corev1.ContainerStatus{State: ended("Unknown"), RestartCount: 1}, true, false},
	} {
		test.status.Name = "kube-scheduler"
		status := corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{test.status}}
		got := fromMirror(&corev1.Pod{Status: status}, "")
		if got.Started != test.started || got.CrashLooping() != test.crashed {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAStopAtTheStartIsNoPanic(t *testing.T) {
	for output, isPanic := range map[string]bool{"": false, "goroutine 1 [running]:": true} {
		ended := &corev1.ContainerStateTerminated{ExitCode: 2, Reason: "Error", Message: output}
		exit := exitOf(corev1.ContainerStatus{State: corev1.ContainerState{Terminated: ended}}, "")
		if (exit != nil) != isPanic {
			t.Errorf("with the output %q it gives %+v", output, exit)
		}
	}
}

func TestErrorLine(t *testing.T) {
	for output, want := range map[string]string{
		"I0101 starting\nE0101 run.go:72] \"command failed\" err=\"no plugin \\\"A\\\"\"\n": `no plugin "A"`,
		"Usage:\n  flags\nError: unknown flag: --nope\n":                                    "unknown flag: --nope",
		"panic: nil map\n\ngoroutine 1\n":                                                   "panic: nil map",
		"a\nb\x1b\n":                                                                        "exit status 2: a b",

		"": "exit status 2, with no output",
	} {
		got := ErrorLine(output, 2)
		if got != want {
			t.Errorf("%q gives %q", output, got)
		}
	}
}

func TestOnlyTheAPIServersAddressIsAnOutage(t *testing.T) {
	const (
		server  = "https://10.0.0.1:6443"
		refused = ": connect: connection refused"
	)
	for line, want := range map[string]struct{ known, unknown bool }{
		`Get "https://10.0.0.1:6443/api/v1/nodes": dial tcp 10.0.0.1:6443` + refused:         {true, true},
		`Get "https://10.0.0.1:6443/apis/storage.k8s.io": net/http: TLS handshake timeout`:   {true, true},
		`initializing plugin "Load": Get "http://10.0.0.1:2020/watcher": dial tcp` + refused: {false, false},
		`initializing plugin "Quota": dial tcp 10.0.0.9:6379` + refused:                      {false, false},
		`initializing plugin "Hub": Get "https://10.0.0.1:64430/apis": dial tcp` + refused:   {false, true},
		"couldn't get resource list: Unauthorized":                                           {true, true},
		"unknown flag: --nope": {false, false},
	} {
		known := IsAPIServerError(line, server)
		unknown := IsAPIServerError(line, "")
		if known != want.known || unknown != want.unknown {
			t.Errorf("%s: it is %t with the server's address, and %t without", line, known, unknown)
		}
	}
}
