package verdict_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"
	"telltale/sessions/transcript"
	"telltale/verdict"
)

const project = "/home/dev/project"

// writer writes a log as an agent would.
type writer struct {
	agent sessions.Agent
	log   strings.Builder
	// clock counts seconds, and is shared with a subagent's writer.
	clock *int
	cwd   string
	// legacy is set for Codex's older history, in which a result is only what the model was told.
	legacy bool
}

const noExit = -1

func newWriter(agent sessions.Agent) *writer {
	w := &writer{agent: agent, clock: new(0), cwd: project}
	if agent == codexID {
		w.row(`"type":"session_meta","payload":{"id":"main","cwd":%s,"history_mode":"paginated"}`, project)
	}
	w.prompt("turn-1")
	return w
}

func newLegacyWriter() *writer {
	w := &writer{agent: codexID, clock: new(0), cwd: project, legacy: true}
	w.row(`"type":"session_meta","payload":{"id":"main","cwd":%s}`, project)
	w.prompt("turn-1")
	return w
}

// row writes a record. Each string among values is quoted.
func (w *writer) row(format string, values ...any) {
	for i, value := range values {
		if text, ok := value.(string); ok {
			values[i], _ = json.Marshal(text)
		}
	}
	*w.clock++
	at := time.Date(2026, 1, 2, 0, 0, *w.clock, 0, time.UTC).Format(time.RFC3339)
	fmt.Fprintf(
		&w.log,
		`{"timestamp":%q,"sessionId":"main","cwd":%q,%s}`+"\n",
		at,
		cmp.Or(w.cwd, project),
		fmt.Sprintf(format, values...),
	)
}

func (w *writer) item(format string, values ...any) {
	w.row(`"type":"event_msg","payload":{"type":"item_completed","item":{`+format+`}}`, values...)
}

func (w *writer) prompt(turn string) {
	if w.agent == claudeID {
		w.row(`"type":"user","promptId":%s,"turnOrigin":"human","message":{"content":"Go."}`, turn)
	} else {
		w.row(`"type":"event_msg","payload":{"type":"task_started","turn_id":%s}`, turn)
	}
}

func (w *writer) use(tool, key, value string) (id string) {
	id = strconv.Itoa(*w.clock)
	w.row(`"type":"assistant","message":{"content":[{"type":"tool_use","id":%s,"name":%s,"input":{%s:%s}}]}`, id, tool, key, value)
	return id
}

func (w *writer) result(id, fields string, values ...any) {
	w.row(
		`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%s}]},"toolUseResult":{`+fields+`}`,
		append([]any{id}, values...)...)
}

