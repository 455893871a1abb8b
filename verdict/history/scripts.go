package history

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"telltale/internal/shell"
	"telltale/verdict/runner"
)

// inlineCode is the program that an interpreter is given on its command line or its input.
func inlineCode(command shell.Command) string {
	switch command.Name {
	case "node", "ruby", "php", "perl", "deno", "bun", "tsx":
	default:
		if !runner.IsPython(command.Name) {
			return ""
		}
	}
	if runner.Recognise(command) != nil {
		return ""
	}
	return command.Input + command.Args.Value("-c", "-e", "-r", "--eval")
}

const codeExtensions = `go|[cm]?[jt]sx?|vue|svelte|py|rs|swift|java|kt|rb|php|cs|[ch](?:pp)?|exs?|dart|sh|sql|s?css|html`

// scriptPatterns find, in a script, the calls that change files and the names of files.
type scriptPatterns struct{ writes, file *regexp.Regexp }

var inScripts = sync.OnceValue(func() scriptPatterns {
	const (
		python = `\.write_(text|bytes)\(|(open\(.*[,=] ?|\.open\()['"][wax][b+t]?['"]|['"]r\+` +
			`|inplace|shutil\.|os\.(remove|rename|replace|unlink|system)|subprocess`
		node   = `(write|append|copy)File|\.(unlink|rename|rm)(Sync)?\(|execSync|Bun\.write`
		others = `File\.(write|delete)|FileUtils|file_put_contents`

		data = `mdx?|txt|jsonl?|ya?ml|toml|xml|csv|log|png|svg`
	)
	return scriptPatterns{
		writes: regexp.MustCompile(python + `|` + node + `|` + others),
		file:   regexp.MustCompile(`['"]([\w./~-]*[\w-]\.(?:` + codeExtensions + `|` + data + `))['"]`),
	}
})

// scriptEdits takes a script that can write for one that may change any file that it names, or any at all.
func scriptEdits(command shell.Command, code string) (edits []*Edit) {
	if !inScripts().writes.MatchString(code) {
		return nil
	}
	const most = 8
	for _, match := range inScripts().file.FindAllStringSubmatch(code, most) {
		file := command.Path(match[1])
		edits = append(edits, &Edit{Path: file, By: command.Name, Possible: true, Tests: testChanges(file, code, "")})
	}
	searches := containsAny(code, "glob", "walk(", "readdir", "listdir", "iterdir", "argv", "subprocess", "execSync") ||
		len(edits) == most
	if searches || edits == nil && !containsAny(code, "tempfile", "tmpdir", "mkdtemp") {
		edits = append(edits, &Edit{By: command.Name, Possible: true})
	}
	return edits
}

// mayWrite reports whether a command is a task or a program whose name suggests that it changes files.
func mayWrite(command shell.Command) bool {
	switch command.Name {
	case "npm",
		"pnpm", "yarn", "bun", "make", "just", "task", "mise", "rake", "composer", "gradle", "gradlew", "mvn", "go",
		"tsx", "turbo",
		"poe":
		return taskMayWrite(command)
	case "tar":
		return command.Args.Has("-x", "--extract") || len(command.Args) > 0 && strings.HasPrefix(command.Args[0], "x")
	case "unzip", "rsync", "protoc", "sqlc", "buf", "mockgen", "jscodeshift", "comby":
		return true
	case "Set-Content", "Add-Content", "Out-File", "Remove-Item", "Move-Item", "Copy-Item", "Rename-Item", "New-Item":
		return true
	case "ast-grep", "sg":
		return command.Args.Has("-U", "--update-all")
	default:
		isScript := strings.Contains(command.Program, "/") || path.Ext(command.Name) != ""
		return isScript && suggestsWriting(command.Name) || isGenerator(command)
	}
}

// isGenerator finds a subcommand that writes code, as in `rails generate` and `artisan make:model`.
func isGenerator(command shell.Command) bool {
	if len(command.Args) == 0 {
		return false
	}
	verb, _, _ := strings.Cut(command.Args[0], ":")
	switch verb {
	case "generate", "g", "codegen", "scaffold", "makemigrations", "startapp", "rename":
		return !runner.IsInformative(command)
	case "make":
		return command.Name == "artisan"
	case "add":
		return strings.HasPrefix(command.Name, "shadcn")
	default:
		return false
	}
}

func taskMayWrite(command shell.Command) bool {
	names := command.Args.Operands("-run", "-t", "-C")
	switch {
	case len(names) > 1 && (names[0] == "install" || names[0] == "i") && command.Name != "go" && !command.Args.Has("-g"):
		return true
	case slices.Contains(command.Args, "--fix"):
		return true
	case command.Name == "go" && !slices.Contains(names, "run"), command.Name != "make" && slices.Contains(names, "test"):
		return false // The other operands are packages and tests, not tasks.
	default:
		return slices.ContainsFunc(names, suggestsWriting)
	}
}

func suggestsWriting(name string) bool {
	suggests := false
	for _, word := range runner.NameWords(name) {
		switch word {
		case "check", "test":
			return false
		case "fix", "fmt", "format", "prettier", "tidy", "gen", "generate", "codegen", "codemod",
			"rename", "replace", "rewrite", "refactor", "update", "patch", "bump", "apply", "edit":
			suggests = true
		}
	}
	return suggests
}

func containsAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}
