package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/sessions"
)

const noticeTag = "<task-notification>"

func (r *claudeRow) toolUse(block gjson.Result) {
	input := block.Get("input")
	call := Event{Kind: Called, ID: block.Get("id").Str, Tool: block.Get("name").Str, Cwd: r.cwd, input: input.Raw}
	switch sessions.KindOfTool(call.Tool) {
	case sessions.CommandCall:
		call.Commands = []string{input.Get("command").Str}
	case sessions.EditCall:
		call.Path = cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str)
	}
	r.emit(call)
	// Work that the model stops itself sends no notice.
	if call.Tool == "TaskStop" || call.Tool == "KillShell" {
		r.emit(Event{Kind: Reported, Task: cmp.Or(input.Get("task_id").Str, input.Get("shell_id").Str)})
	}
}

func (r *claudeRow) toolResult(block object) {
	id := block.get("tool_use_id").Str
	r.emit(Event{Kind: Returned, ID: id, Cwd: r.cwd, outcome: func() Outcome { return r.outcome(block) }})
	if task := r.result.get("backgroundTaskId").Str; task != "" {
		r.emit(Event{Kind: Detached, ID: id, Task: task})
	} else if task := r.result.get("agentId").Str; task != "" {
		r.emit(Event{Kind: Delegated, Task: task})
		if r.result.get("isAsync").Bool() {
			r.emit(Event{Kind: Detached, ID: id, Task: task, Subagent: true})
		}
	}
}

// outcome reads a tool's result. Claude records no exit status for a command
// that it counts as a success, and counts so some that are unfinished or exited 1.
func (r *claudeRow) outcome(block object) Outcome {
	if block.get("is_error").Bool() {
		return r.failure(textOf(block.get("content")))
	}
	out := Outcome{Status: Succeeded}
	if stdout := r.result.get("stdout"); stdout.Exists() {
		out.Output = stdout.Str
		if stderr := r.result.get("stderr").Str; stderr != "" {
			out.Output += "\n" + strings.TrimSuffix(stderr, "\n")
		}
	} else {
		// A subagent's rows may hold only what its model was shown.
		out.Output = textOf(block.get("content"))
		if strings.HasPrefix(out.Output, "Command ") && strings.Contains(out.Output, " background ") {
			out.Status = Unknown
		}
	}
	out.Cut = r.result.get("persistedOutputPath").Exists() || strings.HasPrefix(out.Output, "<persisted-output>") || isCut(out.Output)
	if r.result.get("backgroundTaskId").Exists() || r.result.get("interrupted").Bool() || r.result.get("returnCodeInterpretation").Exists() {
		out.Status = Unknown
	}
	out.Changed = r.changedByShell()
	return out
}

// changedByShell prefers the full list, which some permission modes leave out, to the hint about files already read.
func (r *claudeRow) changedByShell() (files []string) {
	for _, file := range r.result.get("bashEditDiff.changedFiles").Array() {
		files = append(files, file.Str)
	}
	if _, hint, found := strings.Cut(r.result.get("staleReadFileStateHint").Str, "previously read: "); found && files == nil {
		names, _, _ := strings.Cut(hint, ". Call Read")
		return strings.Split(names, ", ")
	}
	return files
}

func (r *claudeRow) failure(text string) Outcome {
	first, output, _ := strings.Cut(text, "\n")
	if code, found := strings.CutPrefix(first, "Exit code "); found {
		if exit, err := strconv.Atoi(code); err == nil {
			return Outcome{Status: Failed, Exit: exit, Output: output, Cut: isCut(output)}
		}
	}
	// Esc during a command reads as a rejection too, but with no decision and no mark that it came first.
	refused := r.get("toolDenialBeforeRun").Bool() || r.get("permissionDecision.decision").Str == "reject"
	if refused || strings.HasPrefix(text, "<tool_use_error>") || strings.HasPrefix(text, "File does not exist") {
		return Outcome{Status: Refused}
	}
	return Outcome{Output: text}
}

// isCut looks for the marks that stand in for dropped output. It searches from their rare characters, which is several times faster.
func isCut(output string) bool {
	return strings.Contains(output, "] ...") && strings.Contains(output, "truncated] ...") ||
		strings.Contains(output, "…") && (strings.Contains(output, "truncated…") || strings.Contains(output, elision))
}

// notices reads the reports of background work in text, if that is what it holds.
func (r *claudeRow) notices(text string) {
	if !strings.HasPrefix(text, noticeTag) {
		return
	}
	for _, notice := range strings.Split(text, noticeTag)[1:] {
		// A monitor's notices have no status until its last.
		if tagged(notice, "status") != "" {
			r.emit(Event{Kind: Reported, Task: tagged(notice, "task-id"), outcome: func() Outcome { return noticeOutcome(notice) }})
		}
	}
}

// noticeOutcome takes the exit status from the summary's end, since its middle is the model's own description.
func noticeOutcome(notice string) Outcome {
	summary := strings.TrimSuffix(tagged(notice, "summary"), ")")
	code := summary[strings.LastIndexByte(summary, ' ')+1:]
	exit, err := strconv.Atoi(code)
	switch {
	case err != nil || !strings.HasSuffix(summary, "exit code "+code):
		return Outcome{Cut: true}
	case exit == 0:
		return Outcome{Status: Succeeded, Cut: true}
	default:
		return Outcome{Status: Failed, Exit: exit, Cut: true}
	}
}

func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
