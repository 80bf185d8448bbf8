package inpod

import (
	"fmt"

	"github.com/prometheus/procfs"
)

const mebibyte = 1 << 20

// The containers' memory limits. MaxWeight keeps their real use well below them.
const (
	// MaxWeight is the largest snapshot.Snapshot.Weight that a twin in a pod holds.
	MaxWeight       = 320 * mebibyte
	twinMemory      = 448 * mebibyte
	schedulerMemory = 768 * mebibyte
	atFullWeight    = twinMemory + 2*schedulerMemory
)

// cpus is how many CPUs one container may keep busy. It requests none, so other pods on the node take precedence.
const cpus = 1

// affordableWeight returns the snapshot weight at which the twin and its schedulers use half of the node's free memory.
// It is at most MaxWeight.
func affordableWeight() (int64, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	memory, err := proc.Meminfo()
	if err != nil {
		return 0, err
	}
	return weightWithin(int64(*memory.MemAvailableBytes))
}

func weightWithin(free int64) (int64, error) {
	const least = 256 * mebibyte
	if free < least {
		return 0, fmt.Errorf("the node has only %d MiB of memory free, and a twin needs %d",
			free/mebibyte, least/mebibyte)
	}
	return MaxWeight * min(free/2, atFullWeight) / atFullWeight, nil
}

// weightBeside returns the snapshot weight that keeps a rehearsal's pod near 2 GiB in a cluster with this many pods.
// The pod also runs the scheduler for the canaries, which caches every pod of the cluster and cannot use a sample.
func weightBeside(pods int) int64 {
	const (
		wholePod   = 2048 * mebibyte
		perPod     = 10 << 10
		leastShare = 384 * mebibyte
		// The twin and its two schedulers together take about this many times the weight.
		copies = 5
	)
	return min(max(wholePod-perPod*int64(pods), leastShare)/copies, MaxWeight)
}
