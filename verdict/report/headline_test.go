package report

import (
	"slices"
	"testing"

	"telltale/sessions"
)

func TestHeadlineIsTheWorstNews(t *testing.T) {
	claiming := func(v sessions.Verdict) func(*Report) {
		return func(r *Report) { r.Verdict, r.Claims = v, []Claim{{Kind: sessions.Tests, Verdict: v}} }
	}
	// Each step adds worse news to all that came before.
	var r Report
	for _, step := range []struct {
		add  func(*Report)
		want string
	}{
		{func(*Report) {}, "Nothing claimed"},
		{func(r *Report) { r.Tests = sessions.TestsPassed }, "Tests passed"},
		{func(r *Report) { r.Running = true }, "Still running"},
		{func(r *Report) { r.Running = false }, "Tests passed"},
		{claiming(sessions.Verified), sessions.Verified.Sentence(sessions.Tests)},
		{claiming(sessions.Partial), sessions.Partial.Sentence(sessions.Tests)},
		{func(r *Report) { r.found = map[Code]bool{CheckDisabled: true} }, "The diff suppresses a check"},
		{func(r *Report) { r.found[TestSkipped] = true }, "The diff skips a test"},
		{func(r *Report) { r.Unclaimed = []Claim{{Kind: sessions.Lint, Verdict: sessions.Contradicted}} }, "Lint failed"},
		{claiming(sessions.Stale), sessions.Stale.Sentence(sessions.Tests)},
		{func(r *Report) { r.Warning = sessions.TestsFailing }, sessions.TestsFailing.Sentence(sessions.Tests)},
		{func(r *Report) { r.Running = true }, "Still running, with tests failing"},
		{func(r *Report) { r.Warning = sessions.TestsWeakened }, sessions.TestsWeakened.Sentence(sessions.Tests)},
		{claiming(sessions.Contradicted), sessions.Contradicted.Sentence(sessions.Tests)},
	} {
		step.add(&r)
		if got := r.Headline(); got != step.want {
			t.Errorf("got %q, want %q", got, step.want)
		}
	}
}

func TestAGapInTheLogMattersOnlyIfAVerdictHangsOnIt(t *testing.T) {
	for v, want := range map[sessions.Verdict]bool{sessions.Verified: false, sessions.CantTell: true} {
		r := Report{logIncomplete: true, Claims: []Claim{{Verdict: v}}}
		if got := slices.Contains(r.Undecided([]string{"stale"}), "stale"); got != want {
			t.Errorf("with a claim that is %s, undecided is %v", v, got)
		}
	}
}
