package snapshot

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	resourcev1 "k8s.io/api/resource/v1"
	resourcev1beta2 "k8s.io/api/resource/v1beta2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"
)

// DeviceTaintRules is the name of a resource whose API version changes with almost every release. A snapshot therefore
// holds no rules, and writes their taints into the devices that they select, as the scheduler does in its own cache.
const DeviceTaintRules = "devicetaintrules"

type deviceTaintRules []resourcev1beta2.DeviceTaintRule

// listDeviceTaintRules lists the rules in the first API version that the cluster serves. All have the same fields.
func listDeviceTaintRules(
	ctx context.Context, client kubernetes.Interface, served []*metav1.APIResourceList,
) (deviceTaintRules, error) {
	isRules := func(resource metav1.APIResource) bool { return resource.Name == DeviceTaintRules }
	i := slices.IndexFunc(served, func(list *metav1.APIResourceList) bool {
		return strings.HasPrefix(list.GroupVersion, resourcev1.GroupName+"/") &&
			slices.ContainsFunc(list.APIResources, isRules)
	})
	if i < 0 {
		return nil, nil
	}

	request := client.CoreV1().RESTClient().Get().AbsPath(path.Join("/apis", served[i].GroupVersion, DeviceTaintRules))
	body, err := request.SetHeader("Accept", "application/json").DoRaw(ctx)
	if err != nil {
		return nil, err
	}
	var list resourcev1beta2.DeviceTaintRuleList
	err = json.Unmarshal(body, &list)
	return list.Items, err
}

// applyTo adds the rules' taints to the devices that they select in a ResourceSlice. It ignores other objects.
func (rules deviceTaintRules) applyTo(object Object) {
	slice, isSlice := object.(*resourcev1.ResourceSlice)
	if !isSlice {
		return
	}

	allows := func(wanted *string, name string) bool { return ptr.Deref(wanted, name) == name }
	for _, rule := range rules {
		selector := rule.Spec.DeviceSelector
		taint := rule.Spec.Taint
		selectsSlice := selector != nil &&
			allows(selector.Driver, slice.Spec.Driver) && allows(selector.Pool, slice.Spec.Pool.Name)
		if !selectsSlice {
			continue
		}
		for i := range slice.Spec.Devices {
			if device := &slice.Spec.Devices[i]; allows(selector.Device, device.Name) {
				device.Taints = append(device.Taints, resourcev1.DeviceTaint{
					Key: taint.Key, Value: taint.Value, Effect: resourcev1.DeviceTaintEffect(taint.Effect),
				})
			}
		}
	}
}
