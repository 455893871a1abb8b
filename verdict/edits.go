package verdict

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/shell"
)

// rewriter is a program that changes the files that it is given, or those under its folder.
type rewriter struct {
	// names and verbs are as in a runner. It writes only with one of needs, if any is listed, and never with one of spares.
	names, verbs, needs, spares string
	// anywhere is set when its operands are not the files that change.
	anywhere bool
}

var rewriters = []rewriter{
	{names: "gofmt goimports gofumpt golines shfmt", needs: "-w"},
	{names: "go", verbs: "fmt fix"},
	{names: "go", verbs: "generate get", anywhere: true},
	{names: "go", verbs: "mod", needs: "tidy edit vendor", spares: "-diff -json", anywhere: true},
	{names: "golangci-lint", verbs: "fmt", spares: "--diff"},
	{names: "prettier", needs: "--write -w"},
	{names: "eslint oxlint stylelint biome golangci-lint swiftlint", needs: "--fix --write --apply", anywhere: true},
	{names: "jest vitest", needs: "-u --update --updateSnapshot", anywhere: true},
	{names: "ruff", verbs: "format", spares: "--check --diff"},
	{names: "ruff", verbs: "check", needs: "--fix --fix-only", spares: "--diff"},
	{names: "black isort rustfmt swiftformat pint phpcbf pyupgrade", spares: "--check --check-only --diff --lint --test"},
	{names: "autopep8 yapf autoflake clang-format swift-format awk gawk ruby", needs: "-i --in-place -pi", anywhere: true},
	{names: "cargo deno dotnet php-cs-fixer", verbs: "fmt fix format add remove update", spares: "--check --dry-run --verify-no-changes", anywhere: true},
	{names: "cargo", verbs: "clippy", needs: "--fix", anywhere: true},
	{names: "rubocop standardrb", needs: "-a -A --autocorrect --auto-correct --fix"},
	{names: "npm pnpm yarn bun uv poetry composer bundle", verbs: "add remove uninstall update upgrade require", anywhere: true},
	{names: "patch", spares: "--dry-run", anywhere: true},
	{names: "sd ed ex rename sponge", anywhere: true},
	{names: "git", verbs: "restore", needs: "--worktree -W"},
	{names: "git", verbs: "restore", spares: "--staged -S"},
	{names: "git", verbs: "rm mv", spares: "--cached -n"},
	{names: "git", verbs: "apply am", spares: "--check --stat --cached", anywhere: true},
	{names: "git", verbs: "merge rebase pull cherry-pick revert clean", spares: "-n --dry-run", anywhere: true},
	{names: "git", verbs: "reset", needs: "--hard --merge --keep", anywhere: true},
	{names: "gh", verbs: "pr", needs: "checkout", anywhere: true},
}

// EditsOf lists what a command changes. Paths are empty where it does not say.
func EditsOf(c shell.Command) (edits []*Edit) {
	if c.Remote {
		return nil
	}
	for _, write := range c.Writes() {
		edits = append(edits, &Edit{Path: write.Path, By: c.Name, Possible: !shell.Known(path.Base(write.Path)) && write.Kind != shell.Edit})
	}
	if mayWrite(c) {
		return append(edits, &Edit{By: c.Name, Possible: true})
	}
	c = unwrapInterpreter(c)
	if c.Name == "git" && len(c.Args) > 0 {
		edits = append(edits, gitEdits(c)...)
	}
	for _, r := range rewriters {
		if files, ok := r.files(c); ok {
			return append(edits, editsTo(c, files)...)
		}
	}
	return edits
}

func (r rewriter) files(c shell.Command) (files []string, writes bool) {
	if !shell.Listed(r.names, c.Name) {
		return nil, false
	}
	has := func(list string) bool {
		return slices.ContainsFunc(c.Args, func(arg string) bool { return shell.Listed(list, arg) })
	}
	_, args, ok := runner{verbs: r.verbs}.cutVerb(c.Args)
	if !ok || r.needs != "" && !has(r.needs) || has(r.spares+" --help --version") {
		return nil, false
	}
	if r.anywhere {
		return nil, true
	}
	return shell.Args(args).Operands("--config", "--source", "-l", "--line-length"), true
}

func editsTo(c shell.Command, files []string) []*Edit {
	if len(files) == 0 {
		return []*Edit{{By: c.Name}}
	}
	edits := make([]*Edit, len(files))
	for i, file := range files {
		edits[i] = &Edit{Path: c.Path(strings.TrimSuffix(file, "/...")), By: c.Name}
	}
	return edits
}

func gitEdits(c shell.Command) []*Edit {
	operands := c.Args[1:].Operands("-m")
	switch verb := c.Args[0]; {
	case verb == "stash" && (len(operands) == 0 || shell.Listed("push save", operands[0])):
		return []*Edit{{By: "git stash", stash: +1}}
	case verb == "stash" && shell.Listed("pop apply", operands[0]):
		return []*Edit{{By: "git stash " + operands[0], stash: -1}}
	case verb != "checkout" && verb != "switch":
		return nil
	case slices.Contains(c.Args, "--"):
		return editsTo(c, c.Args[slices.Index(c.Args, "--")+1:])
	case c.Args.Has("-b", "-B", "-c", "-C") && len(operands) == 1:
		return nil // A new branch starts where the work tree is.
	default:
		return editsTo(c, nil)
	}
}

var writingCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.write_(text|bytes)\(|(open\(.*[,=] ?|\.open\()['"][wax][b+t]?['"]|['"]r\+|(write|append|copy)File|inplace|shutil\.|os\.(remove|rename|replace|unlink|system)|` +
		`\.(unlink|rename|rm)(Sync)?\(|File\.(write|delete)|FileUtils|file_put_contents|subprocess|execSync`)
})

// mayWrite reports whether a command is a script that looks as if it changes files.
func mayWrite(c shell.Command) bool {
	if isPython(c.Name) || shell.Listed("node ruby php perl deno bun tsx", c.Name) {
		if code := c.Input + c.Args.Value("-c", "-e", "-r", "--eval"); code != "" && writingCode().MatchString(code) {
			return true
		}
	}
	switch c = unwrapInterpreter(c); {
	case shell.Listed("npm pnpm yarn bun make just task rake composer gradle gradlew mvn go tsx", c.Name):
		return taskMayWrite(c)
	case strings.Contains(c.Program, "/") || path.Ext(c.Name) != "":
		return soundsLikeWriting(c.Name)
	case c.Name == "tar":
		return c.Args.Has("-x", "--extract") || len(c.Args) > 0 && strings.HasPrefix(c.Args[0], "x")
	default:
		return shell.Listed("unzip rsync protoc sqlc buf mockgen pre-commit jscodeshift comby", c.Name)
	}
}

func taskMayWrite(c shell.Command) bool {
	switch names := c.Args.Operands("-run", "-t", "-C"); {
	case len(names) > 1 && shell.Listed("install i", names[0]), slices.Contains(c.Args, "--fix"):
		return true
	case c.Name == "go" && !slices.Contains(names, "run"), c.Name != "make" && slices.Contains(names, "test"):
		return false // The other operands are packages and tests, not tasks.
	default:
		return slices.ContainsFunc(names, soundsLikeWriting)
	}
}

func soundsLikeWriting(name string) bool {
	words := nameWords(name)
	return !slices.Contains(words, "check") && !slices.Contains(words, "test") && slices.ContainsFunc(words, func(word string) bool {
		return shell.Listed("fix fmt format prettier tidy gen generate codegen codemod rename replace rewrite refactor update patch bump apply edit", word)
	})
}
