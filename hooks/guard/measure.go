package guard

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/internal/shell"
)

// errNoProof is the answer wherever a command is not fully understood.
var errNoProof = errors.New("no proof")

// outcome is what git says that a command would do.
type outcome struct {
	loss
	// changesNothing is set when, with no loss, the command also leaves every file and ref as it is.
	changesNothing bool
}

// measure works out all that a git command would lose.
func measure(ctx context.Context, c shell.Command) (outcome, error) {
	if !shell.Known(strings.Join(c.Args, " ")) {
		return outcome{}, errNoProof
	}
	repo, err := git.Inspect(ctx, c.Dir)
	if err != nil {
		return outcome{}, err
	}
	m := measurer{repo: repo, command: c, args: c.Args[1:]}
	var result outcome
	switch c.Args[0] {
	case "reset":
		return m.reset(ctx)
	case "checkout", "switch", "restore":
		return m.restore(ctx)
	case "clean":
		result.loss, err = m.clean(ctx)
		result.changesNothing = true
	case "branch":
		result.loss, err = m.deleteBranches(ctx)
	case "worktree":
		result.loss, err = m.removeWorktree(ctx)
	case "push":
		result.loss, err = m.deleteRemoteBranches(ctx)
	default:
		err = errNoProof
	}
	return result, err
}

// measurer asks about one command. Args follow the subcommand.
type measurer struct {
	repo    *git.Inspector
	command shell.Command
	args    shell.Args
}

// hasOnly reports whether every option is one of some letters or long names. Any other could widen the damage.
func hasOnly(options shell.Args, letters string, names ...string) bool {
	for _, option := range options {
		name, _, _ := strings.Cut(option, "=")
		if !slices.Contains(names, name) && strings.Trim(option[1:], letters) != "" {
			return false
		}
	}
	return true
}

func (m measurer) reset(ctx context.Context) (outcome, error) {
	operands := m.args.Operands()
	if !hasOnly(m.args.Options(), "q", "--hard", "--quiet") || len(operands) > 1 {
		return outcome{}, errNoProof
	}
	return m.replaceTree(ctx, append(operands, "HEAD")[0], true)
}

// replaceTree measures making the whole work tree that of a revision, and HEAD too.
func (m measurer) replaceTree(ctx context.Context, revision string, movesBranch bool) (outcome, error) {
	if m.repo.Busy() {
		return outcome{}, errNoProof
	}
	if revision == "HEAD" {
		// Before the first commit, nothing is kept anywhere.
		headErr := errNoProof
		wait := meanwhile(func() { _, headErr = m.repo.Commit(ctx, "HEAD") })
		lost, err := filesLost(ctx, m.repo, restoration{dropsIndex: true})
		wait()
		return outcome{loss: lost, changesNothing: true}, errors.Join(err, headErr)
	}
	target, err := m.repo.Commit(ctx, revision)
	if err != nil {
		return outcome{}, err
	}
	var commits loss
	commitsErr := errNoProof
	wait := meanwhile(func() { commits.orphans, commits.tip, commitsErr = orphansOfHead(ctx, m.repo, movesBranch, target) })
	lost, err := filesLost(ctx, m.repo, restoration{source: target, dropsIndex: true})
	wait()
	lost.orphans, lost.tip = commits.orphans, commits.tip
	return outcome{loss: lost}, errors.Join(err, commitsErr)
}

// orphansOfHead counts the commits that would be left behind by HEAD, and by its branch if that goes too.
// If there are any, it also gives HEAD's commit.
func orphansOfHead(
	ctx context.Context, repo *git.Inspector, withBranch bool, kept ...string,
) (count int, head string, err error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return 0, "", err
	}
	tip := "HEAD"
	if withBranch && refs.Current != "" {
		tip = refs.Current
	}
	count, err = repo.Orphans(ctx, refs, []string{tip}, kept...)
	if err != nil || count == 0 {
		return 0, "", err
	}
	head, err = repo.Commit(ctx, "HEAD")
	return count, head, err
}

