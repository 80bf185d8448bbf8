package plugin

import "context"

// untilInterrupted runs work that takes no context, such as reading standard input, and returns early if ctx ends.
// The work then keeps running until the program exits, so it must not print or write anything.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()

	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
