package sandbox

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
)

// DeletePodsOfPool asks again after a timeout, since a busy API server deletes only some hundred pods in a request.
func (s *Sandbox) DeletePodsOfPool(ctx context.Context, pool string, options metav1.DeleteOptions) error {
	inPool := metav1.ListOptions{LabelSelector: PoolLabel + "=" + pool}
	return retry.OnError(retry.DefaultRetry, apierrors.IsTimeout, func() error {
		return s.Kube.CoreV1().Pods(metav1.NamespaceDefault).DeleteCollection(ctx, options, inPool)
	})
}
