package overlay

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// All of a cluster's schedulers authenticate as the same user, so the chart's admission policy needs another way to
// tell which of them have the settings. An overlay therefore marks its scheduler's Lease requests by their duration,
// the only number in them that a flag sets: it asks for 16 s instead of 15, or 31 s instead of 30.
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

// markedLeaseFlag returns the flag for the shortest marked lease duration that is no shorter than the base's own.
func markedLeaseFlag(base *corev1.Pod) string {
	seconds := int(math.Ceil(leaseDuration(base).Seconds()))
	for !isMarked(seconds) {
		seconds++
	}
	return fmt.Sprintf("--%s=%ds", LeaseDurationFlag, seconds)
}

// leaseMark records the lease duration flag that an overlay has added, and the base's arguments that it replaced.
type leaseMark struct {
	Flag     string   `json:"flag"`
	Replaced []string `json:"replaced,omitempty"`
}

// markLease replaces the base's lease duration flag with the marked one or, if there is none, inserts that as the first
// flag. A duration that someone edits or adds by hand thus takes effect at once. If ours overrode it, a renew deadline
// that was raised with it could exceed the lease duration, and the scheduler would not start.
func markLease(pod *corev1.Pod) *leaseMark {
	const name = "--" + LeaseDurationFlag
	scheduler := &pod.Spec.Containers[0]
	mark := &leaseMark{Flag: markedLeaseFlag(pod)}

	for _, words := range []*[]string{&scheduler.Args, &scheduler.Command} {
		for i, word := range slices.Backward(*words) {
			if word != name && !strings.HasPrefix(word, name+"=") {
				continue
			}
			end := i + 1
			if word == name {
				end = min(i+2, len(*words))
			}
			mark.Replaced = slices.Clone((*words)[i:end])
			*words = slices.Replace(*words, i, end, mark.Flag)
			return mark
		}
	}

	if len(scheduler.Command) == 0 {
		scheduler.Args = slices.Insert(scheduler.Args, 0, mark.Flag)
	} else {
		scheduler.Command = slices.Insert(scheduler.Command, len(programOf(scheduler).Words), mark.Flag)
	}
	return mark
}

// removeFrom undoes markLease. If someone has edited the flag, it stays and counts as part of the base.
func (m *leaseMark) removeFrom(scheduler *corev1.Container) {
	for _, words := range []*[]string{&scheduler.Command, &scheduler.Args} {
		if i := slices.Index(*words, m.Flag); i >= 0 {
			*words = slices.Replace(*words, i, i+1, m.Replaced...)
			return
		}
	}
}

// HasMarkedLease reports whether a pod's lease duration tells the admission policy that its scheduler has the settings.
func HasMarkedLease(pod *corev1.Pod) bool { return isMarked(int(leaseDuration(pod).Seconds())) }

// SkipsElection reports whether a pod's flags let its scheduler bind pods without the lease.
func SkipsElection(pod *corev1.Pod) bool {
	elects, err := strconv.ParseBool(Flag(pod, electionFlag))
	return err == nil && !elects
}
