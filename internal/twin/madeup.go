package twin

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulerv1 "k8s.io/kube-scheduler/config/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/config/schedconfig"
	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/twin/snapshot"
)

// MadeUpNamespace cannot be a real one's name.
const MadeUpNamespace = "twin.invalid"

// MadeUpPod asks for nothing but a node with this value of the DecoyLabel, and displaces no other pod.
func MadeUpPod(name, profile, node string) *corev1.Pod {
	return snapshot.Trim(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: MadeUpNamespace},
		Spec: corev1.PodSpec{
			SchedulerName:    profile,
			NodeSelector:     map[string]string{DecoyLabel: node},
			PreemptionPolicy: new(corev1.PreemptNever),
			Containers:       []corev1.Container{{Name: "none"}},
		},
	})
}

// admitMadeUpNodes lifts a profile's added affinity from the decoys' nodes, where it would hide every other fault.
func admitMadeUpNodes(profile *schedconfig.Profile) (err error) {
	const plugin = "NodeAffinity"
	args := schedconfig.ArgsOf[schedulerv1.NodeAffinityArgs](*profile, plugin)
	if args.AddedAffinity == nil || args.AddedAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}

	isMadeUp := corev1.NodeSelectorRequirement{Key: DecoyLabel, Operator: corev1.NodeSelectorOpExists}
	terms := &args.AddedAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	*terms = append(*terms, corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{isMadeUp}})

	profile.PluginConfig = slices.Clone(profile.PluginConfig)
	i := slices.IndexFunc(profile.PluginConfig, func(c schedconfig.PluginConfig) bool { return c.Name == plugin })
	profile.PluginConfig[i].Args, err = json.Marshal(args)
	return err
}
