package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	settingsv1 "github.com/kubescheduleroperator/kube-scheduler-operator/pkg/apis/settings/v1"
)

const (
	// FilesDir is where a scheduler finds the keys of spec.filesSecret, on every platform.
	FilesDir = ResourceDir + "/" + FilesSubdir
	// ResourceDir is where the revision's folder is mounted in the scheduler's container.
	ResourceDir = "/etc/kubernetes/static-pod-resources"
	// FilesSubdir holds the keys of spec.filesSecret in a revision's folder.
	FilesSubdir = "secrets/files"
)

const useFilesSecret = "put it in the Secret that spec.filesSecret of SchedulerSettings names, " +
	"whose keys appear in " + FilesDir

// namedFile is a file's path, and the configuration field that names it.
type namedFile struct{ field, path string }

func filesOf(at string, tls *settingsv1.ExtenderTLS) []namedFile {
	if tls == nil {
		return nil
	}
	all := []namedFile{{at + ".caFile", tls.CAFile}, {at + ".certFile", tls.CertFile}, {at + ".keyFile", tls.KeyFile}}
	return slices.DeleteFunc(all, func(file namedFile) bool { return file.path == "" })
}

// KeyOf returns the key of spec.filesSecret that a path refers to. isKey is false for a path outside FilesDir.
func KeyOf(file string) (key string, isKey bool) {
	return strings.CutPrefix(path.Clean(file), FilesDir+"/")
}

func extenderFiles(at string, tls *settingsv1.ExtenderTLS) finding.List {
	var findings finding.List
	for _, file := range filesOf(at, tls) {
		if _, isKey := KeyOf(file.path); !isKey {
			findings = append(findings, finding.Warnf(file.field,
				"names a file that the operator does not put in the scheduler's pod; %s", useFilesSecret))
		}
	}
	return findings
}

// Files finds the extenders' files that are not among the keys of spec.filesSecret.
func Files(config settingsv1.Configuration, keys []string) finding.List {
	var findings finding.List
	for i, extender := range config.Extenders {
		for _, file := range filesOf(fmt.Sprintf("extenders[%d].tlsConfig", i), extender.TLSConfig) {
			key, isKey := KeyOf(file.path)
			switch {
			case !isKey || slices.Contains(keys, key):
			case len(keys) == 0:
				findings = append(findings, finding.Errorf(file.field, "there is no file %q; %s", key, useFilesSecret))
			default:
				findings = append(findings, finding.Errorf(file.field,
					"the Secret in spec.filesSecret has no key %q; its keys are %q", key, keys))
			}
		}
	}
	return findings
}
