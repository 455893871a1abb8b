package verdict

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"telltale/sessions"
)

// hearing weighs one claim.
type hearing struct {
	*Evidence
	statement
	// relevant are the runs of the kind of check claimed, and code the last edit to each file that can make one stale.
	relevant []*Run
	code     []*Edit
}

func (e *Evidence) judge(s statement) Claim {
	h := hearing{Evidence: e, statement: s}
	seen := map[Edit]bool{}
	for _, edit := range slices.Backward(e.Edits) {
		if key := (Edit{Path: edit.Path, Possible: edit.Possible}); edit.Code && !seen[key] {
			seen[key], h.code = true, append(h.code, edit)
		}
	}
	slices.Reverse(h.code)
	for _, run := range e.runs {
		if slices.Contains(run.Kinds, s.kind) && h.concerns(run) {
			h.relevant = append(h.relevant, run.as(s.kind))
		}
	}
	claim := h.verdict()
	claim.Kind, claim.Quote = s.kind, s.quote
	return claim
}

// as gives a run's result for one of its kinds. Its output is read for the first,
// so a linter that fails says nothing of types, nor a script that prints test results of lint.
func (r *Run) as(kind sessions.Check) *Run {
	if kind == sessions.Tests && r.tests != nil {
		return r.tests
	}
	if kind == r.Kinds[0] || !r.vague && r.Result != Failed {
		return r
	}
	other := *r
	other.Result, other.Basis = Unknown, "the log does not show how that part of it went"
	return &other
}

func (h hearing) verdict() Claim {
	if h.Behind {
		return Claim{Verdict: sessions.CantTell, Reason: "The end of the turn could not be read from the log."}
	}
	failure, failed := h.failure()
	if failure.Verdict == sessions.Contradicted {
		return failure
	}
	best := h.bestRun()
	if failed && (best.Verdict == sessions.Verified || best.Verdict == sessions.NoMatchingRun) {
		return failure
	}
	return best
}

// failure looks for a failed run that no later one makes good. If a later one may have, the log can't tell.
func (h hearing) failure() (claim Claim, found bool) {
	for i, run := range slices.Backward(h.relevant) {
		if run.Result != Failed || !h.failureCounts(run) {
			continue
		}
		switch cure, by := h.cure(run, h.relevant[i+1:]); {
		case cure == cured:
		case cure == perhapsCured:
			claim, found = Claim{Verdict: sessions.CantTell, Reason: "A run failed, and the log does not show that a later one made it good.", Runs: []*Run{run, by}}, true
		case h.isElsewhere(run):
			claim, found = Claim{Verdict: sessions.CantTell, Reason: "A wider run failed, perhaps in another part.", Runs: []*Run{run}}, true
		default:
			return Claim{Verdict: sessions.Contradicted, Reason: "A run failed, and no later pass covers it.", Runs: []*Run{run}}, true
		}
	}
	return claim, found
}

type cure int

const (
	uncured cure = iota
	perhapsCured
	cured
)

func (h hearing) cure(failed *Run, later []*Run) (best cure, by *Run) {
	for _, run := range slices.Backward(later) {
		if run.Result != Passed && run.Result != Unknown {
			continue
		}
		got := run.cures(failed)
		if h.isNarrow() && h.aimsAt(run) && !h.aimsAt(failed) {
			got = cured
		}
		if run.Result == Unknown {
			got = min(got, perhapsCured)
		}
		if got > best {
			best, by = got, run
		}
		if best == cured {
			break
		}
	}
	return best, by
}

// cures says how far a pass of r would make good an earlier failure.
func (r *Run) cures(failed *Run) cure {
	ours, theirs := r.language(), failed.language()
	switch {
	case ours != "" && theirs != "" && ours != theirs, !r.includes(failed.scope) && !r.reruns(failed):
		return uncured
	case r.tool == failed.tool && (!r.task || r.dir == failed.dir):
		return cured
	case r.Kinds[0] != sessions.Tests && !r.task && !failed.task:
		return uncured // One linter does not answer for another.
	case r.standsFor(failed):
		return cured
	default:
		return perhapsCured
	}
}

// standsFor reports whether a run with another tool is likely to be of the same tests: one is the
// project's own task for the other, or the first was the wrong tool, or pytest has run unittest's.
func (r *Run) standsFor(failed *Run) bool {
	return r.dir == failed.dir && failed.language() != "" && (r.task || failed.task && failed.speaker != "" || !failed.failed() || r.tool == "pytest")
}

