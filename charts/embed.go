// Package charts embeds the Helm chart. It serves this module's programs and is not a stable API.
package charts

import "embed"

// Files holds one folder, the chart's.
//
//go:embed all:kube-scheduler-operator
var Files embed.FS
