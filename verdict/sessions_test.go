package verdict_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"telltale/sessions"
	"telltale/verdict"
)

// labelledSession is a line of testdata/sessions.jsonl. The labels are model-labelled.
type labelledSession struct {
	Kind, Agent, Answer string
	Steps               []struct {
		Prompt, Edit, Run, Output, Cwd string
		Exit                           int
	}
	// Want is the worst verdict on each kind of claim.
	Want map[sessions.Check]sessions.Verdict
}

func TestLabelledSessions(t *testing.T) {
	text, err := os.ReadFile("testdata/sessions.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		var session labelledSession
		if err := json.Unmarshal([]byte(line), &session); err != nil {
			t.Fatal(err)
		}
		// What holds in one agent's log holds in the others'.
		for _, w := range []*writer{newWriter(claudeID), newWriter(codexID), newLegacyWriter()} {
			session.write(w)
			e := load(t, w.source())
			if got := worstOfEachKind(e); !maps.Equal(got, session.Want) {
				_, reasons := verdicts(e)
				t.Errorf(
					"line %d (%s), %s: got %v, want %v:%s\n%s",
					i+1,
					session.Kind,
					w.agent,
					got,
					session.Want,
					reasons,
					session.Answer,
				)
				break
			}
		}
	}
}

func (s labelledSession) write(w *writer) {
	for i, step := range s.Steps {
		switch {
		case step.Prompt != "":
			w.prompt(fmt.Sprint("later-", i))
		case step.Edit != "":
			w.edit(step.Edit)
		default:
			w.cwd = path.Join(project, step.Cwd)
			w.run(step.Run, step.Output, step.Exit)
			w.cwd = project
		}
	}
	w.say(s.Answer)
}

func worstOfEachKind(e *verdict.Evidence) map[sessions.Check]sessions.Verdict {
	worst := map[sessions.Check]sessions.Verdict{}
	for _, v := range slices.Backward(sessions.Verdicts()) {
		for _, claim := range e.Claims {
			if claim.Verdict == v {
				worst[claim.Kind] = v
			}
		}
	}
	return worst
}
