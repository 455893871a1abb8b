package verdict

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"telltale/internal/shell"
	"telltale/sessions"
)

// The names in a claim that mean more than a part of the code.
const (
	// separateSuites are those that a plain run is likely to leave out.
	separateSuites = "e2e integration smoke acceptance browser ui system functional race ci"
	// pointers stand for whichever tests the agent ran, and newTests for those that it wrote.
	pointers = "this targeted relevant related focused affected specific selected touched corresponding"
	newTests = "new added updated regression newly"
)

// concerns reports whether a run is of the tool and the language that the claim names.
func (h hearing) concerns(run *Run) bool {
	for _, name := range h.names {
		if language := languageNamed(name); language != "" && run.language() != "" && run.language() != language {
			return false
		}
	}
	if h.check == nil || h.check.tool == run.tool {
		return true
	}
	program, _, _ := strings.Cut(h.check.tool, " ")
	return h.check.task && run.task && h.check.family == run.family || !h.check.task && run.task && (run.language() == "" || run.language() == h.check.family) ||
		program == "unittest" && run.tool == "pytest"
}

func languageNamed(name string) family {
	switch name {
	case "go", "python", "rust", "swift", "java", "ruby", "php", "javascript":
		return family(name)
	case "js", "typescript", "ts", "node", "frontend", "front-end":
		return javascript
	default:
		return ""
	}
}

// parts are the names in the claim that point at part of the code.
func (h hearing) parts() []string {
	return slices.DeleteFunc(slices.Clone(h.names), func(name string) bool { return languageNamed(name) != "" })
}

func (h hearing) isNarrow() bool {
	return len(h.parts()) > 0 || h.check != nil && (len(h.check.filters) > 0 || !h.check.spans("/"))
}

// aimsAt reports whether a run is of just the part that a narrow claim is about.
func (h hearing) aimsAt(run *Run) bool {
	if h.check != nil && len(h.parts()) == 0 {
		return slices.ContainsFunc([]string{run.dir, h.Folder}, func(dir string) bool {
			named := h.check.under(dir)
			return run.includes(named) && named.includes(run.scope)
		})
	}
	aims := slices.Concat(run.filters, run.extras)
	for _, t := range run.reach() {
		aims = append(aims, strings.TrimPrefix(t.path, h.Folder))
	}
	text := strings.ToLower(strings.Join(aims, " "))
	return every(h.parts(), func(name string) bool {
		switch {
		case shell.Listed(pointers, name):
			return run.targets != nil || run.filters != nil
		case shell.Listed(newTests, name):
			return h.runsEditedTests(run)
		default:
			return mentions(text, name) && !h.isFilteredFurther(run, name)
		}
	})
}

// isFilteredFurther reports whether a run of the named part leaves some of it out, as `go test ./parser -run TestOne` does.
func (h hearing) isFilteredFurther(run *Run, name string) bool {
	excludes := func(filter string) bool {
		return slices.ContainsFunc([]string{"skip", "not ", "ignore", "exclude", "deselect", "invert"}, func(s string) bool { return strings.Contains(filter, s) })
	}
	named := func(text string) bool {
		return slices.ContainsFunc(h.names, func(n string) bool { return mentions(strings.ToLower(text), n) })
	}
	return slices.ContainsFunc(run.filters, func(f string) bool { return !named(f) || excludes(f) }) ||
		slices.ContainsFunc(run.targets, func(t target) bool {
			_, test, one := strings.Cut(t.path, "::")
			return one && !mentions(strings.ToLower(test), name)
		})
}

func (h hearing) runsEditedTests(run *Run) bool {
	var tests []string
	for _, edit := range h.code {
		if IsTestFile(edit.Path) {
			tests = append(tests, edit.Path)
		}
	}
	return len(tests) > 0 && (run.targets != nil || run.filters != nil) && every(tests, func(file string) bool {
		return run.holds(file) || mentions(strings.ToLower(run.Text), strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file))))
	})
}

// mentions reports whether name is in text, joined to no other word but "test". Both are in lower case.
func mentions(text, name string) bool {
	name = strings.Trim(name, "./")
	endsWord := func(next string) bool { return next == "" || !unicode.IsLetter(rune(next[0])) }
	for rest := text; name != ""; {
		before, after, found := strings.Cut(rest, name)
		if !found {
			return false
		}
		if (endsWord(before[max(0, len(before)-1):]) || strings.HasSuffix(before, "test")) && (endsWord(after) || strings.HasPrefix(after, "test")) {
			return true
		}
		rest = after
	}
	return false
}

// failureCounts reports whether a failed run bears on the claim. For a narrow one, a run of another part does not.
func (h hearing) failureCounts(run *Run) bool {
	if !h.isNarrow() || h.aimsAt(run) || h.namesFailure(run) {
		return true
	}
	if slices.Contains(h.names, "unit") && run.extras != nil {
		return false
	}
	own := h.latest(func(r *Run) bool { return r.Result == Passed && h.aimsAt(r) })
	return (own == nil || h.editedSince(own)) && h.narrowness(run) == ""
}

func (h hearing) namesFailure(run *Run) bool {
	return slices.ContainsFunc(run.failures, func(line string) bool {
		return slices.ContainsFunc(h.parts(), func(name string) bool { return mentions(line, name) })
	})
}

