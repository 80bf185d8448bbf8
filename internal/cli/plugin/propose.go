package plugin

import (
	"cmp"
	"context"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// proposal is the result of applying files to a cluster's settings, before anything is stored.
type proposal struct {
	client  *inspect.Client
	current inspect.Settings
	set     settings.Set

	// Proposal is what the operator would evaluate once the files are stored.
	// Its Bundle is nil if a finding is an error.
	gate.Proposal
	// findings refer to the files and their lines, unlike those of the Proposal.
	findings finding.List
	// step is what the operator would do first.
	step gate.Step
}

func (a *app) proposeNamed(ctx context.Context, names []string) (proposal, error) {
	files, err := a.readFiles(ctx, names)
	if err != nil {
		return proposal{}, err
	}

	client, current, err := a.readCluster(ctx)
	if err != nil {
		return proposal{}, err
	}
	return a.propose(ctx, client, current, files)
}

func (a *app) readCluster(ctx context.Context) (*inspect.Client, inspect.Settings, error) {
	client, err := a.connect(ctx)
	if err != nil {
		return nil, inspect.Settings{}, err
	}

	current, err := client.Settings(ctx)
	return client, current, err
}

func (a *app) propose(
	ctx context.Context, client *inspect.Client, current inspect.Settings, files []settings.File,
) (proposal, error) {
	items, findings, err := a.itemsIn(ctx, files)
	p := proposal{client: client, current: current, set: items, findings: findings}
	if err = cmp.Or(err, p.set.Conflict()); err != nil || p.findings.Refuses() {
		return p, err
	}

	if p.Proposal, err = proposalWith(ctx, client, current, p.set); err != nil {
		return p, err
	}

	p.Bundle, p.Findings = bundle.Render(p.Inputs)
	p.findings = append(p.findings, p.set.MapToFiles(settingsFindings(&p.Proposal, p.set))...)
	if p.step, err = client.Plan(ctx, &p.Proposal); p.findings.Refuses() {
		p.Bundle = nil
	}
	return p, err
}

// proposalWith returns the Proposal that results from applying a set to the current settings.
// The client is nil without a cluster.
func proposalWith(
	ctx context.Context, client *inspect.Client, current inspect.Settings, set settings.Set,
) (gate.Proposal, error) {
	changed := current.Proposal
	changed.Inputs = set.ApplyTo(current.Inputs)
	changed.SetAnnotations(set.Annotations(changed.Inputs.Layout.Sources.Operator))
	if client == nil {
		return changed, nil
	}

	if changed.Inputs.FilesSecret() != current.Inputs.FilesSecret() {
		changed.Secret = nil
		changed.Unusable = nil
		if err := client.AddSecret(ctx, &changed); err != nil {
			return changed, err
		}
	}
	if secret, hasFiles := set.SecretOver(changed.Secret, changed.Inputs.FilesSecret()); hasFiles {
		changed.Unusable = changed.SetSecret(secret)
	}
	return changed, nil
}

// settingsFindings returns the findings of a rendered Proposal. It also covers two faults that the gates refuse and
// rendering does not: an unusable input, and a Policy named in the files.
func settingsFindings(proposal *gate.Proposal, set settings.Set) finding.List {
	if proposal.Unusable != nil {
		return finding.List{finding.Errorf("", "%v; create it first", proposal.Unusable)}
	}
	findings := proposal.Findings
	if source := proposal.Inputs.Layout.Sources.Preset; proposal.Inputs.Policy() != "" && set.Has(source) {
		findings = append(slices.Clip(findings), policyFinding(proposal.Inputs.Layout))
	}
	return findings
}

func policyFinding(layout *distribution.Layout) finding.Finding {
	removed := finding.Errorf("spec.policy", "Kubernetes 1.23 removed scheduler Policies; "+
		"convert it with `%s scheduler migrate`, and remove this field", layout.Client)
	removed.Source = layout.Sources.Preset
	return removed
}

// removed names the settings that the cluster has and the files lack.
func (p proposal) removed() []string {
	if p.Bundle == nil {
		return nil
	}
	fields := history.SettingsOf(p.current.Inputs).ChangesTo(history.SettingsOf(p.Inputs)).Fields(change.Removed)
	if p.current.Inputs.Policy() != "" && p.Inputs.Policy() == "" {
		fields = append(fields, "spec.policy of "+p.client.Layout.Sources.Preset)
	}
	return fields
}
