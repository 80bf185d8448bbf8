package run

import (
	"context"
	"fmt"
	"os/exec"
	"sync"
	"time"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// Command is a program on this machine.
type Command struct {
	Program string
	Args    []string
	// Env takes the place of this process's environment, if it is set.
	Env []string
}

// Process is a Command that has been started.
type Process struct {
	command *exec.Cmd
	output  sharedBuffer
	kill    context.CancelFunc
	ended   chan struct{}
}

// Start runs the program until it ends, the context ends, or Stop is called.
func (c Command) Start(ctx context.Context) (*Process, error) {
	ctx, kill := context.WithCancel(ctx)
	p := &Process{command: exec.CommandContext(ctx, c.Program, c.Args...), kill: kill, ended: make(chan struct{})}
	p.command.Env = c.Env
	p.command.Stdout = &p.output
	p.command.Stderr = &p.output
	p.command.WaitDelay = time.Second
	if err := p.command.Start(); err != nil {
		kill()
		return nil, fmt.Errorf("cannot run %s: %w", c.Program, err)
	}

	go func() {
		defer close(p.ended)
		_ = p.command.Wait() // The exit status is read from ProcessState.
	}()
	return p, nil
}

// commandLimit is the timeout of Complete, which is for programs that exit at once.
const commandLimit = time.Minute

// Complete runs the program to its end, and returns what it has printed.
func (c Command) Complete(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()

	process, err := c.Start(ctx)
	if err != nil {
		return "", err
	}
	defer process.Stop()

	stopped := process.Wait()
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s did not end: %w", process.command.Path, ctx.Err())
	case !process.command.ProcessState.Success():
		return "", stopped
	}
	return process.Output(), nil
}

// Ended returns a channel that is closed when the program has ended.
func (p *Process) Ended() <-chan struct{} { return p.ended }

// Wait blocks until the program has ended, and describes how. The result is never nil, even after a success.
func (p *Process) Wait() *StoppedError {
	<-p.ended
	return &StoppedError{Line: observation.ErrorLine(p.Output(), int32(p.command.ProcessState.ExitCode()))}
}

// Output is what the program has printed so far.
func (p *Process) Output() string { return p.output.String() }

// Stop kills the program, and returns when it has gone.
func (p *Process) Stop() {
	p.kill()
	<-p.ended
}

// keptOutput bounds the memory used for the output of a scheduler that logs every pod. It is enough for any --help.
const keptOutput = 1 << 20

// sharedBuffer keeps the end of what a program writes, and may be read meanwhile.
type sharedBuffer struct {
	mutex sync.Mutex
	text  []byte
}

func (b *sharedBuffer) Write(text []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.text = append(b.text, text...)
	if len(b.text) > 2*keptOutput {
		b.text = append(b.text[:0], b.text[len(b.text)-keptOutput:]...)
	}
	return len(text), nil
}

func (b *sharedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return string(b.text)
}
