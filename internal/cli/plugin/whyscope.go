package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/why"
)

func (a *app) scopeOf(ctx context.Context, client *inspect.Client, namespace string, o whyOptions) (why.Scope, error) {
	scope := why.Scope{Namespace: namespace}
	if o.allNamespaces {
		scope.Namespace = ""
	}

	var selectors []labels.Selector
	if len(o.names) == 0 {
		selector, err := labels.Parse(o.selector)
		if err != nil {
			return scope, fmt.Errorf("-l takes a label selector such as app=web: %w", err)
		}
		selectors = append(selectors, selector)
	}

	for _, argument := range o.names {
		kind, name, hasKind := strings.Cut(argument, "/")
		if !hasKind {
			kind = "pod"
			name = argument
		}

		var err error
		if slices.Contains([]string{"po", "pod", "pods"}, strings.ToLower(kind)) {
			err = addNamedPod(ctx, client, &scope, name)
		} else {
			var selector labels.Selector
			selector, err = a.selectorOf(ctx, client, namespace, kind, name)
			selectors = append(selectors, selector)
		}
		if apierrors.IsNotFound(err) {
			err = fmt.Errorf("there is no %s %q in the namespace %s; name another namespace with -n",
				kind, name, namespace)
		}
		if err != nil {
			return scope, err
		}
	}

	if selectors != nil {
		scope.Selects = func(pod *corev1.Pod) bool {
			matches := func(s labels.Selector) bool { return s.Matches(labels.Set(pod.Labels)) }
			return slices.ContainsFunc(selectors, matches)
		}
	}
	return scope, nil
}

func addNamedPod(ctx context.Context, client *inspect.Client, scope *why.Scope, name string) error {
	if slices.ContainsFunc(scope.Named, func(pod *corev1.Pod) bool { return pod.Name == name }) {
		return nil
	}
	pod, err := client.Kube.CoreV1().Pods(scope.Namespace).Get(ctx, name, metav1.GetOptions{})
	scope.Named = append(scope.Named, pod)
	return err
}

// selectorOf returns the pod selector of a workload, which may be of any kind that has spec.selector.
func (a *app) selectorOf(
	ctx context.Context, client *inspect.Client, namespace, kind, name string,
) (labels.Selector, error) {
	mapper, err := a.connection.ToRESTMapper()
	if err != nil {
		return nil, err
	}
	resource, err := mapper.ResourceFor(schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(""))
	if err != nil {
		return nil, fmt.Errorf("the cluster has no kind %q; name a pod, or a workload as in deploy/cart", kind)
	}
	workload, err := client.Dynamic.Resource(resource).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}

	// In older kinds, such as ReplicationController, spec.selector is a map of labels.
	plain, _, err := unstructured.NestedStringMap(workload.Object, "spec", "selector")
	if err == nil && len(plain) > 0 {
		return labels.SelectorFromSet(plain), nil
	}

	var selector metav1.LabelSelector
	fields, _, _ := unstructured.NestedMap(workload.Object, "spec", "selector")
	if len(fields) == 0 || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &selector) != nil {
		return nil, fmt.Errorf("%s/%s has no spec.selector; give its pods' labels with -l", kind, name)
	}
	return metav1.LabelSelectorAsSelector(&selector)
}
