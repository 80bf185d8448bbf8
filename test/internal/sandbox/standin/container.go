package standin

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// IDPrefix begins a container's ID. The process's id on the node follows it.
const IDPrefix = "process://"

// container is one of a worker's, through all its restarts.
type container struct {
	corev1.Container
	worker   *worker
	terminal atomic.Pointer[terminal]

	mutex  sync.Mutex
	status corev1.ContainerStatus
}

func newContainer(w *worker, spec corev1.Container) *container {
	status := corev1.ContainerStatus{Name: spec.Name, Image: spec.Image, State: waiting("ContainerCreating", "")}
	return &container{Container: spec, worker: w, status: status}
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func (c *container) currentStatus() corev1.ContainerStatus {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.status
}

func (c *container) update(change func(*corev1.ContainerStatus)) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change(&c.status)
}

func (c *container) logFile() string     { return c.worker.dir(c.Name + ".log") }
func (c *container) messageFile() string { return c.worker.dir(c.Name + ".message") }

// keepRunning returns when the policy calls for no further restart, or the context has ended.
func (c *container) keepRunning(ctx context.Context, policy corev1.RestartPolicy) {
	if _, err := os.Stat(ImageDir(ImagesDir, c.Image)); err != nil {
		c.update(func(s *corev1.ContainerStatus) { s.State = waiting("ErrImagePull", "dial tcp: connection refused") })
		<-ctx.Done()
	}

	for restarts := int32(0); ctx.Err() == nil; restarts++ {
		ended := corev1.ContainerState{Terminated: c.runOnce(ctx, restarts)}
		hasFailed := ended.Terminated.ExitCode != 0
		restartsNow := policy == corev1.RestartPolicyAlways || policy == corev1.RestartPolicyOnFailure && hasFailed
		c.update(func(s *corev1.ContainerStatus) {
			s.Ready = false
			s.State = ended
			if restartsNow && ctx.Err() == nil {
				s.State = waiting("CrashLoopBackOff", "")
				s.LastTerminationState = ended
			}
		})
		if !restartsNow {
			return
		}

		select {
		case <-ctx.Done():
		case <-time.After(time.Second << min(restarts, 4)):
		}
	}
}

func (c *container) runOnce(ctx context.Context, restarts int32) *corev1.ContainerStateTerminated {
	ended := &corev1.ContainerStateTerminated{StartedAt: now(), Reason: "Error"}
	defer func() { ended.FinishedAt = now() }()

	command, err := c.start(ctx)
	if err != nil {
		ended.ExitCode = 128
		ended.Reason = "StartError"
		ended.Message = err.Error()
		return ended
	}
	ended.ContainerID = fmt.Sprint(IDPrefix, command.Process.Pid)
	c.update(func(s *corev1.ContainerStatus) {
		s.ContainerID = ended.ContainerID
		s.RestartCount = restarts
		s.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: ended.StartedAt}}
	})

	whileRunning, stopProbing := context.WithCancel(ctx)
	var probing sync.WaitGroup
	probing.Go(func() { c.probe(whileRunning) })
	_ = command.Wait() // The exit status is read from ProcessState.
	stopProbing()
	probing.Wait()

	ended.ExitCode = exitCode(command.ProcessState)
	if ended.ExitCode == 0 {
		ended.Reason = "Completed"
	}
	ended.Message = c.terminationMessage(ended.ExitCode)
	return ended
}

func exitCode(state *os.ProcessState) int32 {
	if status, _ := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int32(status.Signal())
	}
	return int32(state.ExitCode())
}

// terminationMessage has the kubelet's limits, which the operator's messages must fit.
func (c *container) terminationMessage(exitCode int32) string {
	lastBytes := func(file string, count int) string {
		text, _ := os.ReadFile(file) // start has created it.
		return string(text[max(0, len(text)-count):])
	}
	message := lastBytes(c.messageFile(), 4096)
	if message == "" && exitCode != 0 && c.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
		return lastBytes(c.logFile(), 2048)
	}
	return message
}
