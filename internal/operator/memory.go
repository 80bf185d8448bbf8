package operator

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// keepHeapSmall trades a little CPU for memory. These processes are idle nearly always, and Go would
// otherwise hold on to twice what their last burst needed. Setting GOGC switches this off.
func keepHeapSmall(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
		wait.UntilWithContext(ctx, func(context.Context) { debug.FreeOSMemory() }, 30*time.Second)
	}
}
