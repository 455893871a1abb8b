package history

import (
	"hash/fnv"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/shell"
	"telltale/sessions/transcript"
	"telltale/verdict/runner"
)

// rewriter is a program that changes the files that it is given, or those under its folder.
type rewriter struct {
	// names are the programs, and verbs the subcommands of which one must be given.
	names, verbs []string
	// It writes only with one of needs, if any is listed, and never with one of spares.
	needs, spares []string
	// anywhere is set if its operands are not the files that change.
	anywhere bool
	// mayBeIdle is set if it often finds nothing to change, and restores if it puts files back as they were.
	mayBeIdle, restores bool
	language            runner.Language
}

var rewriters = []rewriter{
	{
		names: []string{"gofmt", "goimports", "gofumpt", "golines"}, needs: []string{"-w"}, mayBeIdle: true,
		language: runner.Go,
	},
	{names: []string{"go"}, verbs: []string{"fmt", "fix"}, mayBeIdle: true, language: runner.Go},
	{names: []string{"go"}, verbs: []string{"generate", "get"}, anywhere: true, mayBeIdle: true},
	{
		names: []string{"go"}, verbs: []string{"mod"}, needs: []string{"tidy", "edit", "vendor"},
		spares: []string{"-diff", "-json"}, anywhere: true, mayBeIdle: true, language: runner.Go,
	},
	{
		names: []string{"golangci-lint"}, verbs: []string{"fmt"}, spares: []string{"--diff"}, mayBeIdle: true,
		language: runner.Go,
	},
	{names: []string{"prettier", "shfmt"}, needs: []string{"--write", "-w"}, mayBeIdle: true},
	{
		names: []string{"eslint", "oxlint", "stylelint", "biome", "golangci-lint", "swiftlint"},
		needs: []string{"--fix", "--write", "--apply"}, anywhere: true, mayBeIdle: true,
	},
	{
		names: []string{"jest", "vitest"}, needs: []string{"-u", "--update", "--updateSnapshot"},
		anywhere: true, mayBeIdle: true,
	},
	{
		names: []string{"ruff"}, verbs: []string{"format"}, spares: []string{"--check", "--diff"},
		mayBeIdle: true, language: runner.Python,
	},
	{
		names: []string{"ruff"}, verbs: []string{"check"}, needs: []string{"--fix", "--fix-only"},
		spares: []string{"--diff"}, mayBeIdle: true, language: runner.Python,
	},
	{
		names:  []string{"black", "isort", "rustfmt", "swiftformat", "pint", "phpcbf", "pyupgrade"},
		spares: []string{"--check", "--check-only", "--diff", "--lint", "--test"}, mayBeIdle: true,
	},
	{
		names: []string{"autopep8", "yapf", "autoflake", "clang-format", "swift-format"},
		needs: []string{"-i", "--in-place"}, anywhere: true, mayBeIdle: true,
	},
	{
		names:  []string{"cargo", "deno", "dotnet", "php-cs-fixer", "mix", "dart", "zig"},
		verbs:  []string{"fmt", "fix", "format"},
		spares: []string{"--check", "--dry-run", "--verify-no-changes", "--check-formatted"}, anywhere: true,
		mayBeIdle: true,
	},
	{names: []string{"cargo"}, verbs: []string{"clippy"}, needs: []string{"--fix"}, anywhere: true, mayBeIdle: true},
	{
		names: []string{"rubocop", "standardrb"},
		needs: []string{"-a", "-A", "--autocorrect", "--auto-correct", "--fix"}, mayBeIdle: true,
	},

	{
		names:  []string{"npm", "pnpm", "yarn", "bun", "uv", "poetry", "composer", "bundle", "cargo", "dotnet"},
		verbs:  []string{"add", "remove", "uninstall", "update", "upgrade", "require"},
		spares: []string{"-g", "--global", "--dry-run"}, anywhere: true,
	},
	{names: []string{"awk", "gawk", "ruby"}, needs: []string{"-i", "-pi"}, anywhere: true},
	{names: []string{"patch"}, spares: []string{"--dry-run"}, anywhere: true},
	{names: []string{"sd", "ed", "ex", "rename", "sponge"}, anywhere: true},

	{names: []string{"git"}, verbs: []string{"restore"}, needs: []string{"--worktree", "-W"}, restores: true},
	{names: []string{"git"}, verbs: []string{"restore"}, spares: []string{"--staged", "-S"}, restores: true},
	{names: []string{"git"}, verbs: []string{"rm", "mv"}, spares: []string{"--cached", "-n"}},
	{
		names: []string{"git"}, verbs: []string{"apply", "am"},
		spares: []string{"--check", "--stat", "--cached"}, anywhere: true,
	},
	{names: []string{"git"}, verbs: []string{"cherry-pick", "revert"}, spares: []string{"--abort"}, anywhere: true},
	{
		names: []string{"git"}, verbs: []string{"merge", "rebase", "pull", "clean"},
		spares: []string{"-n", "--dry-run"}, anywhere: true, mayBeIdle: true,
	},
	{
		names: []string{"git"}, verbs: []string{"reset"}, needs: []string{"--hard", "--merge", "--keep"},
		anywhere: true, restores: true,
	},
	{names: []string{"gh"}, verbs: []string{"pr"}, needs: []string{"checkout"}, anywhere: true, mayBeIdle: true},
}