func (m measurer) restore(ctx context.Context) (outcome, error) {
	known := hasOnly(m.args.Options("-s", "--source"), "fqsSW",
		"--force", "--discard-changes", "--quiet", "--source", "--staged", "--worktree")
	r, err := readRestoration(ctx, m.repo, m.command)
	switch {
	case err != nil, !known:
		return outcome{}, errNoProof
	case len(r.paths) == 0 && m.command.Args[0] != "restore":
		return m.replaceTree(ctx, r.revision, false)
	case len(r.paths) == 0, !allOnDisk(m.command, r.paths), m.repo.Busy():
		return outcome{}, errNoProof
	}
	lost, err := filesLost(ctx, m.repo, r)
	return outcome{loss: lost, changesNothing: r.revision == "HEAD"}, err
}

// filesLost counts the files that a restoration would overwrite.
func filesLost(ctx context.Context, repo *git.Inspector, r restoration) (loss, error) {
	files, submodules, err := r.overwritten(ctx, repo)
	if err != nil || len(submodules) > 0 && repo.RecursesIntoSubmodules() {
		return loss{}, errNoProof
	}
	var lost loss
	for _, file := range files {
		lost.addFile(file)
		// What is in the way may be ignored, and a stash would pass it over.
		lost.unstashable = lost.unstashable || file.Untracked
	}
	for _, folder := range submodules {
		inner, err := git.Inspect(ctx, folder)
		if err != nil || inner.WorkTree != folder {
			return loss{}, errNoProof
		}
		inside, err := filesLost(ctx, inner, restoration{dropsIndex: true})
		if err != nil || !inside.isEmpty() && lost.isEmpty() {
			return loss{}, errNoProof
		}
	}
	return lost, nil
}

// allOnDisk reports whether each pathspec names something that is there. One that does not is not understood.
func allOnDisk(c shell.Command, pathspecs []string) bool {
	for _, spec := range pathspecs {
		if !isOneOf(spec, wholeTreeSpecs...) && !isExclusion(spec) && len(onDisk(c, spec)) == 0 {
			return false
		}
	}
	return true
}

