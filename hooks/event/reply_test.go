package event_test

import (
	"strings"
	"testing"

	. "telltale/hooks/event"
)

func TestReply(t *testing.T) {
	claude := func(name Name) Event { return decoded(t, claudeID, payload(name, "")) }
	codex := func(name Name) Event { return decoded(t, codexID, payload(name, "")) }
	inMode := func(mode string) Event {
		return decoded(t, claudeID, payload(PreToolUse, `"permission_mode": "`+mode+`",`))
	}
	decided := func(decision, reason string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"` + decision +
			`","permissionDecisionReason":"` + reason + `"}}`
	}
	ask := Answer{Decision: Ask, Reason: "why"}
	everything := Answer{Decision: Deny, Reason: "why", Context: "note", Notice: "hello"}

	tests := []struct {
		about  string
		event  Event
		answer Answer
		want   string
	}{
		{"a pass is never an approval", claude(PreToolUse), Answer{}, ""},
		{"ask", inMode("default"), ask, decided("ask", "why")},
		{"nobody to ask under bypass", inMode("bypassPermissions"), ask, decided("deny", "why")},
		{"nobody to ask under dontAsk", inMode("dontAsk"), ask, decided("deny", "why")},
		{"Codex cannot ask", codex(PreToolUse), ask, decided("deny", "why")},
		{"a denial always has a reason", codex(PreToolUse), Answer{Decision: Deny}, decided("deny", "Telltale stopped this.")},
		{"a denial takes in the context", codex(PreToolUse), Answer{Decision: Deny, Reason: "a", Context: "b"}, decided("deny", `a\n\nb`)},
		{"block", claude(Stop), everything, `{"decision":"block","reason":"why","systemMessage":"hello"}`},
		{"no second block", Event{Agent: claudeID, Name: Stop, StopHookActive: true}, everything, `{"systemMessage":"hello"}`},
		{"context would restart the model", claude(Stop), Answer{Context: "note"}, ""},
		{
			"a prompt is never blocked", codex(UserPromptSubmit), Answer{Decision: Deny, Reason: "why"},
			`{"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"why"}}`,
		},
		{"approvals are the user's", codex(PermissionRequest), everything, ""},
		{"notify has no reader", codex(Notify), everything, ""},
		{"nor has the end", claude(SessionEnd), everything, ""},
	}
	for _, test := range tests {
		if got := strings.TrimSuffix(string(agentNamed(test.event.Agent).Reply(test.event, test.answer)), "\n"); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.about, got, test.want)
		}
	}
}

func TestMerge(t *testing.T) {
	got := Answer{Decision: Ask, Reason: "weaker", Rule: "a", Context: "one"}.
		Merge(Answer{Decision: Deny, Reason: "first", Rule: "b", Notice: "hello"}).
		Merge(Answer{Context: "two"}).
		Merge(Answer{Decision: Deny, Reason: "second", Rule: "c"})
	want := Answer{Decision: Deny, Reason: "first\n\nsecond", Rule: "b", Context: "one\n\ntwo", Notice: "hello"}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