// EditsOf lists what a command changes. Paths are empty where it does not say.
func EditsOf(command shell.Command) (edits []*Edit) {
	if command.Remote {
		return nil
	}
	for _, write := range command.Writes() {
		edit := editFrom(write, "")
		edit.Path, edit.By = write.Path, command.Name
		edit.Possible = !shell.Known(path.Base(write.Path)) && write.Kind != shell.Edit
		edit.Restores = isRestoringCopy(command) && write.Kind != shell.Remove
		if command.Name == "sed" || command.Name == "perl" {
			edit.Tests = testChanges(write.Path, strings.Join(command.Args, " "), "")
		}
		edits = append(edits, edit)
	}
	if code := inlineCode(command); code != "" {
		return append(edits, scriptEdits(command, code)...)
	}
	command = runner.Unwrap(command)
	if mayWrite(command) {
		return append(edits, &Edit{By: command.Name, Possible: true, mayBeIdle: true})
	}
	if command.Name == "git" && len(command.Args) > 0 {
		edits = append(edits, gitEdits(command)...)
	}
	for i := range rewriters {
		if rewriters[i].applies(command) {
			return append(edits, rewriters[i].edits(command)...)
		}
	}
	return edits
}

// editFrom describes a write. The caller gives it its path.
func editFrom(write shell.Write, replaced string) *Edit {
	return &Edit{
		Removes:  write.Kind == shell.Remove,
		Tests:    testChanges(write.Path, write.Text, replaced),
		Possible: changesOnlyVersion(write, replaced),
		tsconfig: tsconfigChangeBy(write, replaced),
		before:   fingerprint(replaced),
		after:    fingerprint(write.Text),
	}
}

// changesOnlyVersion reports whether an edit sets the project's own version in its manifest, which few checks notice.
func changesOnlyVersion(write shell.Write, replaced string) bool {
	if replaced == "" || replaced == write.Text || runner.LanguageConfiguredBy(write.Path) == "" {
		return false
	}
	otherLines := func(text string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			return strings.HasPrefix(strings.TrimLeft(line, " \t\""), "version")
		})
	}
	return slices.Equal(otherLines(write.Text), otherLines(replaced))
}

func fingerprint(text string) uint64 {
	const longest = 4 << 10
	hash := fnv.New64a()
	hash.Write([]byte(text[:min(len(text), longest)]))
	return hash.Sum64()
}

func isRestoringCopy(command shell.Command) bool {
	from := command.Args.Operands()
	return (command.Name == "cp" || command.Name == "mv") && len(from) > 0 &&
		(temporaryTop(from[0]) != "" || slices.Contains([]string{".bak", ".orig", ".backup"}, path.Ext(from[0])))
}

func (r *rewriter) applies(command shell.Command) bool {
	if !slices.Contains(r.names, command.Name) {
		return false
	}
	hasAny := func(options ...string) bool {
		return slices.ContainsFunc(command.Args, func(arg string) bool { return slices.Contains(options, arg) })
	}
	operands := slices.DeleteFunc(command.Args.Operands("-C"), func(word string) bool { return strings.HasPrefix(word, "+") })
	hasVerb := r.verbs == nil || len(operands) > 0 && slices.Contains(r.verbs, operands[0])
	return hasVerb && (r.needs == nil || hasAny(r.needs...)) && !hasAny(r.spares...) && !hasAny("--help", "--version")
}

func (r *rewriter) edits(command shell.Command) []*Edit {
	var files []string
	if !r.anywhere {
		files = command.Args.Operands("-C", "--config", "--source", "--line-length")
		if r.verbs != nil && len(files) > 0 {
			files = files[1:]
		}
	}
	edits := editsTo(command, files)
	for _, edit := range edits {
		edit.mayBeIdle, edit.Restores, edit.Language = r.mayBeIdle, r.restores, r.language
		edit.Removes = command.Name == "git" && command.Args[0] == "rm"
	}
	return edits
}

