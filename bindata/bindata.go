// Package bindata embeds the operand's YAML. It serves this module's programs and is not a stable API.
package bindata

import "embed"

// Files holds pods/, the pod templates, and static/, the objects that the operator keeps as they are.
//
//go:embed pods static
var Files embed.FS

// SchedulerPod is the template of the static pod.
//
//go:embed pods/scheduler.yaml
var SchedulerPod string
