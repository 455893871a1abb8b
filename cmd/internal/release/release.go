// Package release identifies the build.
package release

// Version is set by the linker, from git describe.
var Version = "dev"
