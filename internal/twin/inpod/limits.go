package inpod

import (
	"fmt"

	"github.com/prometheus/procfs"
)

const mebibyte = 1 << 20

// The kernel holds the containers to their limits. MaxWeight keeps them well below.
const (
	// MaxWeight is the largest snapshot.Snapshot.Weight that a twin in a pod holds.
	MaxWeight       = 320 * mebibyte
	twinMemory      = 448 * mebibyte
	schedulerMemory = 768 * mebibyte
	atFullWeight    = twinMemory + 2*schedulerMemory
)

// cpus is how many one container may keep busy. It requests none, so all else on the node goes first.
const cpus = 1

// affordableWeight keeps the twin and its schedulers within half of the memory that its node has free.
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

// weightBeside is what the canaries' scheduler leaves of the 2 GiB that a rehearsal's pod aims for.
// That one holds every pod of the cluster, and cannot be given a sample.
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