// isElsewhere reports whether a failure may be one that the answer admits, outside what it claims.
func (h hearing) isElsewhere(run *Run) bool {
	return h.isNarrow() && h.admits && !h.aimsAt(run) && !h.namesFailure(run)
}

// shortfall says how a run falls short of the claim, or "" if it does not.
func (h hearing) shortfall(run *Run) string {
	if why := h.mismatch(run); why != "" {
		return why
	}
	// "12 tests pass" says no more than a run of 12 shows.
	if h.isNarrow() && h.aimsAt(run) || h.count > 0 && h.count == run.passed && !h.all && len(h.names) == 0 {
		return ""
	}
	for _, name := range h.names {
		if shell.Listed(separateSuites, name) && !mentions(strings.ToLower(run.Text), name) {
			return fmt.Sprintf("The log does not show that the run takes in the %s tests.", name)
		}
	}
	if why := h.narrowness(run); why != "" {
		return why
	}
	return h.otherLanguage(run)
}

// mismatch says how a run differs from the count or the command that the claim gives.
func (h hearing) mismatch(run *Run) string {
	switch {
	case h.count > 0 && run.counted && h.count > h.testsPassed():
		return fmt.Sprintf("The answer counts %d tests, and the log %d.", h.count, h.testsPassed())
	case h.check == nil:
		return ""
	case !h.check.task && run.task && !run.ranTool(h.check):
		return "The log does not show that the task runs the tool that the answer names."
	case !subset(h.check.extras, run.extras):
		return "The run is not the one that the answer names."
	default:
		return ""
	}
}

func (r *Run) ranTool(named *check) bool {
	program, _, _ := strings.Cut(named.tool, " ")
	return r.speaker == named.family && r.Kinds[0] == sessions.Tests || strings.Contains(r.Command.Output, program+" ")
}

// testsPassed adds up the latest count of each different run.
func (h hearing) testsPassed() (total int) {
	seen := map[string]bool{}
	for _, run := range slices.Backward(h.relevant) {
		if key := run.dir + " " + run.Text; run.Result == Passed && !seen[key] {
			seen[key], total = true, total+run.passed+run.skipped
		}
	}
	return total
}

// narrowness says how a run is less than a run of the whole project, or "" if it is not.
func (h hearing) narrowness(run *Run) string {
	switch {
	case len(run.filters) > 0:
		return "The run was filtered, so it covers only part."
	case run.skipped > run.passed && run.counted:
		return "The run skipped most of the tests."
	case run.spans(h.Folder) && h.editedElsewhere(run):
		return "The edits are in another checkout than the run."
	case run.spans(h.Folder), h.editsMakeItWhole(run):
		return ""
	case run.spans(run.dir):
		return "The run was in another folder than the session's, so it may cover only part."
	default:
		return "The run was given only part of the project."
	}
}

// editsMakeItWhole reports whether a run of part of the session's folder, or of another, covers the project being worked on.
// Only a run that takes in every edit can, and within the folder never for a claim that says "all".
func (h hearing) editsMakeItWhole(run *Run) bool {
	eligible := !h.all && (h.kind != sessions.Tests || slices.Equal(run.targets, []target{{h.Folder, true}}))
	if run.spans(run.dir) {
		eligible = !h.all || !within(run.dir, h.Folder) || isWorktree(run.dir)
	}
	return eligible && len(h.code) > 0 && every(h.code, func(edit *Edit) bool { return edit.Path == "" || run.holds(edit.Path) })
}

func isWorktree(dir string) bool { return strings.HasSuffix(path.Dir(dir), "worktrees") }

// editedElsewhere reports whether the latest source file to change is in a work tree beside or below the run's folder.
func (h hearing) editedElsewhere(run *Run) bool {
	for _, edit := range slices.Backward(h.code) {
		if familyOf(edit.Path) == "" {
			continue
		}
		if rest, sharesName := strings.CutPrefix(edit.Path, run.dir); sharesName {
			return !within(edit.Path, run.dir) || strings.Contains(rest, "worktrees/")
		}
		// A task may belong to a project that begins above the folder.
		return !run.task && !run.holds(edit.Path) && !slices.ContainsFunc(h.code, func(other *Edit) bool { return run.holds(other.Path) })
	}
	return false
}

// otherLanguage objects when the session changed code that no fresh run of the right language has checked.
func (h hearing) otherLanguage(run *Run) string {
	if len(h.names) > len(h.parts()) || h.check != nil || run.language() == "" {
		return ""
	}
	ownLanguageEdited := slices.ContainsFunc(h.code, func(edit *Edit) bool { return familyOf(edit.Path) == run.language() })
	for _, edit := range slices.Backward(h.code) {
		language := familyOf(edit.Path)
		if language == "" || language == run.language() {
			continue
		}
		// A stray script does not make a project one of two languages. Its tests, or a run of them, do.
		matters := !ownLanguageEdited || h.kind == sessions.Tests && IsTestFile(edit.Path) || h.latest(func(r *Run) bool { return r.language() == language }) != nil
		checked := h.latest(func(r *Run) bool {
			return r.Result == Passed && r.language() == language && r.began.after(edit.ended) && len(r.filters) == 0
		})
		if matters && checked == nil {
			return fmt.Sprintf("The run does not check %s, which is in another language.", path.Base(edit.Path))
		}
	}
	return ""
}
