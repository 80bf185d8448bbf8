// Command crd completes the CRD that controller-gen generates for SchedulerSettings, and adds the admission policy.
// It reads standard input and writes standard output, for the platform in its argument. `make generate` runs it.
package main

import (
	"fmt"
	"io"
	"log"
	"os"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

const preamble = `# Written by "make generate" from pkg/apis/settings/v1. Do not edit.
#
# The schema keeps unknown fields so that the policy can refuse them by name. Otherwise the API server would
# drop a misspelt field in silence for any client that does not ask for strict validation.
`

func main() {
	target, isKnown := platforms[os.Args[len(os.Args)-1]]
	if !isKnown {
		log.Fatal("name a platform: openshift or kubeadm")
	}
	generated, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}

	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := yaml.UnmarshalStrict(generated, crd); err != nil || len(crd.Spec.Versions) != 1 {
		log.Fatalf("the input is not one CRD from controller-gen: %v", err)
	}
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	keepUnknownFields(root)
	target.trimDescriptions(root)

	fmt.Print(preamble)
	for _, object := range append([]runtime.Object{crd}, policy(refusals(target))...) {
		text, err := manifestOf(object, target)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("---\n%s", text)
	}
}

func keepUnknownFields(schema *apiextensionsv1.JSONSchemaProps) {
	if len(schema.Properties) > 0 {
		schema.XPreserveUnknownFields = new(true)
	}
	if schema.Items != nil {
		keepUnknownFields(schema.Items.Schema)
	}
	if schema.AdditionalProperties != nil {
		keepUnknownFields(schema.AdditionalProperties.Schema)
	}

	for name, property := range schema.Properties {
		if name != "status" {
			keepUnknownFields(&property)
			schema.Properties[name] = property
		}
	}
}

func manifestOf(object runtime.Object, target platform) ([]byte, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, err
	}

	delete(content, "status")
	manifest := &unstructured.Unstructured{Object: content}
	manifest.SetAnnotations(target.annotations)
	if manifest.GetKind() == "CustomResourceDefinition" {
		manifest.SetAnnotations(target.keptAnnotations)
	}
	return yaml.Marshal(content)
}
