package inspect

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Settings is what the operator would render from now. Its Unusable names a Secret that is missing.
type Settings struct {
	gate.Proposal
	State rollout.State
	// Managed says whether the operator may act.
	Managed bool
}

// OperatorIsOlder reports whether the operator is of a release that does not know SchedulerSettings.
func (s *Settings) OperatorIsOlder() bool { return s.State.Decision.Stored == "" }

// Settings reads the operator's inputs.
func (c *Client) Settings(ctx context.Context) (Settings, error) {
	state, err := c.State(ctx)
	if err != nil {
		return Settings{}, err
	}
	config, err := c.userConfig(ctx)
	if err != nil {
		return Settings{}, err
	}
	settings, err := c.Platform.Settings(ctx, state, config)
	if err != nil {
		return Settings{}, err
	}

	object, err := c.objectKnownTo(ctx, state)
	if err != nil {
		return Settings{}, err
	}
	settings.SetObject(object)

	err = c.AddSecret(ctx, &settings.Proposal)
	if apierrors.IsForbidden(err) {
		settings.Inputs.Files = &bundle.Files{Copy: state.Decision.Files}
		err = nil // The operator's word must do.
	}
	return settings, err
}

// AddSecret reads the Secret that a Proposal's inputs name, if they name one.
func (c *Client) AddSecret(ctx context.Context, proposal *gate.Proposal) error {
	name := proposal.Inputs.FilesSecret()
	if name == "" {
		return nil
	}

	secret, err := Optional(c.Kube.CoreV1().Secrets(c.Layout.Namespace).Get(ctx, name, metav1.GetOptions{}))
	if err == nil {
		proposal.Unusable = proposal.SetSecret(secret)
	}
	return err
}

// Configuration reads only the two places that can hold one. It needs no operator.
func (c *Client) Configuration(ctx context.Context) (bundle.Inputs, finding.List, error) {
	in := bundle.Inputs{Layout: c.Layout}
	state, _ := c.State(ctx) // It only tells whether there is an object that cannot be seen.
	config, configErr := c.userConfig(ctx)
	object, objectErr := c.objectKnownTo(ctx, state)

	in.Config = config
	if object == nil {
		return in, nil, errors.Join(configErr, objectErr)
	}
	in.Settings = &object.Spec
	return in, object.Faults, configErr
}

func (c *Client) userConfig(ctx context.Context) (*corev1.ConfigMap, error) {
	if c.Layout.Overlays {
		return nil, nil
	}
	name := c.Layout.UserConfig
	return Optional(c.Kube.CoreV1().ConfigMaps(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{}))
}

// Object returns the SchedulerSettings object, or nil if it or its CRD does not exist.
func (c *Client) Object(ctx context.Context) (*settingsobject.Stored, error) {
	object, err := Optional(c.Dynamic.Resource(settingsv1.Resource).Get(ctx, settingsv1.Name, metav1.GetOptions{}))
	if err != nil {
		return nil, err
	}
	return settingsobject.Read(object)
}

// objectKnownTo asks for no right to an object that the operator has not seen either.
func (c *Client) objectKnownTo(ctx context.Context, state rollout.State) (*settingsobject.Stored, error) {
	object, err := c.Object(ctx)
	if apierrors.IsForbidden(err) && state.Decision.Object == "" {
		return nil, nil
	}
	return object, err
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
