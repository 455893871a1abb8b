package shell

import (
	"path"
	"slices"
	"strings"
)

// Git's listings of files are followed through pipes, since a list of everything is often fed to rm or git restore.
// A filter that picks some files by name makes a listing unknown.

// statusListing stands for the output of git status --short, in which a mark comes before each name.
const statusListing = Unknown + "≡"

func (w *walker) gitOutput(args Args) string {
	switch {
	case args.Has("--show-toplevel"):
		return w.root + "\n"
	case args.Has("--git-dir", "--absolute-git-dir", "--git-common-dir"):
		return w.root + "/.git\n"
	case len(args) == 0:
	case args[0] == "ls-files":
		return listedFiles(args[1:])
	case args[0] == "diff" && args.Has("--name-only"):
		return changedFiles(args[1:])
	case args[0] == "clean" && args.Has("-n", "--dry-run") && !args.Has("-X"):
		return listingIn(args[1:].Operands("-e", "--exclude"), Untracked)
	case args[0] == "status" && args.Has("-s", "--short", "--porcelain"):
		return listingIn(args[1:].Operands(), statusListing)
	}
	return Unknown
}

// listedFiles is the output of git ls-files.
func listedFiles(args Args) string {
	pathspecs := args.Operands("-x", "--exclude", "-X", "--exclude-from")
	switch {
	case args.Has("-i", "--ignored"):
		return Unknown
	case args.Has("-o", "--others"):
		return listingIn(pathspecs, Untracked)
	case args.Has("-m", "--modified") && len(pathspecs) > 0:
		return strings.Join(pathspecs, "\n") + "\n"
	case len(pathspecs) > 0, args.Has("-d", "--deleted", "-u", "--unmerged"):
		return Unknown
	}
	return "**\n"
}

// changedFiles is the output of git diff --name-only, where that lists the uncommitted changes.
func changedFiles(args Args) string {
	args, pathspecs, _ := args.CutAtDashes()
	revisions := args.Operands("--diff-filter")
	comparesCommits := len(revisions) > 0 && !slices.Equal(revisions, []string{"HEAD"})
	if comparesCommits || args.Has("--cached", "--staged") || !listsModified(args.Value("--diff-filter")) {
		return Unknown
	}
	if len(pathspecs) == 0 {
		return "**\n"
	}
	return strings.Join(pathspecs, "\n") + "\n"
}

// listsModified reads the value of --diff-filter, in which a capital selects and a small letter leaves out.
func listsModified(filter string) bool {
	onlyLeavesOut := filter == strings.ToLower(filter)
	return strings.Contains(filter, "M") || onlyLeavesOut && !strings.Contains(filter, "m")
}

// listingIn puts a stand-in for many files in each folder. What a pattern such as *.rej selects is unknown.
func listingIn(pathspecs []string, standIn string) string {
	if len(pathspecs) == 0 {
		return standIn + "\n"
	}
	var listing strings.Builder
	for _, spec := range pathspecs {
		folder := path.Clean(strings.TrimRight(spec, "*"))
		if standsForMany(folder) || len(path.Ext(folder)) > 1 {
			listing.WriteString(Unknown + "\n")
		} else {
			listing.WriteString("./" + path.Join(folder, standIn) + "\n")
		}
	}
	return listing.String()
}

// filteredListing follows a listing through grep, awk, sed, cut or tr.
func filteredListing(c Command) string {
	isStatus := strings.Contains(c.Input, statusListing)
	if !isStatus && !isWholeListing(c.Input) {
		return Unknown
	}
	pattern, known := selectedLines(c)
	switch {
	case !known:
		return Unknown
	case isGrep(c.Name) && c.Args.Has("-v"):
		// Leaving a few names out still leaves nearly all.
		return c.Input
	case isStatus:
		return strings.ReplaceAll(c.Input, statusListing, markedFiles(pattern))
	case pattern == "" && (c.Name == "tr" || strings.HasSuffix(c.Input, Untracked+"\n")):
		// Only git's own listings have more on a line than the name. Cutting up any other makes new names.
		return c.Input
	}
	return Unknown
}

func isWholeListing(text string) bool {
	return strings.HasSuffix(text, Untracked+"\n") || strings.HasSuffix(text, "*\n")
}

func isGrep(name string) bool { return slices.Contains([]string{"grep", "egrep", "fgrep", "rg"}, name) }

// selectedLines gives the pattern by which a filter selects lines. It is empty if all of them pass.
func selectedLines(c Command) (pattern string, known bool) {
	script := strings.Join(c.Args.Operands(), " ")
	switch c.Name {
	case "cut", "tr":
		return "", true
	case "awk":
		script = strings.Join(c.Args.Operands("-F", "-v"), " ")
		condition, action, hasAction := strings.Cut(script, "{")
		return strings.TrimSpace(condition), !hasAction || strings.HasPrefix(strings.TrimSpace(action), "print")
	case "sed":
		if !c.Args.Has("-n") {
			return "", strings.HasPrefix(script, "s")
		}
		_, rest, _ := strings.Cut(script, "/")
		pattern, _, known = strings.Cut(rest, "/")
		return pattern, known
	}
	return script, script != ""
}

// markedFiles gives the files of git status that a pattern selects, if it looks only at their marks.
func markedFiles(pattern string) string {
	if pattern == "" {
		return Uncommitted
	}
	const punctuation = `\^$1=~"/.*[]()+ `
	mark := strings.Map(func(r rune) rune {
		if strings.ContainsRune(punctuation, r) {
			return -1
		}
		return r
	}, pattern)
	switch mark {
	case "?", "??":
		return Untracked
	case "M":
		return Uncommitted
	}
	return Unknown
}
