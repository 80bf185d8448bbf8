package inspect

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Settings is the operator's current inputs and its state. Unusable is set if the inputs name a missing Secret.
type Settings struct {
	gate.Proposal
	State rollout.State
}

// Settings reads the operator's inputs.
func (c *Client) Settings(ctx context.Context) (Settings, error) {
	state, err := c.State(ctx)
	if err != nil {
		return Settings{}, err
	}
	object, err := c.Object(ctx)
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{State: state}
	if settings.Proposal, err = c.Platform.Proposal(ctx, &state, object); err != nil {
		return Settings{}, err
	}

	err = c.AddSecret(ctx, &settings.Proposal)
	if apierrors.IsForbidden(err) {
		settings.Inputs.Files = &bundle.Files{Copy: state.Decision.Files}
		err = nil // The caller may not read the Secret, so assume that it is as the operator last saw it.
	}
	return settings, err
}

// AddSecret reads the Secret that a Proposal's inputs name, if they name one.
func (c *Client) AddSecret(ctx context.Context, proposal *gate.Proposal) error {
	name := proposal.Inputs.FilesSecret()
	if name == "" {
		return nil
	}

	secret, err := IgnoreNotFound(c.Kube.CoreV1().Secrets(c.Layout.Namespace).Get(ctx, name, metav1.GetOptions{}))
	if err == nil {
		proposal.Unusable = proposal.SetSecret(secret)
	}
	return err
}

// Configuration reads the two places that can hold a scheduler configuration: the SchedulerSettings object and the
// platform's config map. It works without an operator.
func (c *Client) Configuration(ctx context.Context) (bundle.Inputs, error) {
	object, err := c.Object(ctx)
	proposal := gate.Proposal{Inputs: bundle.Inputs{Layout: c.Layout}}
	proposal.SetObject(object)
	if err != nil || !c.Layout.HasUserConfig() {
		return proposal.Inputs, err
	}

	name := c.Layout.UserConfig
	config, err := IgnoreNotFound(c.Kube.CoreV1().ConfigMaps(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{}))
	if config == nil || err != nil {
		return proposal.Inputs, err
	}
	return proposal.Inputs.With(bundle.ConfigMapPart(c.Layout.Sources.Config, config)), nil
}

// Object returns the SchedulerSettings object, or nil if it or its CRD does not exist.
func (c *Client) Object(ctx context.Context) (*settingsobject.Stored, error) {
	objects := c.Dynamic.Resource(settingsv1.Resource)
	object, err := IgnoreNotFound(objects.Get(ctx, settingsv1.Name, metav1.GetOptions{}))
	if err != nil {
		return nil, err
	}
	return settingsobject.Read(object)
}

// Record reads the settings behind an entry of the history.
func (c *Client) Record(ctx context.Context, entry rollout.Entry) (history.Record, error) {
	if entry.Record == "" {
		return history.Record{}, fmt.Errorf("the settings of revision %d were not kept, since an earlier operator "+
			"made it; `%s scheduler history` lists the others", entry.Revision, c.Layout.Client)
	}

	secret, err := c.Kube.CoreV1().Secrets(c.Layout.Namespace).Get(ctx, entry.Record, metav1.GetOptions{})
	if err != nil {
		return history.Record{}, fmt.Errorf("the settings of revision %d cannot be read: %w", entry.Revision, err)
	}

	record, err := history.Decode(secret.Data)
	if err != nil {
		return record, fmt.Errorf("the settings of revision %d cannot be read from the secret %s: %w",
			entry.Revision, entry.Record, err)
	}
	return record, nil
}
