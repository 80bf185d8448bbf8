// Package configobserver observes the cluster's TLS profile, and mirrors the Policy that spec.policy names.
package configobserver

import (
	configv1informers "github.com/openshift/client-go/config/informers/externalversions/config/v1"
	configlisters "github.com/openshift/client-go/config/listers/config/v1"
	"github.com/openshift/library-go/pkg/controller/factory"
	"github.com/openshift/library-go/pkg/operator/configobserver"
	"github.com/openshift/library-go/pkg/operator/configobserver/apiserver"
	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/resourcesynccontroller"
	"github.com/openshift/library-go/pkg/operator/v1helpers"
	"k8s.io/client-go/tools/cache"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// New returns library-go's observer, for the TLS profile.
func New(
	object v1helpers.OperatorClient, apiServers configv1informers.APIServerInformer, recorder events.Recorder,
) factory.Controller {
	watched := []factory.Informer{object.Informer(), apiServers.Informer()}
	return configobserver.NewConfigObserver(openshift.Operand, object, recorder, listers{apiServers.Lister()},
		watched, apiserver.ObserveTLSSecurityProfile)
}

type listers struct{ apiServers configlisters.APIServerLister }

func (l listers) APIServerLister() configlisters.APIServerLister      { return l.apiServers }
func (listers) ResourceSyncer() resourcesynccontroller.ResourceSyncer { return nil }
func (listers) PreRunHasSynced() []cache.InformerSynced               { return nil }
