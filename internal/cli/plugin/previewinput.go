package plugin

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/check"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate/rehearsal"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/preview"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/snapshot"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// maxLocalSchedulers bounds a preview's memory on a machine with many cores.
const maxLocalSchedulers = 4

// previewRunner is where a preview's schedulers run.
type previewRunner struct {
	runner twin.Runner
	atOnce int
	// base is what candidates are laid over, and settings stand in for a snapshot that has none.
	base     bundle.Inputs
	settings *corev1.ConfigMap
	// nodesOwn runs a configuration that names no image.
	nodesOwn bundle.Program
}

func (a *app) chooseRunner(ctx context.Context, options previewOptions) (previewRunner, error) {
	binary := options.binary
	if binary == "" {
		v, err := a.clusterRunner(ctx)
		if errors.Is(err, inspect.ErrNoOperator) {
			err = fmt.Errorf("%w. With --scheduler-binary, preview needs no operator", err)
		}
		return v, err
	}

	image, err := rehearsal.LocalRunner{Binary: binary}.Inspect(ctx)
	replays := (1 + len(options.files) + len(options.presets)) * options.repetitions
	atOnce := min(runtime.NumCPU(), maxLocalSchedulers, replays)
	return previewRunner{
		runner: twin.Local{Binary: binary, CPUs: runtime.NumCPU() / atOnce, Gates: image.Gates},
		atOnce: atOnce,
		base:   bundle.Inputs{Layout: a.layout, Image: image, SchedulerIsChosen: true},
	}, err
}

func (a *app) clusterRunner(ctx context.Context) (previewRunner, error) {
	client, err := a.connect(ctx)
	if err != nil {
		return previewRunner{}, err
	}
	current, err := client.Settings(ctx)
	if err != nil {
		return previewRunner{}, err
	}
	now, err := client.Rollout(ctx)
	if err != nil {
		return previewRunner{}, err
	}

	running := current.State.LastGoodBundle()
	nodes := now.Cluster.ReadyNodes()
	hasNoBase := a.layout.Overlays && now.SomeBase() == nil
	if running == nil || len(nodes) == 0 || hasNoBase {
		return previewRunner{}, errors.New("no control-plane node is ready with a scheduler; use --scheduler-binary")
	}
	runner := rehearsal.TaskRunner{
		PodRunner: podRunner(client, &now),
		Config:    client.Config,
		IdleNodes: make(chan string, len(nodes)),
	}
	for _, node := range nodes {
		runner.IdleNodes <- node
	}

	v := previewRunner{runner: runner, atOnce: len(nodes), base: current.Inputs}
	v.base = v.base.WithProgram(running.Program()) // The wanted one may have been refused.
	if a.layout.Overlays {
		v.nodesOwn = overlay.ProgramOf(now.SomeBase())
	}
	v.settings, err = settingsOfRunning(ctx, client, &now, current.Inputs)
	return v, err
}

// configurations returns the baseline, the files and the presets, in that order.
func (a *app) configurations(
	ctx context.Context, options previewOptions, v previewRunner, cluster *snapshot.Snapshot,
) ([]preview.Configuration, finding.List, error) {
	baseline, base, err := baselineOf(v, cluster)
	if err != nil {
		return nil, nil, err
	}
	findings := finding.List{}
	if options.baseline != "" {
		var faults finding.List
		baseline, faults, err = a.configurationIn(ctx, options.baseline, base)
		if err != nil {
			return nil, nil, err
		}
		findings = append(findings, faults.Only(finding.Error)...)
	} else if cluster.Settings == nil && v.settings == nil {
		cluster.Notes = append(cluster.Notes,
			"The cluster's own configuration is not known, so the baseline is the defaults; --baseline gives it.")
	}

	all := []preview.Configuration{baseline}
	for _, file := range options.files {
		candidate, faults, err := a.configurationIn(ctx, file, base)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, candidate)
		findings = append(findings, faults...)
	}
	for _, preset := range options.presets {
		in := base.Flat()
		in.Preset = settingsv1.PresetName(preset)
		rendered, faults := bundle.Render(in)
		all = append(all, configurationOf(preset, rendered))
		findings = append(findings, faults.Only(finding.Error)...)
	}
	for i := range all {
		if all[i].Image == "" {
			all[i].Image = v.nodesOwn.Image
			all[i].Command = v.nodesOwn.Command
		}
	}
	return all, findings, nil
}

// baselineOf also returns the inputs that candidates are laid over.
func baselineOf(v previewRunner, cluster *snapshot.Snapshot) (preview.Configuration, bundle.Inputs, error) {
	known := cluster.Settings
	if known == nil {
		known = v.settings
	}
	base := v.base
	var running settingsv1.Configuration
	if known != nil {
		var err error
		if running, base, err = preview.ReadSettings(known, base); err != nil {
			return preview.Configuration{}, base, err
		}
	}

	// This brings the gates down to those that the scheduler at hand knows.
	bare := base.WithoutCustomSettings()
	bare.Preset = ""
	rendered, faults := bundle.Render(bare)
	if rendered == nil {
		return preview.Configuration{}, base, errors.New(strings.Join(faults.Only(finding.Error).Lines(3), "\n"))
	}
	baseline := configurationOf("defaults", rendered)
	if known != nil {
		baseline.Name = "running"
		baseline.Config = running
		if running.ArgsMention(check.FilesDir) {
			baseline.FilesCopy = base.FilesCopy()
		}
	}
	return baseline, base, nil
}

func (a *app) configurationIn(
	ctx context.Context, name string, base bundle.Inputs,
) (preview.Configuration, finding.List, error) {
	files, err := a.readFiles(ctx, []string{name})
	if err != nil {
		return preview.Configuration{}, nil, err
	}
	items, findings, err := a.itemsIn(ctx, files)
	if err != nil || findings.Refuses() {
		return preview.Configuration{}, findings, err
	}
	set := settings.Set(items)
	if err := set.Conflict(); err != nil {
		return preview.Configuration{}, nil, err
	}
	rendered, faults := set.Render(set.Over(base))
	return configurationOf(set[0].File, rendered), append(findings, faults...), nil
}

// configurationOf takes nil for a Bundle that is refused.
func configurationOf(name string, rendered bundle.Bundle) preview.Configuration {
	if rendered == nil {
		return preview.Configuration{Name: name}
	}
	return preview.Configuration{Name: name, Scheduler: twin.SchedulerOf(rendered)}
}
