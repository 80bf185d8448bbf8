package kubeadm

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubescheduleroperator/kube-scheduler-operator/internal/health"
)

// StatusIn decodes the status in StatusConfigMap. It returns the zero value if the config map is nil or damaged.
func StatusIn(stored *corev1.ConfigMap) (status health.Status) {
	if stored != nil {
		_ = json.Unmarshal([]byte(stored.Data[StatusKey]), &status)
	}
	return status
}
