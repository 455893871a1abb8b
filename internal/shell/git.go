package shell

import (
	"slices"
	"strings"
)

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
			if !isHarmlessSetting(options[i]) {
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

// isHarmlessSetting recognises a name=value that has no bearing on which files or commits git works on.
func isHarmlessSetting(setting string) bool {
	name, _, _ := strings.Cut(strings.ToLower(setting), "=")
	section, _, _ := strings.Cut(name, ".")
	switch section {
	case "user", "color", "advice", "pager", "commit", "init", "gc", "gpg", "log", "protocol":
		return true
	}
	return slices.Contains([]string{"core.pager", "core.editor", "core.quotepath", "core.hookspath"}, name)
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
