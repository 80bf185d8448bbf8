// Package inputs gathers a Proposal from OpenShift's objects.
package inputs

import (
	"cmp"
	"context"
	"errors"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	"github.com/openshift/library-go/pkg/config/clusteroperator/v1helpers"
	"k8s.io/apimachinery/pkg/util/version"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/pipeline"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/settingswatch"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/objects"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/resourcesync"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// Source is OpenShift's pipeline.Source. The caller sets its exported fields.
type Source struct {
	*view.View
	Release bundle.Release

	Settings        *settingswatch.Watch
	Schedulers      configlisters.SchedulerLister
	FeatureGates    configlisters.FeatureGateLister
	Infrastructures configlisters.InfrastructureLister
	// APIServerOperator holds the ClusterOperator kube-apiserver.
	APIServerOperator configlisters.ClusterOperatorLister
	UserConfig        corelisters.ConfigMapNamespaceLister
	// APIServer is asked for its version.
	APIServer rest.Interface

	configReader objects.ConfigReader
	renderer     pipeline.Renderer
}

// Read returns the Proposal for the cluster's objects, rendered if its inputs allow that.
func (s *Source) Read(ctx context.Context, state *rollout.State) (gate.Proposal, error) {
	// The generation is read first, so that it is never ahead of the spec.
	meta, metaErr := s.Object.GetObjectMeta()
	spec, _, _, specErr := s.Object.GetStaticPodOperatorState()
	if err := errors.Join(specErr, metaErr); err != nil {
		return gate.Proposal{}, err
	}

	// A lister's only error is NotFound, which leaves the object nil.
	read := objects.Set{Operator: spec, OperatorMeta: meta}
	read.Scheduler, _ = s.Schedulers.Get(openshift.Singleton)
	read.FeatureGate, _ = s.FeatureGates.Get(openshift.Singleton)
	read.Infrastructure, _ = s.Infrastructures.Get(openshift.Singleton)
	read.Config, _ = s.UserConfig.Get(openshift.UserConfigMap)

	if read.Scheduler != nil {
		metrics.SetScheduler(read.Scheduler.Spec)
	}

	var objectErr error
	read.Object, objectErr = s.Settings.Get()

	proposal := read.Proposal(s.Release, state.Image, &s.configReader)
	proposal.ObjectWasJustDeleted = read.Object == nil && s.Settings.WasDeletedWithin(gate.DeletionGracePeriod)
	proposal.ObjectIsUnknown = objectErr != nil
	if name := proposal.Inputs.FilesSecret(); name != "" {
		objectErr = proposal.SetSecret(s.Secret(openshift.OperandNamespace, name))
	}
	proposal.CredentialsFault = resourcesync.CheckCredentials(s.View)
	proposal.Unusable = cmp.Or(proposal.Unusable, proposal.CredentialsFault, objectErr)
	if proposal.CanBeRendered() {
		s.complete(ctx, state, &proposal)
	}
	return proposal, nil
}

func (s *Source) complete(ctx context.Context, state *rollout.State, proposal *gate.Proposal) {
	s.renderer.Render(proposal)
	proposal.APIServersAreRolling = s.apiServersAreRolling()
	if proposal.IsNewImage(state) {
		proposal.APIServers = s.withReportedVersion(pipeline.AskAPIServer(ctx, s.APIServer))
	}
}

func (s *Source) apiServersAreRolling() bool {
	operator, err := s.APIServerOperator.Get(openshift.APIServer)
	if err != nil {
		return false
	}
	progressing := v1helpers.FindStatusCondition(operator.Status.Conditions, configv1.OperatorProgressing)
	return progressing != nil && progressing.Status == configv1.ConditionTrue &&
		time.Since(progressing.LastTransitionTime.Time) < gate.APIServerRollout
}

// withReportedVersion extends the range of versions, which comes from one API server, to include the version that the
// ClusterOperator kube-apiserver reports for all of them.
func (s *Source) withReportedVersion(servers gate.APIServers) gate.APIServers {
	one := servers.Oldest
	operator, err := s.APIServerOperator.Get(openshift.APIServer)
	if err != nil || one == nil {
		return servers
	}

	for _, reported := range operator.Status.Versions {
		all, err := version.ParseGeneric(reported.Version)
		switch {
		case reported.Name != openshift.APIServer || err != nil:
		case all.LessThan(one):
			servers.Oldest = all
		default:
			servers.Newest = all
		}
	}
	return servers
}