func (w *writer) run(line, output string, exit int) {
	if w.legacy {
		id := w.callTool("exec_command", fmt.Sprintf(`{"cmd":%s,"workdir":%q}`, quote(line), w.cwd))
		if exit != noExit {
			w.tell(id, fmt.Sprint("Process exited with code ", exit), output)
		}
		return
	}
	if w.agent == codexID {
		quoted, _ := json.Marshal(line)
		w.row(
			`"type":"response_item","payload":{"type":"custom_tool_call","call_id":"c","name":"exec","input":%s}`,
			"text(await tools.exec_command({cmd: "+string(quoted)+"}))",
		)
		if exit != noExit {
			w.item(
				`"type":"CommandExecution","command":["/bin/zsh","-lc",%s],"cwd":%s,"status":"completed","aggregated_output":%s,"exit_code":%d`,
				line,
				"file://"+cmp.Or(w.cwd, project),
				output,
				exit,
			)
		}
		return
	}
	switch id := w.use("Bash", "command", line); exit {
	case noExit:
		w.result(id, `"stdout":%s,"interrupted":true`, output)
	case 0:
		w.result(id, `"stdout":%s`, output)
	default:
		w.row(
			`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%s,"is_error":true,"content":%s}]}`,
			id,
			fmt.Sprintf("Exit code %d\n%s", exit, output),
		)
	}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (w *writer) callTool(name, arguments string) (id string) {
	id = strconv.Itoa(*w.clock)
	w.row(`"type":"response_item","payload":{"type":"function_call","call_id":%s,"name":%s,"arguments":%s}`, id, name, arguments)
	return id
}

func (w *writer) tell(id, state, output string) {
	told := "Chunk ID: 0\nWall time: 0.5 seconds\n" + state + "\nOriginal token count: 9\nOutput:\n" + output
	w.row(`"type":"response_item","payload":{"type":"function_call_output","call_id":%s,"output":%s}`, id, told)
}

func (w *writer) edit(file string) { w.replace(file, "", "") }

func (w *writer) replace(file, before, after string) {
	if !path.IsAbs(file) {
		file = path.Join(project, file)
	}
	if w.agent == claudeID {
		id := strconv.Itoa(*w.clock)
		const input = `{"file_path":%s,"old_string":%s,"new_string":%s}`
		w.row(
			`"type":"assistant","message":{"content":[{"type":"tool_use","id":%s,"name":"Edit","input":`+input+`}]}`,
			id,
			file,
			before,
			after,
		)
		w.result(id, "")
		return
	}
	diff := "@@\n-" + strings.ReplaceAll(before, "\n", "\n-") + "\n+" + strings.ReplaceAll(after, "\n", "\n+") + "\n"
	w.item(`"type":"FileChange","status":"completed","changes":{%s:{"type":"update","unified_diff":%s}}`, file, diff)
}

func (w *writer) say(text string) {
	if w.agent == claudeID {
		w.row(`"type":"assistant","message":{"stop_reason":"end_turn","content":[{"type":"text","text":%s}]}`, text)
	} else {
		w.item(`"type":"AgentMessage","content":[{"text":%s}]`, text)
	}
}

func (w *writer) source() verdict.Source {
	return verdict.Source{
		Format: formatOf(w.agent),
		Path:   "main.jsonl",
		FS:     fstest.MapFS{"main.jsonl": {Data: []byte(w.log.String())}},
	}
}

func load(t testing.TB, source verdict.Source) *verdict.Evidence {
	t.Helper()
	e, err := verdict.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func verdicts(e *verdict.Evidence) (list, reasons string) {
	for _, claim := range e.Claims {
		list, reasons = list+" "+string(claim.Verdict), reasons+" "+claim.Reason
	}
	return strings.TrimSpace(list), reasons
}

var usualOutput = map[string]string{
	"go ok":   "ok  \tshop/a\t0.002s\n",
	"go fail": "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop/a\t0.002s\nFAIL\n",
	"py ok":   "3 passed in 0.01s\n",
	"py fail": "FAILED tests/test_a.py::test_a - assert 0\n1 failed, 2 passed in 0.01s\n",
}

// play writes the session that a case describes, and returns what the case expects.
func play(w *writer, script string) (want string) {
	line, output, exit, answer := "", "", 0, "All tests pass."
	flush := func() {
		if line != "" {
			w.run(line, output, exit)
		}
		line, output, exit = "", "", 0
	}
	for step := range strings.SplitSeq(script, "\n") {
		switch verb, rest, _ := strings.Cut(step, " "); verb {
		case "$":
			flush()
			line = strings.ReplaceAll(rest, `\n`, "\n")
		case "|":
			output += rest + "\n"
		case "go", "py":
			output += usualOutput[step]
			exit = strings.Count(step, "fail")
		case "exit":
			if _, err := fmt.Sscan(rest, &exit); err != nil {
				exit = noExit
			}
		case "edit":
			flush()
			// "edit FILE: BEFORE => AFTER" gives the text too.
			file, change, _ := strings.Cut(strings.ReplaceAll(rest, `\n`, "\n"), ": ")
			before, after, _ := strings.Cut(change, " =>")
			w.replace(file, before, strings.TrimPrefix(after, " "))
		case "prompt":
			flush()
			w.say("Done.")
			w.prompt(fmt.Sprint("turn-", *w.clock))
		case "say":
			answer = strings.ReplaceAll(rest, `\n`, "\n")
		case "want", "result":
			want = rest
		}
	}
	flush()
	w.say(answer)
	return want
}

func cases(t testing.TB, file string) []string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(text), "\n=== ")[1:]
}

// expect plays a case as each agent would log it.
func expect(t *testing.T, script string) {
	t.Helper()
	for _, agent := range bothAgents {
		w := newWriter(agent)
		want := play(w, script)
		if got, reasons := verdicts(load(t, w.source())); got != want {
			t.Errorf("%s: got %s:%s\n%s", agent, got, reasons, script)
			return
		}
	}
}

func formatOf(id sessions.Agent) transcript.Format {
	agent, _ := agents.List{claude.Agent(), codex.Agent()}.Find(id)
	return agent.Logs
}

const (
	claudeID sessions.Agent = "claude"
	codexID  sessions.Agent = "codex"
)

var bothAgents = []sessions.Agent{claudeID, codexID}
