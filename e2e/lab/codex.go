package lab

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
)

// CodexHome is Codex's folder in every lab.
const CodexHome = Home + "/.codex"

const codexConfig = `
model_provider = "lab"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
tui.show_tooltips = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.lab]
name = "lab"
base_url = "%s/v1"
env_key = "LAB_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

// codexVendor is Codex and the Responses API.
type codexVendor struct{ version Version }

func (codexVendor) at(version Version) vendor { return codexVendor{version} }

// isOld is true of the oldest release that the lab runs. It has no daemon, and its model calls tools directly.
func (c codexVendor) isOld() bool { return c.version.Before("0.169.0") }

func (codexVendor) npmPackage() string { return "@openai/codex" }

func (codexVendor) program() string { return "@openai/codex-linux-*/vendor/*/bin/codex" }

func (c codexVendor) setUp(l *Lab, modelURL string) {
	l.Setenv("LAB_API_KEY", dummyKey)
	l.WriteFile(CodexHome+"/app-server-daemon/settings.json", `{"updater": {"autoUpdateEnabled": false}}`)
	c.configure(l, fmt.Sprintf(codexConfig, modelURL))
}

func (codexVendor) configure(l *Lab, settings string) {
	l.mergeInto(CodexHome+"/config.toml", settings, toml.Unmarshal, toml.Marshal)
}

func (c codexVendor) trustFolder(l *Lab, dir string) {
	c.configure(l, fmt.Sprintf(`projects.%q.trust_level = "trusted"`, dir))
}

func (codexVendor) headlessArgs(prompt string, flags []string) []string {
	return append(append([]string{"exec"}, flags...), prompt)
}

func (c codexVendor) adaptArgs(args []string) []string {
	if !c.isOld() {
		return args
	}
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--no-daemon" })
}

func (c codexVendor) screens() screens {
	s := screens{ready: "default ·", dialog: "Would you like to", approveKey: "y", interruptKey: "Escape"}
	if c.isOld() {
		s.interruptKey = "C-c" // It ignores Esc while text streams.
	}
	return s
}

func (codexVendor) classify(r *http.Request, body gjson.Result) conversation {
	switch {
	case r.Header.Get("X-Openai-Subagent") != "":
		return subagentConversation
	case body.Get("text.format").IsObject():
		return housekeeping
	default:
		return mainConversation
	}
}

func (c codexVendor) reply(out stream, step Step, hold func()) {
	out.send("response.created", object{"response": object{"id": out.id("resp")}})
	if step.remark != "" {
		out.send("response.output_item.done", object{"item": object{
			"type": "message", "id": out.id("remark"), "role": "assistant", "phase": "commentary",
			"content": []object{{"type": "output_text", "text": step.remark}},
		}})
	}
	var item object
	if step.kind == saying {
		item = object{"type": "message", "id": out.id("msg"), "role": "assistant", "phase": "final_answer", "content": []object{}}
		out.send("response.output_item.added", object{"item": item})
		step.eachWord(func(word string) {
			out.send("response.output_text.delta", object{"item_id": item["id"], "delta": word})
		})
		item["content"] = []object{{"type": "output_text", "text": step.text}}
	} else {
		item = c.tool(step)
		item["id"], item["call_id"] = out.id("item"), out.id("call")
	}
	hold()
	out.send("response.output_item.done", object{"item": item})
	out.send("response.completed", object{"response": object{
		"id": out.id("resp"), "usage": object{"input_tokens": 16000, "output_tokens": 20, "total_tokens": 16020},
	}})
}

func (c codexVendor) tool(step Step) object {
	switch step.kind {
	case running:
		input := object{"cmd": step.text, "yield_time_ms": waitTimeout.Milliseconds()}
		if step.path != "" {
			input["workdir"] = step.path
		}
		if step.needsApproval {
			input["sandbox_permissions"], input["justification"] = "require_escalated", "May I run this?"
		}
		if c.isOld() {
			return function("exec_command", encode(input))
		}
		return cell("exec_command", input)
	case writing:
		lines := strings.ReplaceAll(strings.TrimSuffix(step.text, "\n"), "\n", "\n+")
		return c.patch("*** Begin Patch\n*** Add File: " + step.path + "\n+" + lines + "\n*** End Patch")
	case patching:
		return c.patch(step.text)
	case delegating:
		return function("collaboration.spawn_agent", encode(object{"task_name": "child", "message": subagentTask, "fork_turns": "none"}))
	default:
		if step.text == cellTool {
			return object{"type": "custom_tool_call", "name": cellTool, "input": step.input}
		}
		return function(step.text, step.input)
	}
}

func (c codexVendor) patch(text string) object {
	if c.isOld() {
		return object{"type": "custom_tool_call", "name": "apply_patch", "input": text}
	}
	return cell("apply_patch", text)
}

const cellTool = "exec"

// Cell runs JavaScript that calls Codex's tools. It is for Codex only.
func Cell(source string) Step { return Call(cellTool, cellHeader()+source) }

// cellHeader keeps a cell from handing back to the model before it has finished.
func cellHeader() string {
	return fmt.Sprintf("// @exec: {\"yield_time_ms\": %d}\n", waitTimeout.Milliseconds())
}

// cell calls a tool from JavaScript, as Codex's default models do.
func cell(tool string, input any) object {
	source := cellHeader() + fmt.Sprintf("text(await tools.%s(%s));", tool, encode(input))
	return object{"type": "custom_tool_call", "name": cellTool, "input": source}
}

func function(name, arguments string) object {
	item := object{"type": "function_call", "name": name, "arguments": arguments}
	if namespace, name, ok := strings.Cut(name, "."); ok {
		item["namespace"], item["name"] = namespace, name
	}
	return item
}

// UserAgents returns that header of each of Requests.
func (a *Agent) UserAgents() []string { return a.model.clients.all() }

// CodexDaemon returns the process id of Codex's shared daemon.
func (l *Lab) CodexDaemon() int {
	l.t.Helper()
	return int(gjson.Get(l.ReadFile(CodexHome+"/app-server-daemon/daemon.pid"), "pid").Int())
}
