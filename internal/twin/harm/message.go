package harm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
)

const (
	maxNames  = 6
	maxReason = 350
)

// String is a few sentences that name the harm, and "" for none.
func (v Verdict) String() string {
	var sentences []string
	if len(v.Stranded) > 0 {
		sentences = append(sentences, v.describeStranded())
	}
	if len(v.Misplaced) > 0 {
		sentences = append(sentences, v.describeMisplaced())
	}
	return strings.Join(sentences, " ")
}

func (v Verdict) describeStranded() string {
	var workloads []string
	for _, stranded := range v.Stranded {
		workloads = append(workloads, stranded.Workload)
	}
	first := v.Stranded[0]
	return fmt.Sprintf("It finds no node for pods of %s, which the running configuration places. Of %s it says: %s",
		Enumerate(workloads, maxNames), first.Workload, sentence(first.Reason))
}

func (v Verdict) describeMisplaced() string {
	var profiles, pods, plugins []string
	var reason string
	for _, misplaced := range v.Misplaced {
		profiles = appendNew(profiles, misplaced.Profile)
		pods = appendNew(pods, misplaced.Pod)
		plugins = appendNew(plugins, misplaced.Plugin)
		if reason == "" {
			reason = misplaced.Reason
		}
	}

	text := fmt.Sprintf("Under the profile %s it binds %s, because it lacks all or part of the plugin %s.",
		Enumerate(profiles, 3), Enumerate(pods, len(faults)), Enumerate(plugins, len(faults)))
	if reason != "" {
		text += " The running configuration refuses such a pod: " + sentence(reason)
	}
	return text
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func sentence(text string) string { return strings.TrimRight(finding.Clip(text, maxReason), ".") + "." }

// Enumerate joins the first items with commas and "and", and counts the rest.
func Enumerate(items []string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprint(len(items)-most, " more"))
	}
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
