package verdict

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// scope is how much of a project a run covers.
type scope struct {
	dir string
	// targets are the paths that it was given. With none, it covers all that is under dir.
	targets []target
	// filters leave part of that out. Extras add what a plain run would not do, such as a build tag.
	filters, extras []string
}

type target struct {
	path string
	// flat is set for a Go package named without "/...".
	flat bool
}

func (c *check) addTarget(operand string) {
	operand, deep := strings.CutSuffix(operand, "...")
	next := target{shell.Command{Dir: c.dir}.Path(operand), c.family == golang && !deep}
	c.targets = append(c.targets, next)
}

// under moves a scope that was read at "/" into a folder.
func (s scope) under(folder string) scope {
	s.dir, s.targets = path.Join(folder, s.dir), slices.Clone(s.targets)
	for i := range s.targets {
		s.targets[i].path = path.Join(folder, s.targets[i].path)
	}
	return s
}

func (s scope) reach() []target {
	if s.targets == nil {
		return []target{{path: s.dir}}
	}
	return s.targets
}

func (t target) includes(other target) bool {
	if t.flat {
		return t == other
	}
	return within(other.path, t.path) || strings.HasPrefix(other.path, t.path+":") || strings.HasPrefix(other.path, t.path+".")
}

// holds reports whether a file is among the targets.
func (s scope) holds(file string) bool {
	return slices.ContainsFunc(s.reach(), func(t target) bool {
		return t.path == file || t.includes(target{path.Dir(file), true})
	})
}

// spans reports whether all of a folder is among the targets.
func (s scope) spans(folder string) bool {
	return slices.ContainsFunc(s.reach(), func(t target) bool { return t.includes(target{path: folder}) })
}

// includes reports whether s does everything that other does.
func (s scope) includes(other scope) bool {
	return subset(s.filters, other.filters) && subset(other.extras, s.extras) && every(other.reach(), func(theirs target) bool {
		return slices.ContainsFunc(s.reach(), func(ours target) bool { return ours.includes(theirs) })
	})
}

func within(file, folder string) bool {
	rest, ok := strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

func subset(some, all []string) bool {
	return every(some, func(item string) bool { return slices.Contains(all, item) })
}

func every[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}
