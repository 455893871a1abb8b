package codex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/internal/fsutil"
	"telltale/internal/home"
)

// This file says so when a live Codex is seen and not understood.

// driftGrace is how long Codex's files may disagree before that is more than a moment between two writes.
const driftGrace = 3 * time.Second

// drift remembers what has not been understood.
type drift struct {
	// since is when the present disagreement was first seen, or zero.
	since time.Time
	// logless are the threads that the daemon has run a turn of with no rollout open.
	logless []*thread
}

// strayHomeOf is the home of a rollout that is in no listed one, or "" if it is no business of this user's.
func strayHomeOf(rollout string, watched []string) string {
	i := strings.LastIndex(rollout, "/sessions/")
	// The paths of a process in a container mean nothing here.
	if i <= 0 || !fsutil.Exists(rollout) {
		return ""
	}
	stray := rollout[:i]
	user := home.Resolve(home.Expand("~"))
	isOwn := func(folder string) bool { return fsutil.Within(home.Resolve(folder), user) }
	// Whoever points Telltale away from their own folder has chosen what to see.
	if !slices.ContainsFunc(watched, isOwn) {
		return ""
	}
	// A .codex elsewhere is another HOME's, and a temporary home is gone before it could be listed.
	isTemporary := fsutil.Within(stray, home.Resolve(os.TempDir()))
	if !isOwn(stray) && (filepath.Base(stray) == ".codex" || isTemporary) {
		return ""
	}
	return stray
}

// reportDrift raises and ends the troubles. It returns when to try again, or zero.
func (f *finder) reportDrift(now time.Time) (again time.Time) {
	f.reportStrayHomes()

	problem := f.formatProblem()
	switch {
	case problem == nil:
		f.drift.since = time.Time{}
	case f.drift.since.IsZero() && now.Equal(f.firstLook):
		f.drift.since = now.Add(-driftGrace) // A single scan has no second look.
	case f.drift.since.IsZero():
		f.drift.since = now
	}
	if problem != nil && now.Sub(f.drift.since) < driftGrace {
		return f.drift.since.Add(driftGrace)
	}
	tested := testedVersions()
	const cure = "update Telltale, or use a release of Codex that it was tested with (%s to %s)"
	f.env.Problems.Trouble("reading Codex's sessions", problem, fmt.Sprintf(cure, tested.Oldest, tested.Newest))
	return time.Time{}
}

func (f *finder) reportStrayHomes() {
	var strays []string
	for _, r := range f.rollouts {
		if r.strayHome != "" {
			strays = append(strays, r.strayHome)
		}
	}
	var problem error
	if len(strays) > 0 {
		slices.Sort(strays)
		problem = fmt.Errorf("sessions in %s are not shown, since that home is not listed", strings.Join(slices.Compact(strays), ", "))
	}
	f.env.Problems.Trouble("Codex's homes", problem, "list it, with any other homes: telltale config set codex_homes FOLDER")
}

func (f *finder) runsWithNoLog(t *thread) bool {
	return t.rollout == nil && f.daemons.heardOf(t).activity == runningActivity
}

func (f *finder) formatProblem() error {
	f.drift.logless = only(f.threads, func(t *thread) bool {
		return f.runsWithNoLog(t) || t.rollout == nil && slices.Contains(f.drift.logless, t)
	})
	for _, r := range f.rollouts {
		if r.fault != "" {
			return errors.New("a live session is not shown, since its log is in a format that Telltale does not know")
		}
	}
	if len(f.drift.logless) > 0 {
		return errors.New("a live session is not shown, since Codex keeps no log of it where Telltale looks")
	}
	return nil
}
