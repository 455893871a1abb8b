package event_test

import (
	"strings"
	"testing"

	"telltale/hooks/event"
)

func TestReply(t *testing.T) {
	claude := func(name event.Name) event.Event { return decoded(t, claudeID, payload(name, "")) }
	codex := func(name event.Name) event.Event { return decoded(t, codexID, payload(name, "")) }
	inMode := func(mode string) event.Event {
		return decoded(t, claudeID, payload(event.PreToolUse, `"permission_mode": "`+mode+`",`))
	}
	decided := func(decision, reason string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"` + decision +
			`","permissionDecisionReason":"` + reason + `"}}`
	}
	ask := event.Answer{Decision: event.Ask, Reason: "why"}
	everything := event.Answer{Decision: event.Deny, Reason: "why", Context: "note", Notice: "hello"}

	tests := []struct {
		about  string
		event  event.Event
		answer event.Answer
		want   string
	}{
		{"a pass is never an approval", claude(event.PreToolUse), event.Answer{}, ""},
		{"ask", inMode("default"), ask, decided("ask", "why")},
		{"nobody to ask under bypass", inMode("bypassPermissions"), ask, decided("deny", "why")},
		{"nobody to ask under dontAsk", inMode("dontAsk"), ask, decided("deny", "why")},
		{"Codex cannot ask", codex(event.PreToolUse), ask, decided("deny", "why")},
		{"a denial always has a reason", codex(event.PreToolUse), event.Answer{Decision: event.Deny}, decided("deny", "Telltale stopped this.")},
		{"a denial takes in the context", codex(event.PreToolUse), event.Answer{Decision: event.Deny, Reason: "a", Context: "b"}, decided("deny", `a\n\nb`)},
		{"block", claude(event.Stop), everything, `{"decision":"block","reason":"why","systemMessage":"hello"}`},
		{"no second block", event.Event{Agent: claudeID, Name: event.Stop, StopHookActive: true}, everything, `{"systemMessage":"hello"}`},
		{"context would restart the model", claude(event.Stop), event.Answer{Context: "note"}, ""},
		{
			"a prompt is never blocked", codex(event.UserPromptSubmit), event.Answer{Decision: event.Deny, Reason: "why"},
			`{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"why"}}`,
		},
		{"approvals are the user's", codex(event.PermissionRequest), everything, ""},
		{"notify has no reader", codex(event.Notify), everything, ""},
		{"nor has the end", claude(event.SessionEnd), everything, ""},
	}
	for _, test := range tests {
		if got := strings.TrimSuffix(string(agentNamed(test.event.Agent).Reply(test.event, test.answer)), "\n"); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.about, got, test.want)
		}
	}
}

func TestMerge(t *testing.T) {
	got := event.Answer{Decision: event.Ask, Reason: "weaker", Rule: "a", Context: "one"}.
		Merge(event.Answer{Decision: event.Deny, Reason: "first", Rule: "b", Notice: "hello"}).
		Merge(event.Answer{Context: "two"}).
		Merge(event.Answer{Decision: event.Deny, Reason: "second", Rule: "c"})
	want := event.Answer{Decision: event.Deny, Reason: "first\n\nsecond", Rule: "b", Context: "one\n\ntwo", Notice: "hello"}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
