// Package version holds the version that the build stamps into every program.
package version

// Version is set by the Makefile through the linker.
var Version = "0.0.0-dev"

// protocol rises when an operator and a plugin can no longer work together: when they would render other Bundles,
// compute another digest of the settings, or run other containers in a rehearsal.
const protocol = 1

// Program is a build of the operator or the plugin.
type Program struct {
	Version  string `json:"version"`
	Protocol int    `json:"protocol"`
}

// Own returns the running one.
func Own() Program { return Program{Version, protocol} }

// Matches reports whether two programs can work together.
func (p Program) Matches(other Program) bool { return p.Protocol == other.Protocol }
