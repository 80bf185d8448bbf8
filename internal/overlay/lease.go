package overlay

import (
	"fmt"
	"math"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// All of a cluster's schedulers have one identity at the API server. So an overlay marks its scheduler's requests
// for the lease, by the one number in them that a flag sets: it asks for 16 s in place of 15, or 31 in place of 30.
// The chart's admission policy goes by that mark.
const (
	electionFlag      = "leader-elect"
	LeaseDurationFlag = "leader-elect-lease-duration"

	defaultLeaseDuration = 15 * time.Second
)

func isMarked(seconds int) bool { return seconds%5 == 1 }

func leaseDuration(pod *corev1.Pod) time.Duration {
	duration, err := time.ParseDuration(Flag(pod, LeaseDurationFlag))
	if err != nil || duration <= 0 {
		return defaultLeaseDuration
	}
	return duration
}

// markedLeaseFlag asks for the shortest marked lease that is no shorter than a base's own.
func markedLeaseFlag(base *corev1.Pod) string {
	seconds := int(math.Ceil(leaseDuration(base).Seconds()))
	for !isMarked(seconds) {
		seconds++
	}
	return fmt.Sprintf("--%s=%ds", LeaseDurationFlag, seconds)
}

// HasMarkedLease reports whether the API server takes a pod's scheduler for one with the settings.
func HasMarkedLease(pod *corev1.Pod) bool { return isMarked(int(leaseDuration(pod).Seconds())) }

// SkipsElection reports whether a pod's flags let its scheduler bind pods without the lease.
func SkipsElection(pod *corev1.Pod) bool {
	elects, err := strconv.ParseBool(Flag(pod, electionFlag))
	return err == nil && !elects
}
