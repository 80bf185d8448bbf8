// Package run starts a scheduler, or a command of the operator's program: as a process on this machine,
// or in a short-lived pod on a control-plane node.
//
// A StoppedError is the program's own fault. Any other error is about its surroundings, and is worth retrying.
package run

import "errors"

// StoppedError is a program that has ended with an error of its own, or that its image cannot start.
type StoppedError struct {
	// Container is the program's, if it ran in a pod.
	Container string
	// Line is the error as the program printed it.
	Line string
}

func (e *StoppedError) Error() string {
	if e.Container == "" {
		return "the program stopped: " + e.Line
	}
	return "the container " + e.Container + " stopped: " + e.Line
}

// AsStopped reports whether an error is the program's own fault.
func AsStopped(err error) (*StoppedError, bool) { return errors.AsType[*StoppedError](err) }

// State is how far a program has come that has not stopped.
type State struct{ Running, Ready bool }
