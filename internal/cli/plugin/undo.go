package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

func (a *app) newUndo() *cobra.Command {
	var revision int32
	var options applyOptions

	command := &cobra.Command{
		Use:   "undo [--to-revision N]",
		Short: "Write earlier settings back, and follow their rollout",
		Long: `Write back the last settings that ran on every node and differ from those stored now.
After a refusal or a rollback, those are the running ones. They pass every gate again.`,
		Example: a.examples(`  %[1]s scheduler undo
  %[1]s scheduler undo --to-revision 4`),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx := command.Context()
			client, current, err := a.readCluster(ctx)
			if err != nil {
				return err
			}

			if !command.Flags().Changed("to-revision") {
				if revision, err = revisionBefore(ctx, client, current); err != nil {
					return err
				}
			}
			return a.undo(ctx, client, current, revision, options)
		},
	}

	a.addOutputFlag(command)
	options.addFlags(command)
	options.addHarmFlag(command)
	command.Flags().Int32Var(&revision, "to-revision", 0, "Go back to the settings of this revision")
	return command
}

// revisionBefore returns the newest revision that ran on every node and whose settings differ from the stored ones.
func revisionBefore(ctx context.Context, client *inspect.Client, current inspect.Settings) (int32, error) {
	rendered, _ := bundle.Render(current.Inputs)
	isRefused := rendered == nil || current.Inputs.Policy() != ""
	stored := history.SettingsOf(current.Inputs)

	for _, entry := range slices.Backward(current.State.History) {
		if entry.Outcome != rollout.Complete {
			continue
		}

		record, err := client.Record(ctx, entry)
		if err != nil {
			return 0, err
		}

		onlyOneHasSettings := record.HasNoSettings() != current.Inputs.HasNoSettings()
		hasSameChoices := record.Settings.HasSameChoices(stored) && !onlyOneHasSettings
		switch {
		case hasSameChoices && record.Settings.Files != current.Inputs.FilesCopy():
			return 0, fmt.Errorf("the last change was to the secret %s/%s, which undo does not write; "+
				"put its earlier content back, or name a revision with --to-revision",
				client.Layout.Namespace, stored.FilesSecret)
		case isRefused || !hasSameChoices:
			return entry.Revision, nil
		}
	}
	return 0, errors.New("there is nothing to undo: no revision in the history ran on every node with other settings")
}

func (a *app) undo(
	ctx context.Context, client *inspect.Client, current inspect.Settings, revision int32, options applyOptions,
) error {
	record, err := recordOf(ctx, client, &current.State, revision)
	if err != nil {
		return err
	}

	if a.format == "" {
		a.out.Say("Going back to the settings of revision %d.", revision)
	}
	if record.HasNoSettings() {
		return a.removeSettings(ctx, client, current, options)
	}

	file := settings.File{
		Name:    fmt.Sprint("revision ", revision),
		Content: []byte(a.settingsFormat.RestoreFile(record.Written, current.Inputs)),
	}
	p, err := a.propose(ctx, client, current, []settings.File{file})
	if err != nil {
		return err
	}
	p.findings = append(p.findings, p.undoWarnings(current.State.EntryOf(revision), record).From(file.Name)...)

	edits, err := p.edits()
	if err != nil {
		return err
	}
	for i, edit := range edits {
		if edit.Source == a.layout.Sources.Config && record.Written.Config == "" {
			edits[i] = settings.ConfigMapRemoval(a.layout)
		}
	}

	return a.apply(ctx, p, edits, options)
}

// removeSettings deletes the SchedulerSettings object, so that the schedulers go back to their nodes' own manifests.
func (a *app) removeSettings(
	ctx context.Context, client *inspect.Client, current inspect.Settings, options applyOptions,
) error {
	if current.Inputs.Spec().IsSuspended() {
		return errors.New("that would delete the object, and so end its suspension. " +
			health.SuspensionMessage(a.layout.Client))
	}
	p := proposal{client: client, current: current, findings: finding.List{}}
	p.Inputs = bundle.Inputs{Layout: a.layout}
	p.Bundle = bundle.NoSettings()
	return a.apply(ctx, p, []settings.Edit{settings.ObjectRemoval()}, options)
}

func (p proposal) undoWarnings(entry rollout.Entry, record history.Record) finding.List {
	var warnings finding.List
	if entry.Outcome == rollout.Failed {
		warnings = append(warnings, finding.Warnf("", "was rolled back when it was last tried"))
	}
	if p.Bundle != nil && p.Bundle.FilesCopy() != record.Settings.Files {
		warnings = append(warnings, finding.Warnf("",
			"had other content in the secret %s, which stays as it is now", record.Settings.FilesSecret))
	}
	return warnings
}
