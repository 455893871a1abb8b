package guard

import (
	"slices"
	"strings"

	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
)

var (
	readOnlyPrograms = []string{
		"cd", "pushd", "popd", "pwd", "echo", "printf", "true", "false", ":", "test", "[", "exit", "set", "ls", "cat",
		"head", "tail", "wc", "grep", "egrep", "rg", "cut", "tr", "date", "dirname", "basename", "which", "sleep",
		"du", "df", "stat", "diff", "cmp", "jq", "nl", "column", "realpath", "readlink", "whoami",
	}
	readOnlyGit = []string{
		"status", "log", "diff", "show", "ls-files", "rev-list", "merge-base", "describe", "cherry", "for-each-ref",
		"show-ref", "ls-remote", "ls-tree", "cat-file", "shortlog", "grep", "blame", "check-ignore", "name-rev",
		"range-diff", "count-objects",
	}
)

// onlyReads reports whether a command is known to change no file and no ref. Its redirections are not looked at.
func (j *judge) onlyReads(c shell.Command) bool {
	switch c.Name {
	case "git":
		return len(c.Args) > 0 && !c.Args.Has("--output") && j.gitOnlyReads(c)
	case "sort":
		return !c.Args.Has("-o", "--output")
	case "uniq":
		return len(c.Args.Operands()) < 2
	case "find":
		// What it runs or deletes is a command of its own.
		return !slices.ContainsFunc(c.Args, func(arg string) bool { return matchesAny(arg, "-fprint*", "-fls") })
	case "sed":
		return printsLines(c.Args)
	case "gh":
		operands := c.Args.Operands()
		return len(operands) > 1 && isOneOf(operands[1], "view", "list", "status", "checks", "diff")
	}
	// Following links, as -P does, leads to other folders than the parser has worked out.
	return slices.Contains(readOnlyPrograms, c.Name) && !c.Args.Has("-P")
}

// printsLines recognises sed -n 1,20p.
func printsLines(args shell.Args) bool {
	operands := args.Operands()
	return slices.Equal(args.Options(), shell.Args{"-n"}) && len(operands) > 0 &&
		strings.TrimLeft(operands[0], "0123456789,$") == "p"
}

func (j *judge) gitOnlyReads(c shell.Command) bool {
	args := c.Args[1:]
	operands := args.Operands("--merged", "--no-merged", "--contains")
	action := ""
	if len(operands) > 0 {
		action = operands[0]
	}
	switch c.Args[0] {
	case "rev-parse":
		// The parser takes the top of any repository to be the project's.
		repo, _ := git.Find(c.Dir)
		return repo.WorkTree == home.Resolve(j.shell.Root) || !c.Piped
	case "branch", "tag":
		return action == "" || args.Has("--list")
	case "remote", "reflog":
		return isOneOf(action, "", "show", "get-url")
	case "stash", "worktree":
		return isOneOf(action, "list", "show")
	case "clean":
		return args.Options(cleanValued...).Has("-n", "--dry-run")
	case "config", "symbolic-ref":
		// A second operand is the value to set.
		return len(operands) < 2 && hasOnly(args.Options(), "lq", "--get", "--get-all", "--list", "--short", "--quiet")
	}
	return slices.Contains(readOnlyGit, c.Args[0])
}
