// Package staticpods installs revisions in library-go's layout, so that the stock operator can take them over.
package staticpods

import (
	"context"
	"errors"
	"fmt"

	"github.com/openshift/library-go/pkg/operator/events"
	"github.com/openshift/library-go/pkg/operator/resource/resourceapply"
	"github.com/openshift/library-go/pkg/operator/revisioncontroller"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/node/installer"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/credentials"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift/view"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/rollout/observation"
)

// revisionConfigMaps are copied into each revision. library-go requires the pod's config map to come first.
var revisionConfigMaps = []revisioncontroller.RevisionResource{
	{Name: bundle.PodConfigMap},
	{Name: bundle.ConfigConfigMap},
	{Name: openshift.CAConfigMap},
	{Name: bundle.KubeconfigConfigMap},
	{Name: bundle.SyncerKubeconfigConfigMap},
}

var revisionSecrets = []revisioncontroller.RevisionResource{
	{Name: openshift.ServingCertSecret, Optional: true},
	{Name: openshift.RecoveryTokenSecret},
}

// Nodes publishes Bundles and installs revisions.
type Nodes struct {
	*view.View
	// Image is the operator's image, which the installer pods run.
	Image     string
	PodClient corev1client.PodInterface
	// Sources reads from the cache and writes to the API server.
	Sources  corev1client.ConfigMapsGetter
	Recorder events.Recorder
}

// Publish writes the approved Bundle to the config maps that revisions are copied from, and repairs them.
func (n Nodes) Publish(ctx context.Context, state *rollout.State) error {
	if state.Approved == nil {
		return nil
	}

	// A corrupt serving certificate holds up new revisions, but must not hold up a rollback.
	secret := n.Secret(openshift.OperandNamespace, openshift.ServingCertSecret)
	isRollback := state.Failure != nil && state.Failure.Reason == rollout.RolledBack
	goesWithout := secret == nil || isRollback && credentials.KeyPair(secret) != nil
	files := withServingCert(state.Approved.Bundle, !goesWithout)

	for _, name := range bundle.ConfigMaps {
		meta := metav1.ObjectMeta{Namespace: openshift.OperandNamespace, Name: name}
		configMap := &corev1.ConfigMap{ObjectMeta: meta, Data: files[name]}
		_, _, err := resourceapply.ApplyConfigMap(ctx, n.Sources, n.Recorder, configMap)
		if err != nil {
			return fmt.Errorf("cannot write the config map %s: %w", name, err)
		}
	}
	return nil
}

func withServingCert(files bundle.Bundle, isPresent bool) bundle.Bundle {
	if isPresent {
		return files.WithServingCert(openshift.ServingCertDir)
	}
	return files
}

// Install creates an installer pod, and removes those that it supersedes.
func (n Nodes) Install(ctx context.Context, install rollout.Install) error {
	pod := installer.Pod(install, n.Image, nodeDir)
	if err := completeNodePod(n.View, install.Revision, pod); err != nil {
		return err
	}

	container := &pod.Spec.Containers[0]
	container.Command = []string{openshift.OperatorProgram, "installer"}
	container.Args = installerArguments(install)
	container.Env = []corev1.EnvVar{{Name: "NODE_NAME", Value: install.Node}}

	_, err := n.PodClient.Create(ctx, pod, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("cannot create the pod %s: %w", pod.Name, err)
	}
	return n.removeSuperseded(ctx, install)
}

func installerArguments(install rollout.Install) []string {
	args := []string{
		fmt.Sprint("--revision=", install.Revision),
		fmt.Sprint("--attempt=", install.Attempt),
		"--namespace=" + openshift.OperandNamespace,
		"--pod=" + bundle.PodConfigMap,
		"--resource-dir=" + openshift.ResourceDir,
		"--pod-manifest-dir=" + openshift.ManifestDir,
		"--cert-dir=" + openshift.ResourceDir + "/" + openshift.HostCertDir,
		"--cert-secrets=" + openshift.ClientCertSecret,
	}
	for _, configMap := range revisionConfigMaps {
		args = append(args, "--configmaps="+configMap.Name)
	}
	for _, secret := range revisionSecrets {
		flag := "--secrets="
		if secret.Optional {
			flag = "--optional-secrets="
		}
		args = append(args, flag+secret.Name)
	}
	return args
}

// removeSuperseded deletes the node's other running installers, and this revision's finished attempts.
// The attempt just before this one stays if it has finished, so that its log can be read.
func (n Nodes) removeSuperseded(ctx context.Context, install rollout.Install) error {
	var errs []error
	for _, pod := range n.Pods() {
		other, isInstaller := observation.InstallerOn(pod, install.Node)
		if !isInstaller || pod.Name == observation.InstallerName(install) {
			continue
		}
		isOldAttempt := other.Revision == install.Revision && other.Attempt < install.Attempt-1
		if isOldAttempt || other.Phase == rollout.InstallerRunning {
			errs = append(errs, ignoreNotFound(n.PodClient.Delete(ctx, pod.Name, metav1.DeleteOptions{})))
		}
	}
	return errors.Join(errs...)
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