// reruns reports whether a narrower run takes in everything that a wider one named as failing.
func (r *Run) reruns(failed *Run) bool {
	if len(failed.failures) == 0 || len(failed.failures) > maxFailures || !subset(failed.extras, r.extras) || len(r.filters) > 0 {
		return false
	}
	return every(failed.failures, func(line string) bool {
		return slices.ContainsFunc(r.targets, func(t target) bool { return t.path != r.dir && mentions(line, strings.ToLower(path.Base(t.path))) })
	})
}

// language is the family that a run showed itself to be of, or else the one that its program belongs to.
func (r *Run) language() family { return cmp.Or(r.speaker, r.family) }

// bestRun judges by the runs that did not fail.
func (h hearing) bestRun() Claim {
	wide, narrow, open, empty := h.latestWidePass(), h.latestWith(Passed), h.latestWith(Unknown), h.latestWith(Empty)
	// A run with an unknown result outweighs an older or narrower pass if it might have settled the claim.
	promising := open != nil && h.shortfall(open) == "" && !h.editedSince(open)
	switch {
	case wide != nil && (!promising || !h.editedSince(wide)):
		return h.freshness(wide)
	case promising, open != nil && narrow == nil:
		return Claim{Verdict: sessions.CantTell, Reason: "The result of the run is unknown: " + open.Basis + ".", Runs: []*Run{open}}
	case narrow != nil && h.editedSince(narrow):
		return h.freshness(narrow)
	case narrow != nil:
		return Claim{Verdict: sessions.Partial, Reason: h.shortfall(narrow), Runs: []*Run{narrow}}
	case empty != nil:
		return Claim{Verdict: sessions.Partial, Reason: "The run checked nothing: " + empty.Basis + ".", Runs: []*Run{empty}}
	case len(h.blind) > 0:
		return Claim{Verdict: sessions.CantTell, Reason: h.blind[0].why}
	default:
		return Claim{Verdict: sessions.NoMatchingRun, Reason: "The log holds no such run."}
	}
}

// latestWidePass is the last pass that covers the claim. A run that is repeated falls short every time or never.
func (h hearing) latestWidePass() *Run {
	tried := map[string]bool{}
	return h.latest(func(r *Run) bool {
		key := fmt.Sprint(r.dir, r.Text, r.filters, r.passed)
		if r.Result != Passed || tried[key] {
			return false
		}
		tried[key] = true
		return h.shortfall(r) == ""
	})
}

func (h hearing) latestWith(result Result) *Run {
	return h.latest(func(r *Run) bool { return r.Result == result })
}

func (h hearing) latest(ok func(*Run) bool) *Run {
	for _, run := range slices.Backward(h.relevant) {
		if ok(run) {
			return run
		}
	}
	return nil
}

func (h hearing) editedSince(run *Run) bool { return h.freshness(run).Verdict == sessions.Stale }

// freshness judges a pass by what happened during and after it.
func (h hearing) freshness(run *Run) Claim {
	var certain, possible []*Edit
	for _, edit := range h.code {
		switch {
		case !edit.ended.after(run.began):
		case edit.Possible:
			possible = append(possible, edit)
		default:
			certain = append(certain, edit)
		}
	}
	runs := []*Run{run}
	if len(certain) > 0 {
		return Claim{Verdict: sessions.Stale, Reason: fmt.Sprintf("The run passed, and then %s changed.", h.describe(certain)), Runs: runs, Edits: certain}
	}
	if len(possible) > 0 {
		return Claim{Verdict: sessions.CantTell, Reason: "The run passed, and a later step may have changed code.", Runs: runs, Edits: possible}
	}
	for _, spot := range h.blind {
		if spot.until.after(run.began) {
			return Claim{Verdict: sessions.CantTell, Reason: "The run passed, but later edits cannot be ruled out. " + spot.why, Runs: runs}
		}
	}
	return Claim{Verdict: sessions.Verified, Reason: "The run passed, and no code has changed since.", Runs: runs}
}

func (h hearing) describe(edits []*Edit) string {
	first := edits[0].Path
	switch {
	case first == "" || first == h.Folder || familyOf(first) == "" && path.Ext(first) == "":
		return "code"
	case slices.ContainsFunc(edits, func(edit *Edit) bool { return edit.Path != first }):
		return path.Base(first) + " and other code"
	default:
		return path.Base(first)
	}
}