// onDisk lists the paths that an argument, which may be a pattern, names.
func onDisk(c shell.Command, arg string) []string {
	file := c.Path(arg)
	if _, err := os.Lstat(file); err == nil {
		return []string{file}
	}
	// The working directory is no pattern, whatever characters it has.
	if rest, ok := strings.CutPrefix(file, c.Dir+"/"); ok {
		file = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`).Replace(c.Dir) + "/" + rest
	}
	matches, _ := filepath.Glob(strings.ReplaceAll(file, "[!", "[^")) // A bad pattern matches nothing.
	return slices.DeleteFunc(matches, func(match string) bool { return !matchName(path.Base(arg), path.Base(match)) })
}

func readCleaning(args shell.Args) git.Cleaning {
	options := args.Options(cleanValued...)
	forces := 0
	for _, option := range options {
		if option == "--force" {
			forces++
		} else if !strings.HasPrefix(option, "--") {
			forces += strings.Count(option, "f")
		}
	}
	return git.Cleaning{
		Folders: options.Has("-d"), AlsoIgnored: options.Has("-x"), OnlyIgnored: options.Has("-X"),
		Repositories: forces > 1,
		Excludes:     args.Detach(cleanValued...).Values(cleanValued...),
		Pathspecs:    args.Operands(cleanValued...),
	}
}

func (m measurer) clean(ctx context.Context) (loss, error) {
	cleaning := readCleaning(m.args)
	known := hasOnly(m.args.Options(cleanValued...), "fdxXqe", "--force", "--quiet", "--exclude")
	if !known || !allOnDisk(m.command, cleaning.Pathspecs) {
		return loss{}, errNoProof
	}
	cleaning.Pathspecs = withExpansions(m.repo, m.command, cleaning.Pathspecs)
	paths, err := m.repo.WouldClean(ctx, cleaning)
	if err != nil {
		return loss{}, err
	}
	count, err := countFiles(ctx, paths)
	if cleaning.OnlyIgnored {
		return loss{ignored: count}, err
	}
	return loss{untracked: count}, err
}

// countFiles counts all but the folders at and under some paths.
func countFiles(ctx context.Context, paths []string) (int, error) {
	count := 0
	for _, root := range paths {
		err := filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				count++
			}
			return errors.Join(err, ctx.Err())
		})
		if err != nil {
			return 0, err
		}
	}
	return count, nil
}

func (m measurer) deleteBranches(ctx context.Context) (loss, error) {
	refs, err := m.repo.Refs(ctx)
	if err != nil || !hasOnly(m.args.Options(), "dDfq", "--delete", "--force", "--quiet") {
		return loss{}, errNoProof
	}
	var branches []string
	for _, name := range m.args.Operands() {
		branches = append(branches, "refs/heads/"+name)
		if !refs.Has("refs/heads/" + name) {
			return loss{}, errNoProof
		}
	}
	if len(branches) == 0 {
		return loss{}, errNoProof
	}
	orphans, err := m.repo.Orphans(ctx, refs, branches)
	return loss{orphans: orphans}, err
}

func (m measurer) removeWorktree(ctx context.Context) (loss, error) {
	operands := m.args.Operands()
	if !hasOnly(m.args.Options(), "f", "--force") || len(operands) != 2 {
		return loss{}, errNoProof
	}
	folder := home.Resolve(m.command.Path(operands[1]))
	tree, err := git.Inspect(ctx, folder)
	if err != nil || tree.WorkTree != folder || tree.CommonDir != m.repo.CommonDir {
		return loss{}, errNoProof
	}
	if !tree.Removable() || tree.Busy() || m.mayNameAnotherWorktree(operands[1], tree) {
		return loss{}, errNoProof
	}
	return worktreeLoss(ctx, tree)
}

// mayNameAnotherWorktree allows for git's trying an argument as the end of any work tree's path first.
func (m measurer) mayNameAnotherWorktree(arg string, tree *git.Inspector) bool {
	for _, folder := range m.repo.LinkedWorktrees() {
		if folder != tree.WorkTree && strings.HasSuffix(strings.ToLower(folder), "/"+strings.ToLower(arg)) {
			return true
		}
	}
	return false
}

func worktreeLoss(ctx context.Context, tree *git.Inspector) (loss, error) {
	state, err := tree.Status(ctx, git.WithIgnored)
	if err != nil || len(state.Submodules) > 0 {
		return loss{}, errNoProof
	}
	var lost loss
	for _, file := range state.Files {
		if !file.Ignored || !isDisposable(strings.ToLower(path.Base(file.Path))) {
			lost.addFile(file)
		}
	}
	lost.orphans, lost.tip, err = orphansOfHead(ctx, tree, false)
	return lost, err
}

// trunks are the branches that others are merged into. Deleting one is never taken for tidying.
var trunks = []string{"main", "master", "trunk", "develop"}

// deleteRemoteBranches goes by the last fetch, since asking the remote would use the network.
func (m measurer) deleteRemoteBranches(ctx context.Context) (loss, error) {
	remote, branches, ok := deletedBranches(m.args)
	refs, err := m.repo.Refs(ctx)
	if !ok || err != nil || !m.repo.Tracks(remote) {
		return loss{}, errNoProof
	}
	prefix := "refs/remotes/" + remote + "/"
	mergedInto := []string{refs.Symbolic[prefix+"HEAD"]}
	for _, name := range trunks {
		mergedInto = append(mergedInto, prefix+name, "refs/heads/"+name)
	}
	mergedInto = slices.DeleteFunc(mergedInto, func(name string) bool { return !refs.Has(name) })
	var tips []string
	for _, name := range branches {
		if !refs.Has(prefix+name) || refs.Has("refs/tags/"+name) || slices.Contains(mergedInto, prefix+name) {
			return loss{}, errNoProof
		}
		tips = append(tips, prefix+name)
	}
	unmerged, err := m.repo.Unmerged(ctx, tips, mergedInto)
	return loss{unmerged: unmerged}, err
}

// deletedBranches reads a push that does nothing but delete.
func deletedBranches(args shell.Args) (remote string, branches []string, ok bool) {
	options, operands := args.Options(), args.Operands()
	if len(operands) < 2 || !hasOnly(options, "dqv", "--delete", "--quiet", "--verbose", "--no-verify") {
		return "", nil, false
	}
	for _, refspec := range operands[1:] {
		name, hasColon := strings.CutPrefix(refspec, ":")
		if hasColon == options.Has("-d", "--delete") {
			return "", nil, false
		}
		branches = append(branches, strings.TrimPrefix(name, "refs/heads/"))
	}
	return operands[0], branches, true
}
