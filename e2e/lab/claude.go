package lab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"telltale/internal/shell"
)

const (
	claudeState    = Home + "/.claude.json"
	claudeSettings = Home + "/.claude/settings.json"
	// dummyKey is what both agents send to their scripted model.
	dummyKey = "key-for-the-lab-only"
)

// claudeVendor is Claude Code and the Messages API.
type claudeVendor struct{ version Version }

func (claudeVendor) at(version Version) vendor { return claudeVendor{version} }

func (claudeVendor) npmPackage() string { return "@anthropic-ai/claude-code" }

func (claudeVendor) program() string { return "@anthropic-ai/claude-code-linux-*/claude" }

func (c claudeVendor) setUp(l *Lab, modelURL string) {
	l.Setenv("ANTHROPIC_BASE_URL", modelURL)
	l.Setenv("ANTHROPIC_API_KEY", dummyKey)
	l.Setenv("CLAUDE_CODE_MAX_RETRIES", "0")
	l.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	l.WriteFile(claudeState, encode(object{
		"hasCompletedOnboarding":  true,
		"theme":                   "dark",
		"hasSeenAutoDefaultNudge": true,
		"customApiKeyResponses":   object{"approved": []string{dummyKey}},
	}))
	c.configure(l, `{"permissions": {"defaultMode": "default"}, "skipDangerousModePermissionPrompt": true}`)
}

func (claudeVendor) configure(l *Lab, settings string) {
	l.mergeInto(claudeSettings, settings, json.Unmarshal, json.Marshal)
}

func (claudeVendor) trustFolder(l *Lab, dir string) {
	state, err := sjson.Set(l.ReadFile(claudeState), "projects."+gjson.Escape(dir)+".hasTrustDialogAccepted", true)
	l.Check(err)
	l.WriteFile(claudeState, state)
}

func (claudeVendor) headlessArgs(prompt string, flags []string) []string {
	return append([]string{"-p", prompt}, flags...)
}

func (claudeVendor) adaptArgs(args []string) []string { return args }

func (claudeVendor) screens() screens {
	return screens{ready: "❯", dialog: "Do you want to", approveKey: "Enter", interruptKey: "Escape"}
}

func (claudeVendor) classify(r *http.Request, body gjson.Result) conversation {
	switch {
	case r.URL.Path != "/v1/messages" || body.Get("tools.#").Int() == 0:
		return housekeeping
	case contains(body.Get("messages.0"), subagentTask):
		return subagentConversation
	default:
		return mainConversation
	}
}

func (c claudeVendor) reply(out stream, step Step, hold func()) {
	out.send("message_start", object{"message": object{
		"id": out.id("msg"), "type": "message", "role": "assistant", "model": "claude-scripted", "content": []object{},
		"usage": object{"input_tokens": 100, "cache_creation_input_tokens": 900, "cache_read_input_tokens": 15000, "output_tokens": 1},
	}})
	index := 0
	start := func(block object) { out.send("content_block_start", object{"index": index, "content_block": block}) }
	add := func(delta object) { out.send("content_block_delta", object{"index": index, "delta": delta}) }
	if step.remark != "" {
		start(object{"type": "text", "text": ""})
		add(object{"type": "text_delta", "text": step.remark})
		out.send("content_block_stop", object{"index": index})
		index++
	}
	reason := "end_turn"
	if step.kind == refusing {
		reason = "refusal"
	}
	if step.kind == saying || step.kind == refusing {
		start(object{"type": "text", "text": ""})
		step.eachWord(func(word string) { add(object{"type": "text_delta", "text": word}) })
	} else {
		reason = "tool_use"
		name, input := c.tool(step)
		start(object{"type": "tool_use", "id": out.id("toolu"), "name": name, "input": object{}})
		add(object{"type": "input_json_delta", "partial_json": input})
	}
	hold()
	out.send("content_block_stop", object{"index": index})
	ending := object{"stop_reason": reason}
	if step.kind == refusing {
		ending["stop_details"] = object{"type": "refusal", "category": "cyber"}
	}
	out.send("message_delta", object{"delta": ending, "usage": object{"output_tokens": 20}})
	out.send("message_stop", object{})
}

func (claudeVendor) tool(step Step) (name, input string) {
	switch step.kind {
	case running:
		return "Bash", encode(object{"command": step.text})
	case writing:
		return "Write", encode(object{"file_path": step.path, "content": step.text})
	case delegating:
		return "Agent", encode(object{
			"description": "Look around", "prompt": subagentTask, "subagent_type": "general-purpose", "run_in_background": true,
		})
	default:
		return step.text, step.input
	}
}

// ScriptSubagent adds steps for an agent that a Call starts with SubagentTask as its prompt, as in a team or a workflow.
func (a *Agent) ScriptSubagent(steps ...Step) { a.model.script(subagentConversation, steps) }

// SubagentTask is the prompt by which the model knows a subagent.
const SubagentTask = subagentTask

// Refuse is a reply that the vendor's safeguards cut off. It is for Claude Code only.
func Refuse() Step { return Step{kind: refusing, text: "Well"} }

// UseSubscription makes Claude Code a subscriber's, which alone has limits. The token is for the scripted model only.
func (a *Agent) UseSubscription() {
	a.lab.Setenv("ANTHROPIC_API_KEY", "")
	a.lab.Setenv("CLAUDE_CODE_OAUTH_TOKEN", dummyKey)
}

// ClaudeLimit gives the headers by which a subscriber is told how much of the five-hour limit is used, from 0 to 1.
func ClaudeLimit(used float64, reset time.Time) map[string]string {
	const prefix = "anthropic-ratelimit-unified-"
	status := "allowed"
	if used >= 1 {
		status = "rejected"
	}
	return map[string]string{
		prefix + "status":               status,
		prefix + "reset":                fmt.Sprint(reset.Unix()),
		prefix + "representative-claim": "five_hour",
		prefix + "5h-status":            status,
		prefix + "5h-reset":             fmt.Sprint(reset.Unix()),
		prefix + "5h-utilization":       fmt.Sprint(used),
	}
}

// TUIInShell is TUI under a shell with job control, where Ctrl-Z suspends it.
func (a *Agent) TUIInShell() *TUI {
	a.lab.t.Helper()
	tui := &TUI{a.lab.Terminal("bash", "--norc"), a.vendor.screens()}
	tui.Press(shell.Quote(a.Argv()...), "Enter")
	tui.WaitFor(tui.screens.ready)
	return tui
}
