package detect

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/sessions"
)

// story reads a log line by line, and lists what its digest goes through.
func story(t *testing.T, agent sessions.Agent, text string) string {
	w := newWorld(t)
	s := session{log: w.tail(agent)}
	var steps []string
	for line := range strings.Lines(text) {
		w.append(s.log.path, line)
		s.read()
		log, _ := s.summary(s.log.latest.Add(time.Minute))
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
		{sessions.Claude, "api-429", "open errored"},
		{sessions.Claude, "background-shell", "open open+shell answered+shell answered open answered"},
		{sessions.Claude, "background-subagent", "open open+subagent answered+subagent answered open answered"},
		{sessions.Claude, "compact", "open answered open answered"},
		{sessions.Claude, "esc-during-tool", "open interrupted"},
		{sessions.Claude, "permission-deny", "open interrupted"},
		{sessions.Claude, "stop-block", strings.TrimSpace(strings.Repeat("open answered ", 6))},
		{sessions.Codex, "app-server-legacy-history", "open answered"},
		{sessions.Codex, "exec-api-401", "open errored"},
		{sessions.Codex, "exec-subagent", "open answered"},
		{sessions.Codex, "tui-question", "open open+question open answered open open+question answered+question open+question open open+question open answered"},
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
	for _, test := range []struct {
		name       string
		agent      sessions.Agent
		text, want string
	}{
		{"text beside a call is no answer", sessions.Claude, claudePrompt() + claudeCall("c", "ls"), "open"},
		{"a result is no prompt", sessions.Claude, claudePrompt() + claudeInterrupt() + claudeResult("c", "{}") + rested, "open interrupted"},
		{"more work reopens an answer", sessions.Claude, claudePrompt() + claudeAnswer() + claudeCall("c", "ls"), "open answered open"},
		{"last words at rest are the answer", sessions.Claude, claudePrompt() + claudeBlocks("null", textBlock) + rested, "open answered"},
		{"rest with no words", sessions.Claude, claudePrompt() + claudeCall("c", "ls") + claudeResult("c", "{}") + rested, "open unanswered"},
		{"an answer cut short", sessions.Claude, claudePrompt() + claudeRecord("assistant", `"isApiErrorMessage":true,"error":"max_output_tokens"`), "open answered"},
		{"a blocked prompt has no answer", sessions.Codex, codexStart() + wordless, "open unanswered"},
		{"nor has a compaction", sessions.Codex, codexStart() + codexCall("c", "shell", "{}") + codexRecordAt(time.Now(), "compacted", `"message":""`) + wordless, "open unanswered"},
		{"work with no closing words is done", sessions.Codex, codexStart() + codexCall("c", "shell", "{}") + wordless, "open answered"},
		{"so is an ending that does not say", sessions.Codex, codexStart() + codexEvent(`"type":"task_complete","turn_id":"t1"`), "open answered"},
		{"late work does not reopen Codex", sessions.Codex, codexStart() + codexComplete() + codexCall("c", "shell", "{}"), "open answered"},
		{"an older turn's end", sessions.Codex, codexStart() + codexEvent(`"type":"turn_aborted","turn_id":"t0"`), "open"},
	} {
		if got := story(t, test.agent, test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestCompactionVoidsTheContext(t *testing.T) {
	log := newWorld(t).tail(sessions.Claude, claudePrompt(), claudeAnswer(), claudeRecord("system", `"subtype":"compact_boundary"`))
	if got := log.log; got.Context != (sessions.Context{}) || got.Turn.Ending != sessions.Answered {
		t.Errorf("got %+v", got)
	}
}

func TestAQuestionThatCodexMayYetRefuseDoesNotCount(t *testing.T) {
	s := session{log: newWorld(t).tail(sessions.Codex, codexStart(), codexCall("q", "request_user_input", "{}"))}
	if log, unsettled := s.summary(s.log.latest); log.Question || !unsettled {
		t.Errorf("got %+v, unsettled %v", log, unsettled)
	}
}

func TestWorkCountsAfterTheClockIsSetBack(t *testing.T) {
	s := session{log: newWorld(t).tail(sessions.Claude, claudePrompt(), claudeCall("c", "make"), claudeBlocks("null", textBlock))}
	now := s.log.latest
	s.found.Started, s.rested = now.Add(time.Hour), now.Add(2*time.Hour)
	if log, _ := s.summary(now); len(log.Calls) != 1 || log.Turn.Ending != sessions.NotEnded {
		t.Errorf("got %+v", log)
	}
}
