package inpod

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
)

// header begins the twin's standard input. The cluster's objects follow it.
type header struct {
	Task   twin.Task                 `json:"task"`
	Weight int64                     `json:"weight"`
	Served []*metav1.APIResourceList `json:"served,omitempty"`
}

// update is one line of the twin's standard output. The last has the Result.
type update struct {
	Done   int          `json:"done,omitempty"`
	Total  int          `json:"total,omitempty"`
	Result *twin.Result `json:"result,omitempty"`
}

// Send writes a Task to the standard input of a twin from forTask. The twin starts once its input is closed.
func Send(w io.Writer, task twin.Task) error {
	buffered := bufio.NewWriterSize(w, 32<<10)
	return errors.Join(
		json.NewEncoder(buffered).Encode(header{task, task.Cluster.Weight(), task.Cluster.Served}),
		task.Cluster.WriteStream(buffered),
		buffered.Flush())
}

// Receive reads the standard output of a twin from forTask. It reports the progress, and returns the Result.
func Receive(r io.Reader, progress twin.Progress) (twin.Result, error) {
	updates := json.NewDecoder(r)
	for {
		var next update
		if err := updates.Decode(&next); err != nil {
			return twin.Result{}, fmt.Errorf("the twin gave no result: %w", err)
		}
		if next.Result != nil {
			return *next.Result, nil
		}
		progress(next.Done, next.Total)
	}
}

// CheckWeight refuses a cluster that is too large for a twin in a pod.
func CheckWeight(weight, limit int64) error {
	if weight <= limit {
		return nil
	}
	return fmt.Errorf("the cluster needs about %d MiB in a scheduler, and a control-plane node spares %d; "+
		"run the twin on your own machine with --scheduler-binary", weight/mebibyte, limit/mebibyte)
}

func serveTask(ctx context.Context, runner twin.Runner, maxWeight int64, stdin io.Reader, stdout io.Writer) error {
	var received header
	decoder := json.NewDecoder(stdin)
	if err := decoder.Decode(&received); err != nil {
		return fmt.Errorf("no task came on standard input: %w", err)
	}
	if err := CheckWeight(received.Weight, maxWeight); err != nil {
		return err
	}

	cluster, err := snapshot.Read(io.MultiReader(decoder.Buffered(), stdin))
	if err != nil {
		return err
	}
	cluster.Served = received.Served
	received.Task.Cluster = cluster

	updates := json.NewEncoder(stdout)
	result, err := runner.Run(ctx, received.Task, func(done, total int) {
		_ = updates.Encode(update{Done: done, Total: total}) // The final Encode reports any write error.
	})
	if err != nil {
		return err
	}
	return updates.Encode(update{Result: &result})
}
