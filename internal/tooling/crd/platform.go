package main

import (
	"regexp"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/distribution"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/kubeadm"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/platform/openshift"
)

// platform is what differs between the OpenShift and the kubeadm copy of the CRD.
type platform struct {
	layout *distribution.Layout
	// foreign matches the sentences of a description that are about the other platform.
	foreign                      *regexp.Regexp
	annotations, keptAnnotations map[string]string
}

var inPayload = map[string]string{
	"include.release.openshift.io/self-managed-high-availability": "true",
	"include.release.openshift.io/single-node-developer":          "true",
}

var platforms = map[string]platform{
	"openshift": {openshift.Layout(), regexp.MustCompile(`^$`), inPayload, inPayload},
	// Helm must keep the CRD on uninstall, since deleting it would delete the settings and take them off the nodes.
	"kubeadm": {
		kubeadm.Layout(), regexp.MustCompile(`\s*On OpenShift,[^.]*\.`),
		nil, map[string]string{"helm.sh/resource-policy": "keep"},
	},
}

func (p platform) trimDescriptions(schema *apiextensionsv1.JSONSchemaProps) {
	schema.Description = p.foreign.ReplaceAllString(schema.Description, "")
	for name, property := range schema.Properties {
		p.trimDescriptions(&property)
		schema.Properties[name] = property
	}
}
