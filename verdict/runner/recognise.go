package runner

import (
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// Recognise lists the checks that a command names: none for most, and several for `make lint test`.
func Recognise(command shell.Command) []Check {
	command = Unwrap(command)
	if command.Name == "" || asksForHelp(command) {
		return nil
	}
	if checks, known := knownProgram(command); known {
		return checks
	}
	if mayNameTask(command) {
		base := Check{Scope: Scope{Dir: command.Dir, Filters: command.Args}}
		if check, ok := base.asTask(command.Via[len(command.Via)-1], command.Name); ok {
			return []Check{check}
		}
	}
	if IsInformative(command) {
		return nil
	}
	if isScript(command) {
		return scriptCheck(command)
	}
	return unknownProgram(command)
}

func asksForHelp(command shell.Command) bool {
	return slices.ContainsFunc(command.Args, func(arg string) bool { return isOneOf(arg, "--help", "-help", "-h", "--version") })
}

// knownProgram also reports whether the program is in the tables, whatever it was asked to do.
func knownProgram(command shell.Command) (checks []Check, known bool) {
	for _, chain := range toolchains() {
		for i := range chain.tools {
			if !slices.Contains(chain.tools[i].names, command.Name) {
				continue
			}
			known = true
			if check, ok := chain.tools[i].check(command, chain.language); ok {
				return []Check{check}, true
			}
		}
	}
	if taskRunner, language, ok := findTaskRunner(command.Name); ok {
		return taskRunner.tasks(command, language), true
	}
	return nil, known
}

func findTaskRunner(program string) (tool, Language, bool) {
	for _, chain := range toolchains() {
		for i := range chain.taskRunners {
			if slices.Contains(chain.taskRunners[i].names, program) {
				return chain.taskRunners[i], chain.language, true
			}
		}
	}
	return tool{}, "", false
}

// mayNameTask reports whether a command came out of a wrapper that runs tasks as well as programs, as in `pixi run test`.
func mayNameTask(command shell.Command) bool {
	return len(command.Via) > 0 &&
		isOneOf(command.Via[len(command.Via)-1], "pixi run", "pdm run", "hatch run", "rye run", "pipenv run", "devbox run")
}

// Unwrap finds the program in `python -m pytest`, `php artisan test`, `pnpm vitest` and `go tool staticcheck`.
func Unwrap(command shell.Command) shell.Command {
	for {
		at := wrappedAt(command)
		if at < 0 || at >= len(command.Args) {
			return command
		}
		command.Program = command.Args[at]
		command.Name = path.Base(command.Program)
		command.Args = command.Args[at+1:]
	}
}

// wrappedAt is the index of the argument that names the real program, or -1.
func wrappedAt(command shell.Command) int {
	args := command.Args
	operands := args.Operands("-W", "-X", "-I", "-d", "--source", "--filter", "-F")
	if len(operands) == 0 {
		return -1
	}
	first := slices.Index(args, operands[0])
	switch name := command.Name; {
	case IsPython(name) && !slices.Contains(args[:first], "-c"):
		return first
	case isOneOf(name, "php", "ruby", "sh", "bash", "zsh", "node", "pwsh"):
		if !args[:first].Has("--test", "--run", "-n", "-e", "-p", "-r", "-l", "--check") && !slices.Contains(args, "--test") {
			return first
		}
	case isOneOf(name, "pnpm", "yarn", "bun") && first == 0 && isJavaScriptTool(operands[0]):
		return first
	case len(operands) > 1 && wrapsAfterVerb(name, operands[0]):
		return first + 1 + slices.Index(args[first+1:], operands[1])
	}
	return -1
}

func wrapsAfterVerb(program, verb string) bool {
	switch program {
	case "coverage":
		return verb == "run"
	case "go":
		return verb == "tool"
	default:
		return false
	}
}

// IsPython reports whether a program is a Python interpreter.
func IsPython(name string) bool {
	return isOneOf(strings.TrimRight(name, "0123456789."), "python", "pypy", "py")
}

func isJavaScriptTool(name string) bool {
	return isOneOf(name, "turbo", "nx", "lerna") || slices.ContainsFunc(toolchains(), func(chain toolchain) bool {
		return chain.language == JavaScript &&
			slices.ContainsFunc(chain.tools, func(t tool) bool { return slices.Contains(t.names, name) })
	})
}

// unknownProgram reads a program that is in no table. If its arguments hold a check, as in `wrapper -- go test`,
// or name one, as in `builder test`, it may have run it. Its exit status proves nothing, so its output must.
func unknownProgram(command shell.Command) []Check {
	const furthest = 6
	for i, arg := range command.Args[:min(len(command.Args), furthest)] {
		inner := command
		inner.Program, inner.Name, inner.Args = arg, path.Base(arg), command.Args[i+1:]
		checks, _ := knownProgram(Unwrap(inner))
		for j := range checks {
			checks[j].Vague = true
		}
		if checks != nil {
			return checks
		}
	}
	operands := slices.DeleteFunc(command.Args.Operands(), func(word string) bool { return isOneOf(word, "run", "task", "exec") })
	if len(operands) == 0 || strings.ContainsAny(operands[0], " /.") {
		return nil
	}
	base := Check{Scope: Scope{Dir: command.Dir, Filters: operands[1:]}}
	check, ok := base.asTask(command.Name, operands[0])
	if !ok || len(check.Kinds) > 1 {
		return nil
	}
	check.Vague = true
	return []Check{check}
}

// IsInformative reports whether a command shows or manages things, and runs no check whatever it prints or is given.
func IsInformative(command shell.Command) bool {
	if isQuiet(command) {
		return true
	}
	switch command.Name {
	case "cat", "bat", "head", "tail", "less", "more", "nl", "tac", "tee", "sed", "awk", "cut", "tr", "sort", "uniq", "column",
		"grep", "egrep", "fgrep", "rg", "ag", "find", "fd", "tree", "diff", "jq", "yq", "read", "strings", "zcat", "xxd", "base64",
		"echo", "printf", "test", "[", "which", "type", "command", "man", "ps", "pgrep", "pkill", "kill", "killall", "lsof",
		"git", "gh", "glab", "curl", "wget", "tmux", "screen", "journalctl", "sqlite3", "psql",
		"telltale", "ln", "stat", "file", "du",
		"pip", "pip3", "uv", "brew", "apt", "apt-get", "gem", "rustup", "open", "tar", "unzip", "apply_patch",
		"Get-Content", "Select-String", "Select-Object", "Write-Host", "Write-Output":
		return true
	}
	operands := command.Args.Operands()
	return slices.ContainsFunc(operands[:min(len(operands), 2)], func(word string) bool {
		return isOneOf(
			word,
			"log", "logs", "capture", "show", "view", "cat", "tail", "read", "list", "search", "status", "install",
			"add", "help",
		) ||
			isOneOf(path.Ext(word), ".log", ".out", ".output", ".txt", ".jsonl")
	})
}

// isQuiet reports whether a command prints nothing that could be taken for a check's result.
func isQuiet(command shell.Command) bool {
	switch command.Name {
	case "", "cd", "pushd", "popd", "source", ".", "set", "export", "unset", "true", ":", "exit", "sleep", "date",
		"mkdir", "rm", "cp", "mv", "touch", "chmod", "ls", "pwd", "wc", "which", "gofmt", "goimports", "prettier", "black":
		return true
	case "sed", "perl":
		return command.Args.Has("-i")
	case "uv", "pip", "pip3":
		return true
	case "git":
		return command.Args.Has("--stat", "--check", "--oneline", "--name-only") || len(command.Args) > 0 &&
			isOneOf(
				command.Args[0],
				"status", "add", "stash", "branch", "rev-parse", "checkout", "switch", "restore", "fetch", "pull",
			)
	default:
		return false
	}
}
