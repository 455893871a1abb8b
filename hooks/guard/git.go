package guard

import (
	"os"
	"path"
	"slices"
	"strings"

	"telltale/internal/shell"
)

// judgeGitPaths covers the git commands whose danger depends on their paths. Putting one
// named file back is everyday work; doing so to a whole folder takes other changes with it.
func (j *judge) judgeGitPaths(c shell.Command) {
	if len(c.Args) == 0 {
		return
	}
	args := c.Args[1:]
	paths := args.Operands("-b", "-B", "--orphan", "-s", "--source", "-e", "--exclude")
	switch c.Args[0] {
	case "clean":
		if !args.Has("-n", "-i", "--interactive") && (len(paths) == 0 || slices.ContainsFunc(paths, func(spec string) bool {
			return !named(disposable, path.Base(spec)) && !isOneFile(c, spec)
		})) {
			j.hit(&gitClean, "")
		}
	case "checkout", "restore", "rm":
		// To checkout, a lone word is a branch even if a folder has the same name.
		mayBeBranch := c.Args[0] == "checkout" && len(paths) == 1 && !slices.Contains(args, "--")
		if discards(c.Args[0], args) && slices.ContainsFunc(paths, func(spec string) bool {
			return j.isWholeTree(c, spec) || c.Args[0] != "rm" && !mayBeBranch && isFolder(c, spec)
		}) {
			j.hit(&gitDiscard, "")
		}
	}
}

func isOneFile(c shell.Command, spec string) bool {
	return len(path.Ext(spec)) > 1 && shell.Known(spec) && !strings.ContainsAny(spec, "*?[:") && !isFolder(c, spec)
}

func discards(subcommand string, args shell.Args) bool {
	switch subcommand {
	case "rm":
		return args.Has("-f", "--force") && !args.Has("--cached", "-n")
	case "restore":
		if args.Has("-S", "--staged") && !args.Has("-W", "--worktree") {
			return false
		}
	}
	return !args.Has("-p", "--patch")
}

func (j *judge) isWholeTree(c shell.Command, spec string) bool {
	return shell.Listed(". .. * ** :/ : :/* :(top)", path.Clean(spec)) || j.target(c.Path(spec)).covers(j.project)
}

func isFolder(c shell.Command, spec string) bool {
	if strings.HasSuffix(spec, "/") {
		return true
	}
	// Without "--", the first of several operands is a commit.
	if c.Args[0] == "checkout" && c.Args[1] == spec {
		return false
	}
	info, err := os.Stat(c.Path(spec))
	return err == nil && info.IsDir()
}
