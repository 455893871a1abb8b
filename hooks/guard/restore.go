package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"telltale/internal/git"
	"telltale/internal/shell"
)

// restoration is what a checkout, a switch, a restore or a reset does to files.
type restoration struct {
	// revision is where the files come from, as written. It is HEAD if none is, even where that means the index.
	revision string
	// source is the commit that a revision other than HEAD names.
	source string
	// dropsIndex is set when staged changes are overwritten too.
	dropsIndex bool
	// paths are as written, and pathspecs as git would get them. With none, the whole work tree is restored.
	paths, pathspecs []string
}

var restoreValued = []string{"-b", "-B", "--orphan", "-s", "--source", "--conflict", "--pathspec-from-file"}

func readRestoration(ctx context.Context, repo *git.Inspector, c shell.Command) (restoration, error) {
	args := c.Args[1:]
	options := args.Options(restoreValued...)
	r := restoration{paths: args.Operands(restoreValued...)}
	if c.Args[0] == "restore" {
		r.revision = args.Detach(restoreValued...).Value("-s", "--source")
		r.dropsIndex = options.Has("-S", "--staged")
	} else if startsWithRevision(ctx, repo, c, r.paths) {
		r.revision, r.paths, r.dropsIndex = r.paths[0], r.paths[1:], true
	}
	r.revision = cmp.Or(r.revision, "HEAD")
	if r.revision == "-" {
		r.revision = "@{-1}"
	}
	r.pathspecs = withExpansions(repo, c, r.paths)
	if r.revision == "HEAD" {
		return r, nil
	}
	var err error
	r.source, err = repo.Commit(ctx, r.revision)
	return r, err
}

// startsWithRevision tells whether the first operand of a checkout or a switch is a revision, as git does.
func startsWithRevision(ctx context.Context, repo *git.Inspector, c shell.Command, operands []string) bool {
	if len(operands) == 0 {
		return false
	}
	if before, _, found := c.Args[1:].CutAtDashes(); found {
		return len(before.Operands(restoreValued...)) > 0
	}
	if c.Args[0] == "switch" || operands[0] == "-" {
		return true
	}
	if isOneOf(operands[0], wholeTreeSpecs...) {
		return false
	}
	_, err := repo.Commit(ctx, operands[0])
	return err == nil
}

// withExpansions adds what the shell would make of each pattern, since it is not known which were quoted.
func withExpansions(repo *git.Inspector, c shell.Command, paths []string) []string {
	pathspecs := slices.Clone(paths)
	for _, spec := range paths {
		// Git's own reading of a final star takes in all that the shell's does.
		if !strings.ContainsAny(strings.TrimRight(spec, "*"), "*?[") {
			continue
		}
		for _, file := range onDisk(c, spec) {
			pathspecs = append(pathspecs, repo.Literal(file))
		}
	}
	return pathspecs
}

// overwritten lists the uncommitted files that the restoration would overwrite, and the submodules in its reach.
func (r restoration) overwritten(
	ctx context.Context, repo *git.Inspector,
) (files []git.Uncommitted, submodules []string, err error) {
	state, err := repo.Status(ctx, git.TrackedOnly, r.pathspecs...)
	if err != nil {
		return nil, nil, err
	}
	listed := map[string]bool{}
	for _, file := range state.Files {
		if (file.Unstaged || r.dropsIndex) && !listed[file.Path] {
			files = append(files, file)
			listed[file.Path] = true
		}
	}
	if r.source == "" {
		return files, state.Submodules, nil
	}
	inTheWay, err := repo.InTheWay(ctx, r.source, r.pathspecs...)
	for _, file := range inTheWay {
		if !listed[file] {
			files = append(files, git.Uncommitted{Path: file, Untracked: true})
		}
	}
	return files, state.Submodules, err
}
