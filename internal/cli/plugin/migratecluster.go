package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/bundle/overlay"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/cli/inspect"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/finding"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/migrate"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/userfiles/settings"
)

// migrateCluster converts the cluster's Policy. It merges the cluster's existing configuration into the result, since
// applying the result replaces that configuration.
func (a *app) migrateCluster(ctx context.Context) (none migrate.Result, _ error) {
	client, err := a.connect(ctx)
	if err != nil {
		return none, err
	}
	var item settings.Item
	if object, hasObject := client.Platform.(inspect.PolicyPlatform); hasObject {
		item, err = a.policyInObject(ctx, client, object)
	} else {
		item, err = policyOnNodes(ctx, client)
	}
	if err != nil {
		return none, err
	}

	result := migrateMap(item.Config).MapFindings(func(findings finding.List) finding.List {
		return findings.From(item.File)
	})
	if result.Notes.Refuses() {
		return result, nil
	}

	in, err := client.Configuration(ctx)
	if faults := in.Faults(); err != nil || faults != nil {
		return migrate.Result{Notes: faults}, err
	}
	if written := in.Spec().Configuration; written != nil {
		existing, faults := schedconfig.Complete(*written)
		if faults != nil {
			return migrate.Result{Notes: faults}, nil
		}
		result = result.MergeUnder(existing, in.PlaceOf(bundle.ConfigSetting).Source)
	}
	return result, nil
}

func migrateMap(configMap *corev1.ConfigMap) migrate.Result {
	key := schedconfig.PolicyKey
	// Outside OpenShift the Policy's key can have any name, so take the only key if there is just one.
	if len(configMap.Data) == 1 && len(configMap.BinaryData) == 0 {
		key = slices.Collect(maps.Keys(configMap.Data))[0]
	}

	raw, faults := bundle.FileIn(configMap, key)
	if faults != nil {
		return migrate.Result{Notes: faults}
	}
	return migrate.Convert(raw)
}

func (a *app) policyInObject(
	ctx context.Context, client *inspect.Client, object inspect.PolicyPlatform,
) (none settings.Item, _ error) {
	name, err := object.Policy(ctx)
	if apierrors.IsNotFound(err) {
		return none, errors.New("this cluster has no " + a.layout.Sources.Preset + "; give the Policy with -f")
	} else if err != nil {
		return none, err
	}
	if name == "" {
		return none, errors.New("spec.policy of " + a.layout.Sources.Preset +
			" is not set, so there is nothing to migrate; give a Policy with -f")
	}

	configMap, err := client.Kube.CoreV1().ConfigMaps(a.layout.UserConfig.Namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return none, fmt.Errorf("spec.policy names the config map %s/%s, which does not exist, "+
			"so there is nothing to migrate. To clear the field:\n%s",
			a.layout.UserConfig.Namespace, name, a.layout.Sources.ClearPolicy)
	}
	return settings.Item{Config: configMap, File: a.layout.UserConfig.Namespace + "/" + name}, err
}

// policyOnNodes reads the Policy from the first node whose own manifest names one in its flags.
func policyOnNodes(ctx context.Context, client *inspect.Client) (none settings.Item, _ error) {
	now, err := client.Rollout(ctx)
	if err != nil {
		return none, fmt.Errorf("%w. With -f, migrate needs no cluster", err)
	}
	for _, node := range slices.Sorted(maps.Keys(now.Bases.ByNode)) {
		base := now.Bases.ByNode[node]
		if path := overlay.Flag(base, "policy-config-file"); path != "" {
			content, err := readOnNode(ctx, client, &now, node, path)
			config := &corev1.ConfigMap{Data: map[string]string{schedconfig.PolicyKey: string(content)}}
			return settings.Item{Config: config, File: node + ":" + path}, err
		}
		if name := overlay.Flag(base, "policy-configmap"); name != "" {
			namespace := cmp.Or(overlay.Flag(base, "policy-configmap-namespace"), metav1.NamespaceSystem)
			config, err := client.Kube.CoreV1().ConfigMaps(namespace).Get(ctx, name, metav1.GetOptions{})
			return settings.Item{Config: config, File: namespace + "/" + name}, err
		}
	}
	return none, errors.New("no node's scheduler names a Policy, so there is nothing to migrate; give a Policy with -f")
}
