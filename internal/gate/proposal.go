package gate

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/history"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/settingsobject"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// SkipRehearsalAnnotation returns the key of the annotation that skips rehearsals while it is "true" on the operator's
// object.
func SkipRehearsalAnnotation(layout *distribution.Layout) string {
	return layout.Domain + "/skip-rehearsal"
}

// Proposal is what the cluster's objects ask for.
type Proposal struct {
	Inputs bundle.Inputs
	// Object is the SchedulerSettings object, and Secret the one that it names. Either may be nil.
	Object *settingsobject.Stored
	Secret *corev1.Secret
	// ObjectWasJustDeleted is true for the DeletionGracePeriod after the SchedulerSettings object is deleted.
	ObjectWasJustDeleted bool
	// ObjectIsUnknown is true while the operator cannot read whether that object exists.
	ObjectIsUnknown bool
	// SettingsObjects are the existing objects that hold settings.
	SettingsObjects []history.SettingsObject
	// Generation is the generation of the platform's own object for the operator, such as KubeScheduler.
	Generation int64

	SkipRehearsal bool
	// AcceptedHarm is the value of the AcceptHarmAnnotation.
	AcceptedHarm string

	// Bases are empty where the operator writes the whole manifest.
	Bases observation.Bases
	// Unusable names an input that is missing or corrupt. The fields below are then not set.
	Unusable error
	// CredentialsFault names a certificate or token that is missing or corrupt. Only the operator reads those.
	CredentialsFault error
	// Bundle is nil when Findings refuse it.
	Bundle   bundle.Bundle
	Findings finding.List
	// APIServers is set only while the image is new.
	APIServers APIServers
	// APIServersAreRolling says that the API servers are in the middle of a rollout.
	APIServersAreRolling bool
	// Origin is set once the Bundle is about to be approved, or has been.
	Origin rollout.Origin
}

// APIServers is the range of versions behind the load balancer.
type APIServers struct{ Oldest, Newest *version.Version }

// AddSettingsObject notes an object, and which of its fields are settings.
func (p *Proposal) AddSettingsObject(source string, object metav1.Object, fields ...string) {
	added := history.SettingsObject{Source: source, Object: object, Fields: fields}
	p.SettingsObjects = append(slices.Clip(p.SettingsObjects), added)
}

// SetObject adds the SchedulerSettings object and its settings. It takes nil if there is no object.
func (p *Proposal) SetObject(object *settingsobject.Stored) {
	p.Object = object
	p.Inputs.Files = bundle.FilesOf(nil)
	if object == nil {
		return
	}
	part := bundle.ObjectPart(object.Spec)
	part.Faults = object.Faults
	p.Inputs = p.Inputs.With(part)
	p.AddSettingsObject(settingsv1.Source, object, "spec")
}

// SetAnnotations reads the annotations of the operator's object. An absent annotation leaves its field unchanged.
func (p *Proposal) SetAnnotations(annotations map[string]string) {
	if value, isSet := annotations[SkipRehearsalAnnotation(p.Inputs.Layout)]; isSet {
		p.SkipRehearsal = value == "true"
	}
	if value, isSet := annotations[AcceptHarmAnnotation(p.Inputs.Layout)]; isSet {
		p.AcceptedHarm = value
	}
}

// SetSecret adds the Secret that spec.filesSecret names. It takes nil, and returns an error, if that does not exist.
func (p *Proposal) SetSecret(secret *corev1.Secret) error {
	p.Secret = secret
	p.Inputs.Files = bundle.FilesOf(secret)
	source := fmt.Sprintf("secret %s/%s", p.Inputs.Layout.Namespace, p.Inputs.FilesSecret())
	if secret == nil {
		return fmt.Errorf("the %s, which spec.filesSecret of %s names, does not exist", source, settingsv1.Source)
	}

	p.AddSettingsObject(source, secret, "data")
	return nil
}

// CanBeRendered reports whether the inputs are usable, the object is readable and the image is inspected.
func (p *Proposal) CanBeRendered() bool {
	return p.Unusable == nil && p.objectFaults() == nil && p.Inputs.IsInspected()
}

func (p *Proposal) objectFaults() finding.List {
	object, _ := p.Inputs.Object()
	return object.Faults
}

// ImageKey identifies an attempt to inspect the image.
func (p *Proposal) ImageKey() string {
	program := p.Inputs.Program()
	key := program.Image + " " + finding.Clip(p.Inputs.Spec().ForceRedeploymentReason, 1000)
	if program.IsCustom() {
		key += fmt.Sprintf(" %q", program.Command)
	}
	return key
}

// IsNewImage reports whether the wanted scheduler is not the approved Bundle's.
func (p *Proposal) IsNewImage(state *rollout.State) bool {
	approved := state.ApprovedBundle()
	return approved.Stock() || !approved.Program().Equal(p.Inputs.Program())
}

// Digest returns a hash of all that an administrator has stored, except the Secret, which not every reader can see.
func (p *Proposal) Digest() string {
	parts, _ := json.Marshal(p.Inputs.Parts) // They were read from JSON or YAML.
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(parts, " %t %q", p.SkipRehearsal, p.AcceptedHarm)))
}

// IsJudgedBy reports whether a Decision is about this Proposal, and not an earlier or a later one.
func (p *Proposal) IsJudgedBy(decision rollout.Decision) bool {
	return decision.SettingsDigest == p.Digest() && decision.Files == p.Inputs.FilesCopy()
}
