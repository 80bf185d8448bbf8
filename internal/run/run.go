// Package run starts a scheduler, or a command of the operator's program: as a process on this machine,
// or in a short-lived pod on a control-plane node.
//
// A StoppedError is the program's own fault. Any other error is about its surroundings, and is worth retrying.
package run

import "errors"

// StoppedError says that a program has exited by itself, or that its image cannot start it.
type StoppedError struct {
	// Container is the name of the program's container, if it ran in a pod.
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

// State says whether a program that has not stopped is running and ready.
type State struct{ Running, Ready bool }
