package shell

import (
	"path"
	"slices"
	"strings"
)

// statusListing stands for the output of git status --short, in which "??" marks the untracked files.
const statusListing = Unknown + "≡"

// git drops the global options, and follows the subcommands that run other commands.
func (w *walker) git(argv []string, f frame) string {
	options, args := Args(argv[1:]).split("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
	if len(args) == 0 || options.Has("--help") {
		return w.record(argv, f)
	}
	f = w.subshell(f)
	f.customGit = f.customGit || isCustomGit(options, f)
	for _, dir := range options.Values("-C") {
		// Unlike cd, git leaves a link by its target's parent, which only the disk can tell.
		if strings.Contains(strings.TrimLeft(dir, "./"), "..") {
			f.uncertain = true
		}
		if w.spend(0, len(f.dir)) {
			f.dir = resolve(f.dir, dir)
		}
	}
	output := w.record(slices.Concat(argv[:1], args), f)
	f = f.through("git " + args[0]).atMost(Hidden).untimed()
	switch at := slices.Index(args, "foreach"); {
	case args[0] == "submodule" && at > 0:
		_, script := args[at+1:].split()
		f.dir = resolve(f.dir, Unknown)
		w.runOrScript(script, f)
	case args[0] == "rebase":
		for _, script := range args.Values("-x", "--exec") {
			w.script(script, f)
		}
	case args[0] == "bisect" && len(args) > 2 && args[1] == "run":
		w.run(args[2:], f)
	}
	return output
}

// runOrScript serves programs that take either one script or an argument vector.
func (w *walker) runOrScript(argv []string, f frame) string {
	if len(argv) == 1 {
		return w.script(argv[0], f)
	}
	return w.run(argv, f)
}

func isCustomGit(options Args, f frame) bool {
	for i := 0; i < len(options); i++ {
		switch options[i] {
		case "-C":
			i++
		case "-c":
			i++
			section, _, _ := strings.Cut(options[i], ".")
			if !slices.Contains([]string{"user", "color", "advice", "pager", "commit", "init"}, section) {
				return true
			}
		case "--no-pager", "-P", "--no-optional-locks":
		default:
			return true
		}
	}
	for name := range f.vars {
		if ChangesGit(name) {
			return true
		}
	}
	return slices.ContainsFunc(f.env, func(entry string) bool {
		return ChangesGit(entry) || strings.HasPrefix(entry, "HOME=")
	})
}

// ChangesGit reports whether a variable, given as NAME or NAME=value, changes which files or commits git works on.
func ChangesGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY",
		"GIT_GRAFT_FILE", "GIT_REPLACE_REF_BASE":
		return true
	}
	return strings.HasPrefix(name, "GIT_CONFIG") || strings.HasPrefix(name, "GIT_") && strings.HasSuffix(name, "_PATHSPECS")
}

func (w *walker) gitOutput(args Args) string {
	switch line := strings.TrimSuffix(strings.Join(args, " "), " -z"); {
	case args.Has("--show-toplevel"):
		return w.root + "\n"
	case args.Has("--git-dir", "--absolute-git-dir", "--git-common-dir"):
		return w.root + "/.git\n"
	case line == "ls-files", line == "ls-files -m", line == "diff --name-only":
		return "**\n"
	case len(args) == 0:
	case args[0] == "ls-files" && args.Has("-o", "--others") && !args.Has("-i", "--ignored"):
		return untrackedIn(args[1:].Operands("-x", "--exclude", "-X", "--exclude-from"))
	case args[0] == "clean" && args.Has("-n", "--dry-run") && !args.Has("-X"):
		return untrackedIn(args[1:].Operands("-e", "--exclude"))
	case args[0] == "status" && args.Has("-s", "--short", "--porcelain"):
		return statusListing + "\n"
	}
	return Unknown
}

// untrackedIn lists all the untracked files in each folder. What a pattern such as *.rej selects is unknown.
func untrackedIn(pathspecs []string) string {
	if len(pathspecs) == 0 {
		return Untracked + "\n"
	}
	var listing strings.Builder
	for _, spec := range pathspecs {
		folder := path.Clean(strings.TrimRight(spec, "*"))
		if standsForMany(folder) || len(path.Ext(folder)) > 1 {
			listing.WriteString(Unknown + "\n")
		} else {
			listing.WriteString("./" + path.Join(folder, Untracked) + "\n")
		}
	}
	return listing.String()
}

// filteredListing follows a listing of untracked files through the filters that keep nearly all of it.
func filteredListing(c Command) string {
	script := strings.Join(c.Args.Operands("-F", "-d", "-f", "-c"), " ")
	picksUntracked := strings.Contains(strings.ReplaceAll(script, `\`, ""), "??") && !c.Args.Has("-v")
	onlyReshapes := c.Name == "cut" || c.Name == "tr" ||
		c.Name == "sed" && strings.HasPrefix(script, "s") && !c.Args.Has("-n") ||
		c.Name == "awk" && strings.HasPrefix(script, "{print")
	switch {
	case c.Input == statusListing+"\n" && picksUntracked:
		return Untracked + "\n"
	case strings.HasSuffix(c.Input, Untracked+"\n") && (onlyReshapes || c.Name == "grep" && c.Args.Has("-v")):
		return c.Input
	}
	return Unknown
}
