package guard

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"telltale/hooks/event"
	"telltale/internal/shell"
)

// gitTimeout is how long all the questions to git about one call may take. Tests on a busy machine raise it.
var gitTimeout = 300 * time.Millisecond

// consultGit drops the findings that git proves harmless, and says in the others what would be lost.
// A finding that git has no answer for in time stays as it is.
func (j *judge) consultGit(ctx context.Context, all []finding) []finding {
	if worst, found := worstOf(all); found && worst.rule.Decision == event.Deny {
		return all
	}
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	var remaining []finding
	changesNothing := map[int]bool{}
	for _, f := range all {
		switch {
		case ctx.Err() != nil:
		case f.search != nil:
			f.loss, _ = before(ctx, func() (loss, error) { return f.search(ctx), nil })
		case isProvable(f.rule) && j.runsOnTheDiskAsItIs(f.index, changesNothing):
			result, err := before(ctx, func() (outcome, error) { return measure(ctx, f.command) })
			if err != nil {
				break
			}
			if result.isEmpty() {
				changesNothing[f.index] = result.changesNothing
				continue
			}
			f.loss = result.loss
		}
		remaining = append(remaining, f)
	}
	return remaining
}

// before gives the result of work, or errNoProof if it panics or does not end with the context.
func before[T any](ctx context.Context, work func() (T, error)) (T, error) {
	// The grace lets git be stopped, and a search hand back what it has found so far.
	const grace = 20 * time.Millisecond
	var result, none T
	var err error
	deadline, _ := ctx.Deadline()
	if runUntil(deadline.Add(grace), func(context.Context) { result, err = work() }) != "" {
		return none, errNoProof
	}
	return result, err
}

// meanwhile starts work, and returns a function that waits for it. A panic only ends the work.
func meanwhile(work func()) (wait func()) {
	var working sync.WaitGroup
	working.Go(func() { recovered(work) })
	return working.Wait
}

func isProvable(rule *Rule) bool {
	return slices.Contains([]*Rule{&gitReset, &gitDiscard, &gitClean, &gitBranch, &gitWorktree, &gitDeleteRef}, rule)
}

// runsOnTheDiskAsItIs reports whether what git says now will still hold when a command of the line runs.
// ChangesNothing marks the earlier commands that git has shown to have no effect.
func (j *judge) runsOnTheDiskAsItIs(index int, changesNothing map[int]bool) bool {
	c := j.commands[index]
	if c.Name != "git" || !isLocal(c) || c.Uncertain || j.dirInDoubt {
		return false
	}
	if slices.ContainsFunc(c.Via, changesGitsView) || slices.ContainsFunc(os.Environ(), pointsGitElsewhere) {
		return false
	}
	for i, earlier := range j.commands[:index] {
		// A folder that is missing means that a cd failed, and the rest runs somewhere else.
		if !isFolderOnDisk(earlier.Dir) || len(earlier.Writes()) > 0 {
			return false
		}
		if !changesNothing[i] && !j.onlyReads(earlier) {
			return false
		}
	}
	return true
}

// pointsGitElsewhere recognises an inherited variable that the agent's git would obey, and ours does not.
func pointsGitElsewhere(variable string) bool {
	if !strings.HasPrefix(variable, "GIT_CONFIG") {
		return shell.ChangesGit(variable)
	}
	// Settings for a name or a credential helper are common, and change nothing here.
	return matchesAny(strings.ToLower(variable), "*core.worktree*", "*core.excludesfile*", "*submodule.*", "*remote.*")
}

// changesGitsView recognises a wrapper that may change the user or the environment, or run its command again.
func changesGitsView(wrapper string) bool {
	return !isOneOf(wrapper, "sh", "bash", "zsh", "dash", "eval", "command", "exec", "env", "time", "timeout", "nice")
}

func isFolderOnDisk(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
