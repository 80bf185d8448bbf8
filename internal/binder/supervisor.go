package binder

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/binderconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

const (
	askInterval = 500 * time.Millisecond
	// silenceLimit is how long the binder may fail to answer before it is killed.
	silenceLimit = 5 * time.Second
	restartWait  = 2 * time.Second
)

// Supervisor runs the binder as a child process, because only killing a hung binder releases the calls that wait on it.
type Supervisor struct {
	// Program is the path of the operator's program, and Dir is the revision's folder.
	Program, Dir string

	status  atomic.Pointer[binderconfig.Status]
	process atomic.Pointer[os.Process]
}

// Status returns the binder's last known status. It is nil before the first one, and for a revision without the binder.
func (s *Supervisor) Status() *binderconfig.Status { return s.status.Load() }

// Process returns the binder process that was started last, or nil.
func (s *Supervisor) Process() *os.Process { return s.process.Load() }

// Run keeps the binder up until the context ends. It returns at once for a revision that has none.
func (s *Supervisor) Run(ctx context.Context) {
	_ = wait.PollUntilContextCancel(ctx, restartWait, true, func(ctx context.Context) (bool, error) {
		err := s.runOnce(ctx)
		if errors.Is(err, errSwitchedOff) {
			s.status.Store(nil)
			return true, nil
		}

		if ctx.Err() != nil {
			err = errors.New("the node's agent has stopped")
		} else {
			klog.ErrorS(err, "The binder is down, and the scheduler binds by itself")
		}
		s.status.Store(&binderconfig.Status{Error: finding.Clip(err.Error(), 300), Counts: s.counts()})
		return false, nil
	})
}

func (s *Supervisor) counts() binderconfig.Counts {
	if status := s.Status(); status != nil {
		return status.Counts
	}
	return binderconfig.Counts{}
}

// runOnce starts the binder, waits until it exits or is killed, and returns why it stopped.
func (s *Supervisor) runOnce(ctx context.Context) error {
	read, err := readRevision(s.Dir)
	if err != nil {
		return err
	}
	// A port in use is the likeliest failure.
	// Testing it here gives a clear error, and not only the child's exit status.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", read.address)
	if err != nil {
		return err
	}
	_ = listener.Close()

	ctx, kill := context.WithCancelCause(ctx)
	defer kill(nil)
	command := exec.CommandContext(ctx, s.Program, Command, s.Dir)
	command.Stderr = os.Stderr
	if err := command.Start(); err != nil {
		return err
	}
	s.process.Store(command.Process)

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = command.Wait() // The exit status is read from ProcessState.
		kill(fmt.Errorf("it ended (%s)", command.ProcessState))
	}()

	kill(s.watch(ctx, read))
	<-ended
	return context.Cause(ctx)
}

// watch polls and stores the binder's status, until the binder has been silent for too long or the context ends.
func (s *Supervisor) watch(ctx context.Context, read revision) error {
	secured, err := read.keys.TLS()
	if err != nil {
		return err
	}
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: secured}}
	defer client.CloseIdleConnections()

	earlier := s.counts()
	poll := func(ctx context.Context) (bool, error) {
		status, err := askStatus(ctx, client, read.address)
		if err == nil {
			status.Counts = earlier.Plus(status.Counts)
			s.status.Store(&status)
		}
		return err == nil, nil
	}
	for wait.PollUntilContextTimeout(ctx, askInterval, askInterval+silenceLimit, false, poll) == nil {
		continue
	}
	return fmt.Errorf("it gave no answer for %s, and was killed", silenceLimit)
}

func askStatus(ctx context.Context, client *http.Client, address string) (status binderconfig.Status, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+address+statusPath, nil)
	if err != nil {
		return status, err
	}
	response, err := client.Do(request)
	if err != nil {
		return status, err
	}
	defer response.Body.Close()

	err = json.NewDecoder(response.Body).Decode(&status)
	return status, err
}
