package installer

import (
	"context"
	"fmt"
	"time"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
)

const (
	nudgeInterval = 200 * time.Millisecond
	// nudgeLimit is the kubelet's longest back-off, after which it starts the pod without a nudge.
	nudgeLimit = 15 * time.Second
)

// nudge has the kubelet start the new pod as soon as the old one has gone.
//
// The kubelet starts no static pod while its namesake runs, and then looks again only after 10 to 15 s,
// or when the pod is updated. A changed annotation under the same UID is such an update, and restarts nothing.
// Failing is harmless, so errors only end the nudging.
func nudge(ctx context.Context, isMirrored func(context.Context) bool, annotate func(count int) error) {
	count := 0
	err := wait.PollUntilContextTimeout(ctx, nudgeInterval, nudgeLimit, false, func(ctx context.Context) (bool, error) {
		if isMirrored(ctx) {
			return true, nil
		}

		count++
		return false, annotate(count)
	})
	if err != nil {
		klog.InfoS("Leaving it to the kubelet to start the revision", "err", err)
	}
}

func locked(ctx context.Context, lock *flock.Flock, do func() error) error {
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("another installer holds %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	return do()
}
