package lab

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// ChatAgent names a line of chatagents.txt: an agent that speaks the chat completions API.
type ChatAgent string

// The agents.
const (
	Copilot   ChatAgent = "copilot"
	OpenCode1 ChatAgent = "opencode1"
	OpenCode2 ChatAgent = "opencode2"
	Pi        ChatAgent = "pi"
)

//go:embed chatagents.txt
var chatAgentTable string

// Chat sets up one of those agents, with a model that plays the steps. Call it once.
// Where the agent has approvals, a command that starts with "touch" needs one.
func (l *Lab) Chat(which ChatAgent, steps ...Step) *Agent {
	l.t.Helper()
	vendor := chatVendorOf(which)
	a := &Agent{Dir: Project, lab: l, vendor: vendor, model: &model{protocol: vendor, release: make(chan struct{})}}
	for line := range strings.Lines(chatAgentTable) {
		if columns := strings.Fields(line); columns[0] == string(which) {
			a.Version = Version(columns[3])
			a.Program = filepath.Join(os.Getenv(agentsVariable), columns[1]+"-"+columns[3], "node_modules", vendor.binary)
		}
	}
	programs, _ := filepath.Glob(a.Program)
	if len(programs) == 0 {
		l.t.Fatalf("nothing matches %s; `make lab` installs the agents", a.Program)
	}
	a.Program = programs[0]
	a.Script(steps...)
	vendor.setUp(l, httptest.NewServer(a.model).URL+"/v1")
	return a
}

// chatVendor is one of those agents, and the API.
type chatVendor struct {
	// binary is a pattern, relative to node_modules.
	binary       string
	settingsFile string
	prepare      func(l *Lab, modelURL string)
	flags        []string
	headless     string
	ui           screens
	// shellTool runs a command. WriteTool writes a file, and pathKey and textKey name its arguments.
	shellTool, writeTool, pathKey, textKey string
}

func chatVendorOf(which ChatAgent) chatVendor {
	switch which {
	case Copilot:
		return chatVendor{
			binary: "@github/copilot-linux-*/copilot", settingsFile: Home + "/.copilot/config.json", prepare: prepareCopilot,
			flags:    []string{"--allow-tool", "shell(sh:*)", "--allow-tool", "shell(git:*)", "--allow-tool", "write"},
			headless: "-p", shellTool: "bash", writeTool: "create", pathKey: "path", textKey: "file_text",
			ui: screens{ready: "commands", dialog: "Do you want to", approveKey: "Enter", interruptKey: "C-c"},
		}
	case Pi:
		return chatVendor{
			binary: ".bin/pi", settingsFile: Home + "/.pi/agent/settings.json", prepare: preparePi,
			headless: "-p", shellTool: "bash", writeTool: "write", pathKey: "path", textKey: "content",
			ui: screens{ready: "m1", dialog: `Allow this\?`, approveKey: "Enter", interruptKey: "Escape"},
		}
	}
	vendor := chatVendor{
		binary: "opencode-linux-*/bin/opencode", settingsFile: openCodeSettings, prepare: prepareOpenCode,
		headless: "run", shellTool: "bash", writeTool: "write", pathKey: "filePath", textKey: "content",
		ui: screens{ready: "m1 mock", dialog: "(?i)permission required", approveKey: "Enter", interruptKey: "Escape"},
	}
	if which == OpenCode2 {
		vendor.binary, vendor.shellTool, vendor.pathKey = "@opencode/cli-linux-*/bin/opencode", "shell", "path"
	}
	return vendor
}

func prepareCopilot(l *Lab, modelURL string) {
	l.Setenv("COPILOT_OFFLINE", "true")
	l.Setenv("COPILOT_PROVIDER_BASE_URL", modelURL)
	l.Setenv("COPILOT_MODEL", "m1")
	l.Setenv("COPILOT_AUTO_UPDATE", "false")
	l.WriteFile(Home+"/.copilot/config.json", encode(object{"trustedFolders": []string{Project}}))
}

