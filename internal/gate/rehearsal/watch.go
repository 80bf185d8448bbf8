package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/probe"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/run"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/harm"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const (
	// syncLimit is how long a scheduler gets to fill its caches, which is slow on a large cluster.
	syncLimit = 5 * time.Minute
	// answerLimit is how long the next answer may take once the caches are full.
	// It is longer than an extender's default timeout.
	answerLimit = 12 * time.Second
)

// runResult is what one scheduler did.
type runResult struct {
	exit     string
	ready    bool
	start    time.Duration
	canaries []canary
	probe    probe.Answer
	twin     harm.Report
	// ignoredGate is the scheduler's log message about a feature gate that it does not know, or "".
	ignoredGate string
	// twinError counts only if the canaries show no fault, since a faulty candidate may well stop its twin too.
	twinError error
}

// runSpec is what one scheduler is to do.
type runSpec struct {
	bundle bundle.Bundle
	// profiles get a canary each.
	profiles  []string
	withProbe bool
	// checksGates asks for the scheduler's output to be searched for a feature gate that it ignores.
	checksGates bool
	// running is the Bundle that a twin compares this one with, or nil for no twin.
	running bundle.Bundle
}

// oneCanary returns a runSpec that tests one profile, or the default profile if the Bundle has no such profile.
func oneCanary(rendered bundle.Bundle, profile string) runSpec {
	return runSpec{bundle: rendered, profiles: []string{rendered.ProfileOrDefault(profile)}}
}

type canary struct {
	profile string
	answer  probe.Answer
}

// runScheduler starts one scheduler, gives it its canaries, and waits for its answers.
func (r Rehearsal) runScheduler(ctx context.Context, spec runSpec) (runResult, error) {
	group := r.NewGroup()
	defer group.CleanUp(ctx)

	prefix := group.Name + "-"
	config := privateConfig(spec.bundle, prefix)
	launch := Launch{Group: group, Bundle: spec.bundle, Config: config, Running: spec.running}
	process, err := r.Runner.Start(ctx, launch)
	if err != nil {
		return runResult{}, err
	}
	defer process.Stop()

	var pods []*corev1.Pod
	for i, profile := range spec.profiles {
		pods = append(pods, probe.Canary(r.Layout, fmt.Sprint(prefix, "canary-", i), prefix+profile, group.Labels))
	}
	if spec.withProbe {
		probePod := probe.SchedulerErrorPod(r.Layout, prefix+"probe", prefix+schedconfig.DefaultProfile, group.Labels)
		pods = append(pods, probePod)
	}
	for _, pod := range pods {
		if err := createCanary(ctx, r.Cluster, pod); err != nil {
			return runResult{}, err
		}
	}

	// /healthz passes before the caches are full, so only /readyz says that an answer is due.
	readiness := spec.bundle.Scheduler().ReadinessProbe
	isProbedOverHTTP := readiness != nil && readiness.HTTPGet != nil
	readyMeansSynced := isProbedOverHTTP && readiness.HTTPGet.Path == "/readyz"
	seen, answers, err := watch(ctx, process, group, pods, readyMeansSynced)

	seen.exit = strings.ReplaceAll(seen.exit, prefix, "")
	for i, profile := range spec.profiles {
		answer := answers[pods[i].Name]
		answer.Message = strings.ReplaceAll(answer.Message, prefix, "")
		seen.canaries = append(seen.canaries, canary{profile, answer})
	}
	seen.probe = answers[prefix+"probe"]

	hasRunWell := err == nil && seen.ready && seen.exit == ""
	if hasRunWell && spec.checksGates {
		output, err := process.Output(ctx)
		if seen.ignoredGate = unrecognizedGate.FindString(output); err != nil || seen.ignoredGate != "" {
			return seen, err
		}
	}
	if hasRunWell && spec.running != nil {
		seen.twin, seen.twinError = process.TwinReport(ctx)
	}
	return seen, err
}

// watch returns when the scheduler has exited, or is ready and has answered every pod, or has run out of time.
func watch(
	ctx context.Context, process Scheduler, group run.Group, pods []*corev1.Pod, readyMeansSynced bool,
) (runResult, map[string]probe.Answer, error) {
	var seen runResult
	var started, lastProgress time.Time
	answers := map[string]probe.Answer{}
	begun := time.Now()

	err := wait.PollUntilContextCancel(ctx, run.PollInterval, false, func(ctx context.Context) (bool, error) {
		state, err := process.State(ctx)
		if stopped, isOwnFault := run.AsStopped(err); isOwnFault {
			seen.exit = stopped.Line
			return true, nil
		}
		if err != nil {
			return true, err
		}

		before := len(answers)
		if err := readAnswers(ctx, group, pods, answers); err != nil {
			return true, err
		}

		now := time.Now()
		if state.Running && started.IsZero() {
			started = now
		}
		if state.Ready && !seen.ready {
			seen.ready = true
			seen.start = now.Sub(started)
			if readyMeansSynced {
				lastProgress = now
			}
		}
		if len(answers) > before {
			lastProgress = now
		}

		switch {
		case seen.ready && len(answers) == len(pods):
			return true, nil
		case started.IsZero() && now.Sub(begun) > run.PullLimit:
			return true, errors.New("the rehearsal's container has not started")
		case started.IsZero():
			return false, nil
		case lastProgress.IsZero():
			return now.Sub(started) > syncLimit, nil
		}
		return now.Sub(lastProgress) > answerLimit, nil
	})
	return seen, answers, err
}

func readAnswers(
	ctx context.Context, group run.Group, pods []*corev1.Pod, answers map[string]probe.Answer,
) error {
	ofThisRun := metav1.ListOptions{LabelSelector: group.Selector()}
	list, err := group.Client.CoreV1().Pods(group.Layout.Namespace).List(ctx, ofThisRun)
	if err != nil {
		return fmt.Errorf("cannot read the canary pods: %w", err)
	}

	current := map[string]*corev1.Pod{}
	for i := range list.Items {
		current[list.Items[i].Name] = &list.Items[i]
	}

	for _, pod := range pods {
		if current[pod.Name] == nil {
			if !answers[pod.Name].Bound {
				return errors.New("something deleted a canary pod")
			}
			continue
		}

		answer := probe.AnswerTo(current[pod.Name])
		if answer != (probe.Answer{}) {
			answers[pod.Name] = answer
		}
	}
	return nil
}

// privateConfig renames the profiles and turns leader election off, so that a rehearsal touches no real pod or lease.
func privateConfig(rendered bundle.Bundle, prefix string) settingsv1.Configuration {
	config := rendered.Config()
	config.LeaderElection = settingsv1.LeaderElection{LeaderElect: new(false)}
	for i := range config.Profiles {
		config.Profiles[i].SchedulerName = prefix + config.Profiles[i].SchedulerName
	}
	return config
}