func editsTo(command shell.Command, files []string) []*Edit {
	if len(files) == 0 {
		return []*Edit{{By: command.Name}}
	}
	edits := make([]*Edit, len(files))
	for i, file := range files {
		edits[i] = &Edit{Path: command.Path(strings.TrimSuffix(file, "/...")), By: command.Name}
	}
	return edits
}

// stashStep marks the two ends of a stretch in which the session's changes are put away.
type stashStep int

const (
	stashPush stashStep = iota + 1
	stashPop
)

func gitEdits(command shell.Command) []*Edit {
	operands := command.Args[1:].Operands("-m")
	switch verb := command.Args[0]; {
	case verb == "stash":
		return stashEdits(command, operands)
	case verb != "checkout" && verb != "switch":
		return nil
	case slices.Contains(command.Args, "--"), len(operands) > 0 && (operands[0] == "." || runner.LanguageOf(operands[0]) != ""):
		if _, after, found := command.Args.CutAtDashes(); found {
			operands = after
		}
		edits := editsTo(command, operands)
		for _, edit := range edits {
			edit.Restores = true
		}
		return edits
	case command.Args.Has("-b", "-B", "-c", "-C") && len(operands) == 1:
		return nil // A new branch starts where the work tree is.
	default:
		edits := editsTo(command, nil)
		edits[0].mayBeIdle, edits[0].LeavesBranch = true, true
		return edits
	}
}

func stashEdits(command shell.Command, operands []string) []*Edit {
	switch {
	case len(operands) == 0, operands[0] == "push", operands[0] == "save", command.Args.Has("--"):
		return []*Edit{{By: "git stash", stash: stashPush}}
	case operands[0] != "pop" && operands[0] != "apply":
		return nil
	case len(operands) == 1, operands[1] == "stash@{0}", operands[1] == "0":
		return []*Edit{{By: "git stash " + operands[0], stash: stashPop, Restores: true}}
	default:
		return []*Edit{{By: "git stash " + operands[0]}} // An older entry holds other changes.
	}
}

// changeReports are the words in which formatters, fixers and git say whether they changed anything.
type changeReports struct{ some, none *regexp.Regexp }

var reports = sync.OnceValue(func() changeReports {
	const (
		fixed     = `Fixed [1-9]\d* (?:file|error)|[1-9]\d* files? reformatted|\([1-9]\d* fixed|[1-9]\d* offenses? corrected`
		merged    = `(?:Fast-forward|Merge made by)(?s:.*)\.(?:` + codeExtensions + `) +\| |CONFLICT \(|go: (?:added|upgraded) `
		unchanged = `No fixes applied|(?m:^\d+ files? left unchanged)` +
			`|Already up to date|Already on '|Current branch \S+ is up to date`
	)
	return changeReports{some: regexp.MustCompile(fixed + `|` + merged), none: regexp.MustCompile(unchanged)}
})

// settleByOutput makes the edit of a command that may be idle certain or only possible, by what the line printed.
// It reports false if nothing changed.
func settleByOutput(edit *Edit, line runner.Line) bool {
	output := line.Outcome.Output
	if edit.stash == stashPush && strings.Contains(output, "No local changes to save") {
		return false
	}
	if !edit.mayBeIdle {
		// A line that failed may have stopped before this step.
		isLater := edit.Ended.step > 0 && line.Steps[edit.Ended.step].Status != shell.Hidden
		edit.Possible = edit.Possible ||
			isLater && line.Outcome.Status == transcript.Failed && edit.stash == 0 && followsCheck(line, edit.Ended.step)
		return true
	}
	const searched = 8 << 10
	if len(output) > 2*searched {
		output = output[:searched] + output[len(output)-searched:]
	}
	if reports().some.MatchString(output) && !edit.LeavesBranch {
		edit.Possible = false
		return true
	}
	edit.Possible = true
	return edit.LeavesBranch && !strings.Contains(output, "Already on '") || !reports().none.MatchString(output)
}

// hookChangedFiles reports whether pre-commit says that a hook which this step ran has rewritten files. It does not say which.
func hookChangedFiles(step shell.Command, line runner.Line) bool {
	step = runner.Unwrap(step)
	commits := step.Name == "git" && step.Args.Has("commit")
	runsHooks := commits || step.Name == "pre-commit" || step.Name == "prek"
	return runsHooks && strings.Contains(line.Outcome.Output, "files were modified by this hook")
}

func followsCheck(line runner.Line, step int) bool {
	return slices.ContainsFunc(line.Steps[:step], func(earlier shell.Command) bool { return runner.Recognise(earlier) != nil })
}
