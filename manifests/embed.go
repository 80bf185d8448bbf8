// Package manifests embeds the release payload. It serves this module's programs and is not a stable API.
package manifests

import "embed"

// Files holds what the operator's image carries in /manifests.
//
//go:embed *.yaml image-references
var Files embed.FS
