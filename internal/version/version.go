// Package version holds the version that the build stamps into every program.
package version

// Version is set by the Makefile through the linker.
var Version = "0.0.0-dev"
