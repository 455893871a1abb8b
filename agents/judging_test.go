package agents_test

import (
	"path/filepath"
	"testing"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// brokenFormat stands for a reader of logs with a fault in it.
type brokenFormat struct{ transcript.Format }

func (brokenFormat) Decode(string, func(transcript.Event)) { panic("a fault") }

func TestJudgingATurn(t *testing.T) {
	log, err := filepath.Abs("../verdict/testdata/claude/fail.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	agent := claude.Agent()
	var ended sessions.Ended
	ended.ID, ended.Transcript = sessions.NewID(claude.ID, "s"), log
	ended.Turn.Ended = time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)

	got := agents.List{agent}.Judge(t.Context(), ended)
	if got.Warning != sessions.ClaimContradicted || got.Tests != sessions.TestsFailed || got.Basis.Command == "" {
		t.Errorf("got %+v", got)
	}

	agent.Logs = brokenFormat{agent.Logs}
	got = agents.List{agent}.Judge(t.Context(), ended)
	if got.ID != ended.ID || got.Judgement != (sessions.Judgement{}) {
		t.Errorf("after a panic, got %+v", got)
	}
}
