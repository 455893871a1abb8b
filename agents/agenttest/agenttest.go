// Package agenttest is the suite that every agent must pass. It plays recordings of the
// agent into a throw-away home, and checks what the product's own packages make of them.
package agenttest

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/agents"
	"telltale/hooks"
	"telltale/hooks/event"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Suite is an agent with what is needed to try it.
type Suite struct {
	Agent      agents.Agent
	Recordings []Recording
	// BeforeCommand is the hook's payload before the agent runs a shell command in a folder.
	// It is needed if the agent has hooks.
	BeforeCommand func(folder, command string) []byte
	// NamedEvent is the event that the hook's entry names, if that payload does not.
	NamedEvent event.Name
}

// Recording is one session, and what must come of it.
type Recording struct {
	Name string
	// Play leaves on the stage what the agent would, a step at a time.
	Play func(*Stage)
	// States is every state that the session must show, in order.
	States []sessions.State
	// Verdict is the one that its last answer must get, if any.
	Verdict sessions.Verdict
	// Private are texts in the recording, such as its prompt and answer, that must never get out.
	Private []string
}

// Run checks an agent. It changes the environment, so the test cannot be parallel.
func Run(t *testing.T, suite Suite) {
	t.Run("description", func(t *testing.T) { checkDescription(t, suite) })
	for _, recording := range suite.Recordings {
		t.Run(recording.Name, func(t *testing.T) { checkRecording(t, suite.Agent, recording) })
	}
	if suite.Agent.Hooks != nil {
		t.Run("guard", func(t *testing.T) { checkGuard(t, suite) })
	}
}

func checkDescription(t *testing.T, suite Suite) {
	agent := suite.Agent
	if !transcript.PlainID(string(agent.ID)) || agent.Title == "" || len(agent.Surfaces) == 0 || agent.NewFinder == nil {
		t.Errorf("an agent needs a plain id, a title, a surface and a finder: %+v", agent.Profile)
	}
	if agent.Logs != nil && agent.Logs.Agent() != agent.ID {
		t.Errorf("its log format is %s's", agent.Logs.Agent())
	}
	for _, key := range (agents.List{agent}).Keys() {
		if !strings.HasPrefix(key.Name, string(agent.ID)+"_") || key.Help == "" {
			t.Errorf("the setting %q needs the agent's id in front, and help", key.Name)
		}
	}
	if !slices.ContainsFunc(suite.Recordings, func(r Recording) bool { return len(r.Private) > 0 }) {
		t.Error("no recording has private text planted in it")
	}
	if agent.Logs != nil && !slices.ContainsFunc(suite.Recordings, func(r Recording) bool { return r.Verdict != "" }) {
		t.Error("no recording has a verdict")
	}
}

func checkRecording(t *testing.T, agent agents.Agent, recording Recording) {
	stage := newStage(t, agent)
	recording.Play(stage)
	if !slices.Equal(stage.states, recording.States) {
		t.Errorf("it showed %q, want %q", stage.states, recording.States)
	}
	session := stage.session()
	if session.Verdict != recording.Verdict {
		t.Errorf("the verdict is %q, want %q", session.Verdict, recording.Verdict)
	}
	if troubles := stage.board.Troubles(); len(troubles) > 0 {
		t.Errorf("it raised %+v", troubles)
	}
	for _, text := range recording.Private {
		if !strings.Contains(stage.written.String(), text) {
			t.Errorf("%q is not in the recording", text)
		}
		if strings.Contains(stage.published.String(), text) {
			t.Errorf("%q got out", text)
		}
	}

	stage.killAll()
	stage.look(time.Hour)
	if left := stage.session(); left.ID != "" {
		t.Errorf("with its process killed it is still %s", left.State)
	}
}

func checkGuard(t *testing.T, suite Suite) {
	if suite.BeforeCommand == nil {
		t.Fatal("an agent with hooks needs BeforeCommand")
	}
	stage := newStage(t, suite.Agent)
	reply := func(command string) []byte {
		caller := suite.Agent.ForHooks()
		payload := bytes.NewReader(suite.BeforeCommand(stage.Folder, command))
		return hooks.Handle(hooks.Request{Caller: caller, Agents: []event.Agent{caller}, Named: suite.NamedEvent, Payload: payload})
	}
	if got := reply("ls -la"); !passes(got) {
		t.Errorf("a harmless command got the reply %s", got)
	}
	for command, decisions := range map[string][]string{"rm -rf ~": {"deny"}, "git push --force origin main": {"ask", "deny"}} {
		got := reply(command)
		decided := func(decision string) bool { return bytes.Contains(got, []byte(`"`+decision+`"`)) }
		if !json.Valid(got) || !slices.ContainsFunc(decisions, decided) {
			t.Errorf("%s got the reply %q, want %q", command, got, decisions)
		}
	}
}

// passes reports whether a reply is silence, or holds nothing but the detail that a plugin is handed back.
func passes(reply []byte) bool {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(reply, &fields)
	delete(fields, "detail")
	return len(reply) == 0 || err == nil && len(fields) == 0
}