func preparePi(l *Lab, modelURL string) {
	l.Setenv("PI_OFFLINE", "1")
	l.Setenv("PI_TELEMETRY", "0")
	l.Setenv("PATH", filepath.Join(os.Getenv(agentsVariable), "node-22", "bin")+":"+os.Getenv("PATH"))
	l.WriteFile(Home+"/.pi/agent/models.json", encode(object{"providers": object{"mock": object{
		"baseUrl": modelURL, "api": "openai-completions", "apiKey": dummyKey, "models": []object{{"id": "m1"}},
	}}}))
	l.WriteFile(Home+"/.pi/agent/settings.json", `{"defaultProvider": "mock", "defaultModel": "m1", "retry": {"enabled": false}}`)
}

const openCodeSettings = Home + "/.config/opencode/opencode.json"

func prepareOpenCode(l *Lab, modelURL string) {
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
		l.Setenv("OPENCODE_DISABLE_"+feature, "1")
	}
	l.Setenv("npm_config_offline", "true")
	// The order of the permissions matters, so this is not encoded from a map.
	l.WriteFile(openCodeSettings, fmt.Sprintf(`{
		"model": "mock/m1", "enabled_providers": ["mock"], "share": "disabled",
		"permission": {"bash": {"*": "allow", "touch *": "ask"}},
		"provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q, "apiKey": %q},
			"models": {"m1": {"limit": {"context": 200000, "output": 8000}}}}}}`, modelURL, dummyKey))
}

func (c chatVendor) at(Version) vendor                { return c }
func (chatVendor) npmPackage() string                 { return "" }
func (c chatVendor) program() string                  { return c.binary }
func (c chatVendor) setUp(l *Lab, modelURL string)    { c.prepare(l, modelURL) }
func (chatVendor) trustFolder(*Lab, string)           {}
func (c chatVendor) adaptArgs(args []string) []string { return append(args, c.flags...) }
func (c chatVendor) screens() screens                 { return c.ui }

func (c chatVendor) configure(l *Lab, settings string) {
	l.mergeInto(c.settingsFile, settings, json.Unmarshal, json.Marshal)
}

func (c chatVendor) headlessArgs(prompt string, flags []string) []string {
	return append([]string{c.headless, prompt}, flags...)
}

func (chatVendor) classify(_ *http.Request, body gjson.Result) conversation {
	switch {
	case body.Get("tools.#").Int() == 0:
		return housekeeping
	case contains(body.Get(`messages.#(role=="user")`), subagentTask):
		return subagentConversation
	default:
		return mainConversation
	}
}

func (c chatVendor) reply(out stream, step Step, hold func()) {
	send := func(choice object, usage any) {
		chunk := object{"id": out.id("chat"), "object": "chat.completion.chunk", "model": "m1", "choices": []object{choice}, "usage": usage}
		fmt.Fprintf(out.w, "data: %s\n\n", encode(chunk))
		_ = http.NewResponseController(out.w).Flush() // An interrupted agent hangs up.
	}
	add := func(delta object) { send(object{"index": 0, "delta": delta}, nil) }
	add(object{"role": "assistant", "content": step.remark})
	reason := "stop"
	if step.kind == saying {
		step.eachWord(func(word string) { add(object{"content": word}) })
	} else {
		reason = "tool_calls"
		add(object{"tool_calls": []object{{"index": 0, "id": out.id("call"), "type": "function", "function": c.function(step)}}})
	}
	hold()
	usage := object{"prompt_tokens": 1200, "completion_tokens": 42, "total_tokens": 1242}
	send(object{"index": 0, "delta": object{}, "finish_reason": reason}, usage)
	fmt.Fprint(out.w, "data: [DONE]\n\n")
}

func (c chatVendor) function(step Step) object {
	switch step.kind {
	case running:
		return object{"name": c.shellTool, "arguments": encode(object{"command": step.text, "description": "Run it"})}
	case writing:
		return object{"name": c.writeTool, "arguments": encode(object{c.pathKey: step.path, c.textKey: step.text})}
	default:
		return object{"name": step.text, "arguments": step.input}
	}
}
