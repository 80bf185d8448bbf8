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

// leaseMark is the flag that an overlay has put in, and the base's own words for it, if any.
type leaseMark struct {
	Flag     string   `json:"flag"`
	Replaced []string `json:"replaced,omitempty"`
}

// markLease puts the flag in place of the base's own, or else before all others. So a hand edit of the duration counts
// at once. Hidden under ours, it could leave a renew deadline that is longer than the lease, which no scheduler takes.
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

// takeOff leaves a flag that someone has edited, which is then the base's.
func (m *leaseMark) takeOff(scheduler *corev1.Container) {
	for _, words := range []*[]string{&scheduler.Command, &scheduler.Args} {
		if i := slices.Index(*words, m.Flag); i >= 0 {
			*words = slices.Replace(*words, i, i+1, m.Replaced...)
			return
		}
	}
}

// HasMarkedLease reports whether the API server takes a pod's scheduler for one with the settings.
func HasMarkedLease(pod *corev1.Pod) bool { return isMarked(int(leaseDuration(pod).Seconds())) }

// SkipsElection reports whether a pod's flags let its scheduler bind pods without the lease.
func SkipsElection(pod *corev1.Pod) bool {
	elects, err := strconv.ParseBool(Flag(pod, electionFlag))
	return err == nil && !elects
}
