package detect_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/detect"
	"telltale/sessions"
)

// story reads a log line by line, and lists what its digest goes through.
func story(t *testing.T, agent sessions.Agent, text string) string {
	w := newWorld(t)
	file := w.tail(agent)
	s := detect.NewSession(file.Tail, detect.Live{})
	var steps []string
	for line := range strings.Lines(text) {
		w.append(file.Path(), line)
		file.Read()
		log, _ := s.Summary(file.summary().Moved.Add(time.Minute))
		if log.Turn.Began.IsZero() {
			continue
		}
		step := []string{"open", "answered", "unanswered", "interrupted", "errored"}[log.Turn.Ending]
		step += strings.Repeat("+subagent", log.Subagents) + strings.Repeat("+shell", log.Shells)
		if log.Question {
			step += "+question"
		}
		steps = append(steps, step)
	}
	return strings.Join(slices.Compact(steps), " ")
}

func TestDigestOfRecordings(t *testing.T) {
	for _, test := range []struct {
		agent      sessions.Agent
		name, want string
	}{
		{claude.ID, "api-429", "open errored"},
		{claude.ID, "background-shell", "open open+shell answered+shell answered open answered"},
		{claude.ID, "background-subagent", "open open+subagent answered+subagent answered open answered"},
		{claude.ID, "compact", "open answered open answered"},
		{claude.ID, "esc-during-tool", "open interrupted"},
		{claude.ID, "permission-deny", "open interrupted"},
		{claude.ID, "stop-block", strings.TrimSpace(strings.Repeat("open answered ", 6))},
		{codex.ID, "app-server-legacy-history", "open answered"},
		{codex.ID, "exec-api-401", "open errored"},
		{codex.ID, "exec-subagent", "open answered"},
		{codex.ID, "tui-question", "open open+question open answered open open+question answered+question open+question open open+question open answered"},
	} {
		text, err := os.ReadFile(recording(test.agent, test.name))
		must(t, err)
		if got := story(t, test.agent, string(text)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestDigest(t *testing.T) {
	wordless := codexEvent(`"type":"task_complete","turn_id":"t1","last_agent_message":null`)
	rested := claudeRecord("system", `"subtype":"turn_duration"`)
	oldCodex := codexMeta("one", "/shop", `"cli_version":"0.142.3",`) + codexStart()
	prompt := codexEvent(`"type":"user_message","message":"Go."`)
	words := codexEvent(`"type":"agent_message","message":"Found."`)
	outerEnd := codexEvent(`"type":"task_complete","turn_id":"outer","last_agent_message":null`)
	reviewed := func(output string) string { return codexEvent(`"type":"exited_review_mode","review_output":` + output) }
	for _, test := range []struct {
		name       string
		agent      sessions.Agent
		text, want string
	}{
		{"text beside a call is no answer", claude.ID, claudePrompt() + claudeCall("c", "ls"), "open"},
		{"a result is no prompt", claude.ID, claudePrompt() + claudeInterrupt() + claudeResult("c", "{}") + rested, "open interrupted"},
		{"more work reopens an answer", claude.ID, claudePrompt() + claudeAnswer() + claudeCall("c", "ls"), "open answered open"},
		{"last words at rest are the answer", claude.ID, claudePrompt() + claudeBlocks("null", textBlock) + rested, "open answered"},
		{"rest with no words", claude.ID, claudePrompt() + claudeCall("c", "ls") + claudeResult("c", "{}") + rested, "open unanswered"},
		{"an answer cut short", claude.ID, claudePrompt() + claudeRecord("assistant", `"isApiErrorMessage":true,"error":"max_output_tokens"`), "open answered"},
		{"a blocked prompt has no answer", codex.ID, codexStart() + wordless, "open unanswered"},
		{"nor has a compaction", codex.ID, codexStart() + codexCall("c", "shell", "{}") + codexRecordAt(time.Now(), "compacted", `"message":""`) + wordless, "open unanswered"},
		{"work with no closing words is done", codex.ID, codexStart() + codexCall("c", "shell", "{}") + wordless, "open answered"},
		{"so is an ending that does not say", codex.ID, codexStart() + codexEvent(`"type":"task_complete","turn_id":"t1"`), "open answered"},
		{"late work does not reopen Codex", codex.ID, codexStart() + codexComplete() + codexCall("c", "shell", "{}"), "open answered"},
		{"a review ends under another id", codex.ID, codexStart() + reviewed("{}") + words + outerEnd, "open answered"},
		{"a review that brought nothing back", codex.ID, codexStart() + reviewed("null") + words + outerEnd, "open unanswered"},
		{"an old release's failed request", codex.ID, oldCodex + prompt + wordless, "open errored"},
		{"the same after a call", codex.ID, oldCodex + prompt + codexCall("c", "shell", "{}") + codexResult("c", "") + wordless, "open errored"},
		{"the same in a review", codex.ID, oldCodex + reviewed("null") + words + outerEnd, "open errored"},
		{"an old release's thought is no answer", codex.ID, oldCodex + prompt + codexRecordAt(time.Now(), "response_item", `"type":"reasoning"`) + wordless, "open unanswered"},
		{"its plan is one", codex.ID, oldCodex + prompt + codexEvent(`"type":"item_completed","item":{"type":"Plan"}`) + wordless, "open answered"},
		{"its compaction is no failure", codex.ID, oldCodex + codexRecordAt(time.Now(), "compacted", `"message":""`) + wordless, "open unanswered"},
		{"an older turn's end", codex.ID, codexStart() + codexEvent(`"type":"turn_aborted","turn_id":"t0"`), "open"},
	} {
		if got := story(t, test.agent, test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAFirstReplyWrittenAheadOfItsPrompt(t *testing.T) {
	promptAt := func(at time.Time) string {
		return `{"type":"user","timestamp":"` + stamp(at) + `","promptId":"p1","message":{"content":"Go."}}` + "\n"
	}
	late := promptAt(time.Now().Add(-time.Second))
	if got := newWorld(t).tail(claude.ID, claudeCall("c", "ls"), late).summary(); len(got.Calls) != 1 || got.Turn.ID != "p1" {
		t.Errorf("the call is lost: %+v", got)
	}
	for name, test := range map[string]struct{ text, want string }{
		"an answer":             {claudeAnswer() + late, "answered"},
		"a clock set back":      {claudeAnswer() + promptAt(time.Now().Add(-time.Hour)), "answered open"},
		"a later turn's prompt": {claudePrompt() + claudeAnswer() + late, "open answered open"},
	} {
		if got := story(t, claude.ID, test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCompactionVoidsTheContext(t *testing.T) {
	log := newWorld(t).tail(claude.ID, claudePrompt(), claudeAnswer(), claudeRecord("system", `"subtype":"compact_boundary"`))
	if got := log.summary(); got.Context != (sessions.Context{}) || got.Turn.Ending != sessions.Answered {
		t.Errorf("got %+v", got)
	}
}

func TestAQuestionThatCodexMayYetRefuseDoesNotCount(t *testing.T) {
	file := newWorld(t).tail(codex.ID, codexStart(), codexCall("q", "request_user_input", "{}"))
	if log, again := detect.NewSession(file.Tail, detect.Live{}).Summary(file.summary().Moved); log.Question || again.IsZero() {
		t.Errorf("got %+v, due again at %v", log, again)
	}
}

func TestWorkCountsAfterTheClockIsSetBack(t *testing.T) {
	file := newWorld(t).tail(claude.ID, claudePrompt(), claudeCall("c", "make"), claudeBlocks("null", textBlock))
	now := file.summary().Moved
	live := detect.Live{Place: sessions.Place{Started: now.Add(time.Hour)}, Rested: now.Add(2 * time.Hour)}
	if log, _ := detect.NewSession(file.Tail, live).Summary(now); len(log.Calls) != 1 || log.Turn.Ending != sessions.NotEnded {
		t.Errorf("got %+v", log)
	}
}
