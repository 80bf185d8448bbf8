// Package binderconfig defines the binder's place in a configuration, and its reports. internal/binder runs it.
//
// A pod holds its room for as long as its binding is in flight, so an extender that retries keeps it.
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

// Field switches the binder on, in SchedulerSettings.
const Field = "spec.keepRoomAfterBindingError"

const (
	// Verb tells the binder from other extenders. It is part of every error that comes from it.
	Verb = "keep-room"
	// Port is on each node's loopback.
	Port = 10269
	// KeysSubdir of a revision's folder holds the key pair that a scheduler and its binder share.
	KeysSubdir = "secrets/binder"
)

const (
	// RetryFor is how long a pod keeps its room after its first attempt.
	RetryFor = 30 * time.Second
	// QueueLimit is how long that attempt may wait for the scheduler's rate limit.
	QueueLimit = 80 * time.Second
	// callLimit outlasts both.
	callLimit = QueueLimit + RetryFor + 10*time.Second
)

// Uncovered says when a pod loses its room all the same.
const Uncovered = "an error that lasts over 30 s, the next minute's errors on that node, one in PreBind, " +
	"a backlog of over 80 s, or a change of leader"

// Extender is the binder on a port, for a scheduler that finds its revision's folder at dir.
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
