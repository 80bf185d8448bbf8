// Package binderconfig defines the binder's extender entry and its status. internal/binder implements the binder.
//
// The scheduler reserves a pod's room on a node while its binding is in flight.
// The binder is an extender that retries a failed binding, which keeps that reservation.
package binderconfig

import (
	"fmt"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

// Field is the field of SchedulerSettings that switches the binder on.
const Field = "spec.keepRoomAfterBindingError"

const (
	// Verb is the binder's bindVerb, which distinguishes it from other extenders. It appears in all of its errors.
	Verb = "keep-room"
	// Port is where the binder listens, on each node's loopback address.
	Port = 10269
	// KeysSubdir of a revision's folder holds the key pair that a scheduler and its binder share.
	KeysSubdir = "secrets/binder"
)

const (
	// RetryFor is how long the binder retries a pod's binding after the first attempt.
	RetryFor = 30 * time.Second
	// QueueLimit is how long the first attempt may wait for the scheduler's rate limit.
	QueueLimit = 80 * time.Second
	// callLimit is the scheduler's timeout for a call to the binder. It must exceed QueueLimit plus RetryFor.
	callLimit = QueueLimit + RetryFor + 10*time.Second
)

// Limitations lists, for messages, the cases in which a pod loses its room despite the binder.
const Limitations = "an error that lasts over 30 s, the next minute's errors on that node, one in PreBind, " +
	"a backlog of over 80 s, or a change of leader"

// Extender returns the extender entry for a binder on a port. dir is the revision's folder as the scheduler sees it.
func Extender(port int, dir string) settingsv1.Extender {
	cert := path.Join(dir, KeysSubdir, corev1.TLSCertKey)
	key := path.Join(dir, KeysSubdir, corev1.TLSPrivateKeyKey)
	return settingsv1.Extender{
		URLPrefix:   fmt.Sprint("https://127.0.0.1:", port),
		BindVerb:    Verb,
		EnableHTTPS: true,
		TLSConfig:   &settingsv1.ExtenderTLS{CAFile: cert, CertFile: cert, KeyFile: key},
		HTTPTimeout: metav1.Duration{Duration: callLimit},
		// After any error, the scheduler then binds the pod itself.
		Ignorable: true,
	}
}

// Is reports whether an extender is the binder.
func Is(extender settingsv1.Extender) bool { return extender.BindVerb == Verb }

// In reports whether a configuration has the binder.
func In(config settingsv1.Configuration) bool { return slices.ContainsFunc(config.Extenders, Is) }

// Without returns a configuration as it would be with the binder switched off.
func Without(config settingsv1.Configuration) settingsv1.Configuration {
	config.Extenders = slices.DeleteFunc(slices.Clone(config.Extenders), Is)
	if len(config.Extenders) == 0 {
		config.Extenders = nil
	}
	return config
}

// CheckVersion returns an error for a scheduler that is known to be too old for the binder.
func CheckVersion(scheduler *version.Version) error {
	if scheduler == nil || scheduler.AtLeast(version.MajorMinor(1, 30)) {
		return nil
	}
	return fmt.Errorf("needs kube-scheduler 1.30 or later: %s would bind no pod while the binder is down; "+
		"upgrade first, or remove the field", scheduler)
}
