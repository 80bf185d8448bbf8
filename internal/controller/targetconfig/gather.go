package targetconfig

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	apiversion "k8s.io/apimachinery/pkg/version"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/controller/metrics"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/resourcesync"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
)

// apiServerPoll is how often /version is read while a scheduler waits for it.
const apiServerPoll = 5 * time.Second

// rendered saves rendering the same inputs on every event.
type rendered struct {
	inputs   bundle.Inputs
	files    bundle.Bundle
	findings finding.List
}

func (c *controller) gather(ctx context.Context, state rollout.State) (rollout.Proposal, error) {
	spec, _, _, err := c.cluster.Operator.GetStaticPodOperatorState()
	if err != nil {
		return rollout.Proposal{}, err
	}
	meta, err := c.cluster.Operator.GetObjectMeta()
	if err != nil {
		return rollout.Proposal{}, err
	}
	// A lister's only error is NotFound, which leaves the object nil.
	objects, singletons := bundle.Objects{Operator: spec}, c.cluster.Singletons
	objects.Scheduler, _ = singletons.Schedulers().Lister().Get(openshift.Singleton)
	objects.FeatureGate, _ = singletons.FeatureGates().Lister().Get(openshift.Singleton)
	objects.Infrastructure, _ = singletons.Infrastructures().Lister().Get(openshift.Singleton)
	objects.Config, _ = c.userConfig.Get(openshift.UserConfigMap)

	proposal := rollout.Proposal{SkipRehearsal: meta.Annotations[rollout.SkipRehearsalAnnotation] == "true"}
	if objects.Scheduler != nil {
		proposal.Policy = objects.Scheduler.Spec.Policy.Name
		metrics.SetScheduler(objects.Scheduler.Spec)
	}
	proposal.Edit = rollout.EditDigest(objects.Config, proposal.Policy)
	if proposal.Inputs, proposal.Unusable = objects.Inputs(c.cluster.Release, state.Image); proposal.Unusable == nil {
		proposal.Unusable = resourcesync.Unusable(c.cluster)
	}
	if proposal.Unusable != nil || state.Image.Name != c.cluster.Release.Image {
		return proposal, nil //nolint:nilerr // An unusable input is refused; the sync has not failed.
	}
	if !reflect.DeepEqual(c.rendered.inputs, proposal.Inputs) {
		c.rendered.inputs = proposal.Inputs
		c.rendered.files, c.rendered.findings = bundle.Render(proposal.Inputs)
	}
	proposal.Bundle, proposal.Findings = c.rendered.files, c.rendered.findings
	if state.NewImage(c.cluster.Release.Image) {
		if proposal.APIServers, err = c.apiServerVersions(ctx); err != nil {
			// Not an error of the sync: a rollback must go ahead regardless.
			klog.Warningf("Cannot read the API server's version: %v", err)
		}
	}
	return proposal, nil
}

// apiServerVersions asks twice: /version speaks for one server, the ClusterOperator for all of them.
func (c *controller) apiServerVersions(ctx context.Context) (rollout.APIServers, error) {
	ctx, cancel := context.WithTimeout(ctx, apiServerPoll)
	defer cancel()
	body, err := c.cluster.Kube.Discovery().RESTClient().Get().AbsPath("/version").DoRaw(ctx)
	if err != nil {
		return rollout.APIServers{}, err
	}
	var info apiversion.Info
	if err := json.Unmarshal(body, &info); err != nil {
		return rollout.APIServers{}, err
	}
	one, err := version.ParseGeneric(info.GitVersion)
	if err != nil {
		return rollout.APIServers{}, err
	}
	servers := rollout.APIServers{Oldest: one, Newest: one}
	if operator, err := c.apiServers.Get(openshift.APIServer); err == nil {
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
	}
	return servers, nil
}
