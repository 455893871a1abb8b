package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"telltale/internal/fsutil"
)

// Commit gives the id of the commit that a revision names.
func (in *Inspector) Commit(ctx context.Context, revision string) (string, error) {
	if strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", errors.New("not a revision")
	}
	id, err := in.ask(ctx, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	return strings.TrimSpace(id), err
}

// Refs are a repository's branches, tags and remote-tracking branches, by their full names.
type Refs struct {
	Names []string
	// Current is the branch that is checked out, or empty when HEAD is detached.
	Current string
	// Symbolic maps each ref that only points at another to that one. Those are not in Names.
	Symbolic map[string]string
}

// Has reports whether there is a ref of exactly this name.
func (r Refs) Has(name string) bool { return slices.Contains(r.Names, name) }

// lastingRefs are the places where a commit counts as kept. A stash or a reflog is too easily lost.
var lastingRefs = []string{"refs/heads", "refs/tags", "refs/remotes"}

// Refs lists the refs.
func (in *Inspector) Refs(ctx context.Context) (Refs, error) {
	args := []string{"for-each-ref", "--format=%(HEAD)%(refname) %(symref)", "refs/replace"}
	output, err := in.ask(ctx, append(args, lastingRefs...)...)
	refs := Refs{Symbolic: map[string]string{}}
	for line := range strings.Lines(output) {
		name, target, _ := strings.Cut(strings.TrimSpace(line[1:]), " ")
		switch {
		case strings.HasPrefix(name, "refs/replace/"):
			return Refs{}, errors.New("replaced commits hide the true history")
		case target != "":
			refs.Symbolic[name] = target
			continue
		case line[0] == '*':
			refs.Current = name
		}
		refs.Names = append(refs.Names, name)
	}
	return refs, err
}

// Orphans counts the commits that some tips reach, and that neither the kept commits
// nor any ref does. A tip that is a ref's name does not keep its own commits.
func (in *Inspector) Orphans(ctx context.Context, refs Refs, tips []string, kept ...string) (int, error) {
	var excludes []string
	for _, tip := range tips {
		if refs.Has(tip) {
			excludes = append(excludes, "--exclude="+tip)
		}
	}
	for name := range refs.Symbolic {
		excludes = append(excludes, "--exclude="+name)
	}
	revisions := slices.Concat(tips, []string{"--not"}, kept)
	for _, prefix := range lastingRefs {
		// Git forgets the exclusions after each glob.
		revisions = slices.Concat(revisions, excludes, []string{"--glob=" + prefix})
	}
	return in.count(ctx, revisions...)
}

// Unmerged counts the commits of some refs that are on none of some others.
func (in *Inspector) Unmerged(ctx context.Context, refs, others []string) (int, error) {
	return in.count(ctx, slices.Concat(refs, []string{"--not"}, others)...)
}

// Unpushed counts the commits of local branches that no remote-tracking branch has.
func (in *Inspector) Unpushed(ctx context.Context) (int, error) {
	return in.count(ctx, "--branches", "--not", "--remotes")
}

// UnpushedBefore is Unpushed, for the commits that were made before a time.
func (in *Inspector) UnpushedBefore(ctx context.Context, limit time.Time) (int, error) {
	// A commit's time has whole seconds only.
	return in.count(ctx, fmt.Sprint("--min-age=", limit.Unix()-1), "--branches", "--not", "--remotes")
}

// Stashes counts the stashes.
func (in *Inspector) Stashes() int {
	const maxLog = 16 << 20
	log, _ := fsutil.Read(filepath.Join(in.CommonDir, "logs", "refs", "stash"), maxLog)
	return strings.Count(string(log), "\n")
}

func (in *Inspector) count(ctx context.Context, revisions ...string) (int, error) {
	output, err := in.ask(ctx, slices.Concat([]string{"rev-list", "--count"}, revisions, []string{"--"})...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(output))
}
