package pipeline

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	apiversion "k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/gate"
)

const versionTimeout = 5 * time.Second

// Renderer caches the last rendered Bundle, so that events do not render the same inputs again.
// The zero value is ready to use.
type Renderer struct {
	inputs   bundle.Inputs
	bundle   bundle.Bundle
	findings finding.List
}

// Render sets a Proposal's Bundle and Findings.
func (r *Renderer) Render(proposal *gate.Proposal) {
	if !reflect.DeepEqual(r.inputs, proposal.Inputs) {
		r.inputs = proposal.Inputs
		r.bundle, r.findings = bundle.RenderOrNoSettings(proposal.Inputs)
	}
	proposal.Bundle = r.bundle
	proposal.Findings = r.findings
}

// AskAPIServer returns the version of whichever API server answers, or the zero value if none does.
// It only logs an error, since a rollback must go ahead regardless.
func AskAPIServer(ctx context.Context, server rest.Interface) gate.APIServers {
	one, err := askVersion(ctx, server)
	if err != nil {
		klog.ErrorS(err, "Cannot read the API server's version")
	}
	return gate.APIServers{Oldest: one, Newest: one}
}

func askVersion(ctx context.Context, server rest.Interface) (*version.Version, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()

	body, err := server.Get().AbsPath("/version").DoRaw(ctx)
	if err != nil {
		return nil, err
	}

	var info apiversion.Info
	if err := json.Unmarshal(body, &info); err != nil {
		return nil, err
	}
	return version.ParseGeneric(info.GitVersion)
}
