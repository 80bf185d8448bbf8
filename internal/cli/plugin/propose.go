package plugin

import (
	"cmp"
	"context"
	"slices"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/change"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// proposal is files laid over a cluster's settings.
type proposal struct {
	client  *inspect.Client
	current inspect.Settings
	set     settings.Set

	// inputs are what the cluster would then have. rendered is nil if findings refuse them.
	inputs   bundle.Inputs
	rendered bundle.Bundle
	findings finding.List
	// obstacle is nil unless the nodes' own manifests are in the way.
	obstacle *gate.Obstacle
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

	laid, faults, err := lay(ctx, client, current, p.set)
	p.inputs = laid.Inputs
	p.obstacle = laid.Obstacle
	if err == nil && faults == nil {
		p.rendered, faults = p.set.Render(p.inputs)
	}
	p.findings = append(p.findings, faults...)
	return p, err
}

// lay returns the cluster's settings with a set in their place, or what keeps the result from being rendered.
func lay(
	ctx context.Context, client *inspect.Client, current inspect.Settings, set settings.Set,
) (gate.Proposal, finding.List, error) {
	laid := current.Proposal
	laid.Inputs = set.Over(current.Inputs)

	replacesObject := slices.ContainsFunc(set, func(item settings.Item) bool { return item.Object != nil })
	if !replacesObject && current.Object != nil && current.Object.Faults != nil {
		return laid, current.Object.Faults, nil
	}

	if laid.Inputs.FilesSecret() != current.Inputs.FilesSecret() {
		laid.Secret = nil
		laid.Unusable = nil
		if err := client.AddSecret(ctx, &laid); err != nil {
			return laid, nil, err
		}
	}
	if secret, hasFiles := set.SecretOver(laid.Secret, laid.Inputs.FilesSecret()); hasFiles {
		laid.Unusable = laid.SetSecret(secret)
	}
	if laid.Unusable != nil {
		missing := finding.Errorf("", "%v; create it first", laid.Unusable)
		return laid, finding.List{missing}, nil //nolint:nilerr // It is a finding.
	}

	if client.Layout.Overlays {
		now, _ := client.Rollout(ctx) // For a user who may not see the nodes, the operator will tell.
		laid.Obstacle = laid.ObstacleIn(now.Bases)
	}
	return laid, nil, nil
}

// removed names the settings that the cluster has and the files lack.
func (p proposal) removed() []string {
	if p.rendered == nil {
		return nil
	}

	fields := change.Between(p.current.Inputs.Choices(), p.inputs.Choices()).Fields(change.Removed)
	if p.current.Policy != "" && p.set.PolicyOver(p.current.Policy) == "" {
		fields = append(fields, "spec.policy of "+p.client.Layout.Sources.Preset)
	}
	return fields
}
