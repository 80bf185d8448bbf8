// Package release packages the operator: its manifests, its image and its archives.
package release

import (
	"io/fs"
	"strings"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/manifests"
)

// Placeholders are what manifests/ holds until a release is made.
var Placeholders = bundle.Release{
	Image:          "example.invalid/hyperkube:unset",
	OperatorImage:  "example.invalid/cluster-kube-scheduler-operator:unset",
	Version:        "0.0.1-snapshot",
	OperandVersion: "0.0.1-snapshot-kubernetes",
}

// Manifests returns the payload's files under dir, with a release filled in.
func Manifests(dir string, release bundle.Release) ([]File, error) {
	return Fill(manifests.Files, dir, release)
}

// Fill is like Manifests, but reads the files from the given payload.
func Fill(payload fs.FS, dir string, release bundle.Release) ([]File, error) {
	fill := strings.NewReplacer(
		Placeholders.Image, release.Image,
		Placeholders.OperatorImage, release.OperatorImage,
		Placeholders.OperandVersion, release.OperandVersion, // Before Version, which is its prefix.
		Placeholders.Version, release.Version)
	entries, err := fs.ReadDir(payload, ".")
	if err != nil {
		return nil, err
	}

	var files []File
	for _, entry := range entries {
		text, err := fs.ReadFile(payload, entry.Name())
		if err != nil {
			return nil, err
		}
		files = append(files, File{Path: dir + "/" + entry.Name(), Content: []byte(fill.Replace(string(text)))})
	}
	return files, nil
}

// CRDs are the definitions that the sandbox installs, as paths in the module openshift/api.
var CRDs = []string{
	"config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusteroperators.crd.yaml",
	"config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusterversions-Default.crd.yaml",
	"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_apiservers-Default.crd.yaml",
	"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_featuregates.crd.yaml",
	"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_infrastructures-Default.crd.yaml",
	"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_schedulers-SelfManagedHA-Default.crd.yaml",
	"operator/v1/zz_generated.crd-manifests/0000_25_kube-scheduler_01_kubeschedulers.crd.yaml",
}

// The folders that hold the CRDs, relative to the parent of bin/.
const (
	CRDsInCheckout = "vendor/github.com/openshift/api"
	CRDsInArchive  = "share/openshift-api"
)
