package runner

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"telltale/internal/fsutil"
	"telltale/internal/shell"
)

// Scope is how much of a project a run covers.
type Scope struct {
	Dir string
	// Targets are the paths that it was given. With none, it covers all that is under Dir.
	Targets []Target
	// Filters leave part of that out. Extras add what a plain run would not do, such as a build tag.
	Filters, Extras []string
}

// Target is a file, or a folder with all that is below it.
type Target struct {
	Path string
	// Flat is set for a Go package that is named without "/...".
	Flat bool
}

func (s *Scope) addTarget(operand string, goPackage bool) {
	operand, deep := strings.CutSuffix(operand, "...")
	s.Targets = append(s.Targets, Target{Path: shell.Command{Dir: s.Dir}.Path(operand), Flat: goPackage && !deep})
}

// Under moves a scope that was read at "/" into a folder.
func (s Scope) Under(folder string) Scope {
	return s.mapPaths(func(file string) string {
		if fsutil.Within(file, folder) {
			return file
		}
		return path.Join(folder, file)
	})
}

func (s Scope) mapPaths(change func(string) string) Scope {
	s.Dir = change(s.Dir)
	s.Targets = slices.Clone(s.Targets)
	for i := range s.Targets {
		s.Targets[i].Path = change(s.Targets[i].Path)
	}
	return s
}

// Reach is the targets, or the folder if there are none.
func (s Scope) Reach() []Target {
	if s.Targets == nil {
		return []Target{{Path: s.Dir}}
	}
	return s.Targets
}

// IsSelective reports whether the command covers less than its whole folder.
func (s Scope) IsSelective() bool { return len(s.Filters) > 0 || !s.Spans(s.Dir) }

func (t Target) includes(other Target) bool {
	if t.Flat {
		return t == other || path.Ext(other.Path) == ".go" && path.Dir(other.Path) == t.Path
	}
	// A test within a file is written file::test or file:line, and a Python module's parts are joined by dots.
	return t.Path == other.Path || fsutil.Within(other.Path, t.Path) ||
		strings.HasPrefix(other.Path, t.Path+":") || strings.HasPrefix(other.Path, t.Path+".")
}

// Holds reports whether a file is among the targets.
func (s Scope) Holds(file string) bool {
	return slices.ContainsFunc(s.Reach(), func(t Target) bool {
		return t.Path == file || t.includes(Target{Path: path.Dir(file), Flat: true})
	})
}

// Spans reports whether all of a folder is among the targets.
func (s Scope) Spans(folder string) bool {
	return slices.ContainsFunc(s.Reach(), func(t Target) bool { return t.includes(Target{Path: folder}) })
}

// Includes reports whether s does everything that other does.
func (s Scope) Includes(other Scope) bool {
	return every(s.Filters, other.isWithin) && s.HasExtrasOf(other) && s.IncludesPaths(other)
}

// isWithin reports whether a filter lets through all that the scope's own filters do.
func (s Scope) isWithin(filter string) bool {
	// A label such as shop takes in shop.tests.test_cart.
	if !isOption(filter) && slices.ContainsFunc(s.Filters, func(own string) bool { return strings.HasPrefix(own, filter+".") }) {
		return true
	}
	wider := Scope{Filters: []string{filter}}
	return slices.Contains(s.Filters, filter) ||
		wider.NameFilters() != nil && slices.ContainsFunc(s.NameFilters(), func(names string) bool {
			return every(strings.Split(names, "|"), wider.Selects)
		})
}

// Picks reports whether the command chose what to check, and did not just leave something out.
func (s Scope) Picks() bool { return len(s.Filters) > len(s.Exclusions()) || !s.Spans(s.Dir) }

// HasExtrasOf reports whether s adds to a plain run all that other adds.
func (s Scope) HasExtrasOf(other Scope) bool {
	ours := strings.Join(s.Extras, " ")
	return every(other.Extras, func(extra string) bool {
		words := strings.FieldsFunc(extra, func(r rune) bool { return r == ' ' || r == ',' })
		return len(words) == 0 || strings.Contains(ours, words[len(words)-1])
	})
}

// IncludesPaths is Includes, with filters and extras left aside.
func (s Scope) IncludesPaths(other Scope) bool { return every(other.Reach(), s.includesTarget) }

// Overlaps reports whether two scopes have any path in common.
func (s Scope) Overlaps(other Scope) bool {
	return slices.ContainsFunc(other.Reach(), s.includesTarget) || slices.ContainsFunc(s.Reach(), other.includesTarget)
}

func (s Scope) includesTarget(theirs Target) bool {
	return slices.ContainsFunc(s.Reach(), func(ours Target) bool { return ours.includes(theirs) })
}

// MayHold reports whether a file or package, as a tool prints it, may be among the targets.
// Tools print paths from a root of their own choosing, so only a part of the path can be compared.
func (s Scope) MayHold(place string) bool {
	return slices.ContainsFunc(s.Reach(), func(t Target) bool {
		file, _, _ := strings.Cut(t.Path, "::")
		relative := strings.TrimPrefix(file, s.Dir+"/")
		switch {
		case file == s.Dir:
			return true
		case t.Flat:
			return strings.HasSuffix("/"+place, "/"+path.Base(file))
		default:
			return strings.Contains(place, relative) || strings.HasSuffix(file, "/"+place)
		}
	})
}

// NameFilters are the values of the options that choose tests by name.
func (s Scope) NameFilters() (values []string) {
	for _, filter := range s.Filters {
		option, value, _ := strings.Cut(filter, " ")
		switch option {
		case "-run", "-test.run", "-k", "-t", "--testNamePattern", "--test-name-pattern", "-g", "--grep", "-e", "--example":
			if !isExclusion(filter) {
				values = append(values, value)
			}
		}
	}
	return values
}

// Selects reports whether the filters by name let a test through.
func (s Scope) Selects(test string) bool {
	return every(s.NameFilters(), func(value string) bool {
		value, _, _ = strings.Cut(value, "/") // What follows chooses among subtests.
		value = strings.NewReplacer(" or ", "|", " and ", "|").Replace(value)
		matched, err := regexp.MatchString("(?i)"+value, test)
		return matched || err != nil
	})
}

// Packages are the names of the packages or projects that the filters choose.
// It reports false if some filter does anything else.
func (s Scope) Packages() (names []string, only bool) {
	for _, filter := range s.Filters {
		option, value, _ := strings.Cut(filter, " ")
		if !isOneOf(option, "--filter", "-F", "-w", "--workspace", "-p", "--package", "--project", "-pl") || value == "" {
			return nil, false
		}
		if path.Ext(value) == ".json" {
			value = path.Dir(value)
		}
		names = append(names, path.Base(strings.Trim(value, ".")))
	}
	return names, true
}

// Exclusions are the filters that name what to leave out.
func (s Scope) Exclusions() []string {
	return slices.DeleteFunc(slices.Clone(s.Filters), func(filter string) bool { return !isExclusion(filter) })
}

func isExclusion(filter string) bool {
	option, value, _ := strings.Cut(strings.ToLower(filter), " ")
	return containsAny(option, "skip", "ignore", "exclude", "deselect", "invert", "=!") ||
		strings.Contains(" "+value, " not ") || strings.HasPrefix(value, "!") || strings.Contains(value, "(?!")
}
