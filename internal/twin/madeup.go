package twin

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
