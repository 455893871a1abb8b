package guard

import (
	"slices"
	"strings"

	"telltale/internal/shell"
)

// advice completes "Instead, …", or is empty. A model runs what is quoted in it, so each quoted
// command is made from the refused one, loses nothing even when run alone, and passes the guard.
func (f finding) advice() string {
	c := f.command
	if f.search != nil {
		return "leave that work alone, and remove or undo only what you made yourself"
	}
	if c.Name != "git" || len(c.Args) == 0 {
		return f.rule.instead
	}
	switch f.rule {
	case &gitReset, &gitDiscard:
		// Git is never asked about the others, and a stash would pass over a submodule's changes.
		if !isOneOf(c.Args[0], "reset", "checkout", "switch", "restore") {
			return "commit the changes, or copy them to a safe place"
		}
		return f.saveFirst(c.Dir)
	case &gitWorktree:
		operands := c.Args.Operands()
		return f.saveFirst(c.Path(operands[len(operands)-1]))
	case &gitClean:
		return f.listFirst()
	case &gitBranch:
		return f.deleteIfMerged()
	case &gitForcePush:
		return f.pushWithLease()
	}
	return f.rule.instead
}

// quoted gives " with `git …`", or nothing if the command cannot be shown exactly as it must be run.
func (f finding) quoted(dir string, args ...string) string {
	argv := []string{"git"}
	if dir != f.cwd {
		argv = append(argv, "-C", dir)
	}
	line := shell.Quote(append(argv, args...)...)
	isExact := shell.Known(dir+strings.Join(args, " ")) && printable(line) == line && !strings.Contains(line, "`")
	if !isExact || f.command.Remote || f.command.CustomGit {
		return ""
	}
	return " with `" + line + "`"
}

func (f finding) saveFirst(dir string) string {
	var steps []string
	switch {
	case f.loss.unstashable:
		steps = append(steps, "copy those files to a safe place, since a stash would miss some of them")
	case f.loss.files() > 0, f.loss.isEmpty():
		steps = append(steps, "save the changes"+f.quoted(dir, "stash", "-u"))
	}
	switch {
	case f.loss.orphans > 0:
		steps = append(steps, "keep the commits"+f.quoted(dir, "branch", "backup-"+f.loss.tip[:7]))
	case f.loss.isEmpty() && movesBranch(f.command):
		steps = append(steps, "keep the commits on a new branch")
	}
	advice := strings.Join(steps, " and ")
	if f.loss.unstashable {
		return advice
	}
	return advice + ", then run the git command again by itself, which passes once nothing would be lost"
}

func movesBranch(c shell.Command) bool {
	operands := c.Args[1:].Operands()
	if c.Args[0] != "reset" {
		return c.Args.Has("-B", "-C", "--force-create")
	}
	return len(operands) > 0 && operands[0] != "HEAD"
}

func (f finding) listFirst() string {
	cleaning := readCleaning(f.command.Args[1:])
	args := append([]string{"clean", "-n"}, cleaning.Options()...)
	if len(cleaning.Pathspecs) > 0 {
		args = slices.Concat(args, []string{"--"}, cleaning.Pathspecs)
	}
	return "list the files" + f.quoted(f.command.Dir, args...) + ", and delete by name only those that you made"
}

func (f finding) deleteIfMerged() string {
	c := f.command
	command := f.quoted(c.Dir, append([]string{"branch", "-d"}, c.Args[1:].Operands()...)...)
	if f.loss.orphans > 0 || c.Args[0] != "branch" || command == "" {
		return "keep the branch until its commits are merged or pushed"
	}
	return "delete only what is merged," + command
}

func (f finding) pushWithLease() string {
	c := f.command
	options := c.Args[1:].Options()
	if options.Has("--mirror") {
		return ""
	}
	// The lease alone is void after a fetch, which the second option makes up for.
	args := []string{"push", "--force-with-lease", "--force-if-includes"}
	if options.Has("-u", "--set-upstream") {
		args = append(args, "-u")
	}
	for _, operand := range c.Args[1:].Operands() {
		args = append(args, strings.TrimPrefix(operand, "+"))
	}
	command := f.quoted(c.Dir, args...)
	deletes := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, ":") })
	if command == "" || deletes || !hasOnly(options, "fuqv", "--force", "--force-with-lease", "--set-upstream", "--quiet") {
		return "force only with --force-with-lease and --force-if-includes"
	}
	return "overwrite only commits that you have had on your own branch," + command
}
