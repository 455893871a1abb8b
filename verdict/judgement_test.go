package verdict_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

func TestJudgements(t *testing.T) {
	for _, script := range cases(t, "testdata/judgements.txt") {
		for _, agent := range bothAgents {
			w := newWriter(agent)
			want := play(w, script)
			j := load(t, w.source()).Judgement()
			got := fmt.Sprintf("%s %s %s", cmp.Or(j.Verdict, "-"), cmp.Or(j.Tests, "-"), cmp.Or(j.Warning, "-"))
			if got != want {
				t.Errorf("%s: got %s (%s)\n%s", agent, got, j.Basis.Reason, script)
				break
			}
		}
	}
}

func TestBasisGivesTheCommandAndItsCounts(t *testing.T) {
	w := newWriter(claudeID)
	play(w, "edit a.py\n$ pytest -q\npy fail")
	basis := load(t, w.source()).Judgement().Basis
	if basis.Command != "pytest -q" || basis.Counts != "1 failed, 2 passed" || basis.Reason == "" || basis.At.IsZero() {
		t.Errorf("got %+v", basis)
	}
}

func TestBasisHoldsNoOtherTextFromTheLog(t *testing.T) {
	for _, script := range []string{
		"$ pytest\npy ok\nedit private.py\nsay All private tests pass.",
		"$ pytest <<E\\nprivate\\nE\n| FAILED private.py::test_private\n| 1 failed in 0.1s\nexit 1",
		"$ git commit\n| $ pytest private.py\n| 1 failed in 0.1s\nexit 1",
	} {
		w := newWriter(claudeID)
		play(w, script)
		if j := load(t, w.source()).Judgement(); j.Basis.Reason == "" || strings.Contains(fmt.Sprint(j), "private") {
			t.Errorf("got %+v\n%s", j, script)
		}
	}
}
