package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"telltale/internal/home"
)

// searchPath adds the usual homes of agents, and of the node that one may need, to a PATH.
// An app that is opened from the Finder gets only the system's folders.
func searchPath(path string) string {
	folders := filepath.SplitList(path)
	missing := func(wanted ...string) []string {
		return slices.DeleteFunc(wanted, func(folder string) bool { return slices.Contains(folders, folder) })
	}
	// Homebrew goes before the system, whose git only opens a dialog where the developer tools are missing.
	system := slices.Index(folders, "/usr/bin")
	if system < 0 {
		system = len(folders)
	}
	folders = slices.Insert(folders, system, missing("/opt/homebrew/bin", "/usr/local/bin")...)
	folders = append(folders, missing(
		home.Expand("~/.local/bin"),
		home.Expand("~/.volta/bin"),
		home.Expand("~/.bun/bin"),
		home.Expand("~/.local/share/mise/shims"),
	)...)
	folders = append(folders, missing(nvmFolders()...)...)
	return strings.Join(folders, ":")
}

// nvmFolders lists the programs' folder of each node that nvm has installed, newest first.
func nvmFolders() []string {
	root := home.Expand("~/.nvm/versions/node")
	folders, _ := fs.Glob(os.DirFS(root), "v*/bin") // The pattern is well formed.
	slices.SortFunc(folders, func(a, b string) int { return compareVersions(b, a) })
	for i, folder := range folders {
		folders[i] = filepath.Join(root, folder)
	}
	return folders
}

func compareVersions(a, b string) int {
	numbers := func(name string) []int {
		var major, minor, patch int
		_, _ = fmt.Sscanf(name, "v%d.%d.%d", &major, &minor, &patch) // What is missing counts as 0.
		return []int{major, minor, patch}
	}
	return slices.Compare(numbers(a), numbers(b))
}
