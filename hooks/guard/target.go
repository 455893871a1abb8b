package guard

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// target is a normalised path or glob, read for what it reaches.
type target struct {
	// path has lost any trailing wildcard that means "everything in here".
	path string
	// sweeps is set when it had one.
	sweeps bool
	// picks is the name that is searched for anywhere under path, as by find.
	picks string
}

func (e environment) target(file string) target {
	// No system takes a longer path, and the checks below would be slow on one.
	const maxPath = 4096
	t := target{path: e.normalise(file)}
	if len(t.path) > maxPath {
		return target{path: shell.Unknown}
	}
	if root, name, ok := strings.Cut(t.path, "/**/"); ok && strings.Trim(name, "*/") != "" {
		return target{path: path.Clean(root + "/"), picks: name}
	}
	for isEverything(path.Base(t.path)) {
		folder, _ := path.Split(t.path) // Unlike path.Dir, it does not clean the path again.
		t.path, t.sweeps = folder, true
		if folder != "/" {
			t.path = strings.TrimSuffix(folder, "/")
		}
	}
	return t
}

// isEverything recognises a pattern for all, or nearly all, that a folder holds.
func isEverything(name string) bool { return isOneOf(name, "*", "**", "?*", "*.*") }

// covers reports whether the target is a place or one of the folders above it.
func (t target) covers(place string) bool {
	if !strings.ContainsAny(t.path, "*?[") {
		return within(place, t.path)
	}
	names := strings.Split(place, "/")
	globs := strings.SplitN(t.path, "/", len(names)+1)
	return len(globs) <= len(names) && slices.EqualFunc(globs, names[:len(globs)], matchName)
}

func (t target) coversAny(places []string) bool { return slices.ContainsFunc(places, t.covers) }

func matchName(glob, name string) bool {
	if glob == name {
		return true
	}
	matched, _ := path.Match(strings.ReplaceAll(glob, "[!", "[^"), name)
	return matched && (strings.HasPrefix(glob, ".") || !strings.HasPrefix(name, "."))
}

func (t target) insideAny(folders []string) bool {
	return slices.ContainsFunc(folders, t.inside)
}

// inside reports whether the target reaches only what a folder holds, and leaves the folder.
func (t target) inside(folder string) bool {
	return inside(t.path, folder) || t.path == folder && (t.sweeps || t.picks != "")
}

func withinAny(file string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(file, folder) })
}

// within reports whether file is folder or lies under it.
func within(file, folder string) bool {
	return folder != "" && (file == folder || inside(file, folder))
}

func inside(file, folder string) bool {
	rest, ok := strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return ok && folder != "" && len(rest) > 1 && rest[0] == '/'
}
