package claude

import (
	"cmp"
	"strconv"
	"strings"

	"telltale/sessions/transcript"

	"github.com/tidwall/gjson"
)

const noticeTag = "<task-notification>"

func (r *row) toolUse(block gjson.Result) {
	input := block.Get("input")
	call := toolCall(block.Get("name").Str, input)
	call.Dir = r.cwd
	r.emit(transcript.Event{Kind: transcript.Called, ID: block.Get("id").Str, Call: call})
	// Work that the model stops itself sends no notice.
	if call.Name == "TaskStop" || call.Name == "KillShell" {
		r.emit(transcript.Event{Kind: transcript.Reported, Task: cmp.Or(input.Get("task_id").Str, input.Get("shell_id").Str)})
	}
}

func (r *row) toolResult(block transcript.Object) {
	id := block.Get("tool_use_id").Str
	r.emit(transcript.Event{Kind: transcript.Returned, ID: id, Cwd: r.cwd, ReadOutcome: func() transcript.Outcome { return r.outcome(block) }})
	if task := r.result.Get("task"); task.Get("task_type").Str == "local_bash" && task.Get("exitCode").Type == gjson.Number {
		// The model asked for the output of a background command, which has ended.
		read := func() transcript.Outcome { return exited(int(task.Get("exitCode").Int()), task.Get("output").Str) }
		r.emit(transcript.Event{Kind: transcript.Reported, Task: task.Get("task_id").Str, ReadOutcome: read})
	} else if task := r.result.Get("backgroundTaskId").Str; task != "" {
		r.emit(transcript.Event{Kind: transcript.Detached, ID: id, Task: task})
	} else if task := r.result.Get("agentId").Str; task != "" {
		r.emit(transcript.Event{Kind: transcript.Delegated, Task: task})
		if r.result.Get("isAsync").Bool() {
			r.emit(transcript.Event{Kind: transcript.Detached, ID: id, Task: task, Subagent: true})
		}
	}
}

// outcome reads a tool's result. Claude records no exit status for a command
// that it counts as a success, and counts so some that are unfinished or exited 1.
func (r *row) outcome(block transcript.Object) transcript.Outcome {
	if block.Get("is_error").Bool() {
		return r.failure(transcript.TextOf(block.Get("content")))
	}
	out := transcript.Outcome{Status: transcript.Succeeded}
	if stdout := r.result.Get("stdout"); stdout.Exists() {
		out.Output = stdout.Str
		if stderr := r.result.Get("stderr").Str; stderr != "" {
			out.Output += "\n" + strings.TrimSuffix(stderr, "\n")
		}
	} else {
		// A subagent's rows may hold only what its model was shown.
		out.Output = transcript.TextOf(block.Get("content"))
		if strings.HasPrefix(out.Output, "Command ") && strings.Contains(out.Output, " background ") {
			out.Status = transcript.Unknown
		}
	}
	out.Cut = r.result.Get("persistedOutputPath").Exists() || strings.HasPrefix(out.Output, "<persisted-output>") || transcript.IsCut(out.Output)
	runsOn := r.result.Get("backgroundTaskId").Exists() || r.result.Get("taskId").Exists()
	if runsOn || r.result.Get("interrupted").Bool() || r.result.Get("returnCodeInterpretation").Exists() {
		out.Status = transcript.Unknown
	}
	out.Changed = r.changedByShell()
	return out
}

// changedByShell prefers the full list, which some permission modes leave out, to the hint about files already read.
func (r *row) changedByShell() (files []string) {
	for _, file := range r.result.Get("bashEditDiff.changedFiles").Array() {
		files = append(files, file.Str)
	}
	if _, hint, found := strings.Cut(r.result.Get("staleReadFileStateHint").Str, "previously read: "); found && files == nil {
		names, _, _ := strings.Cut(hint, ". Call Read")
		return strings.Split(names, ", ")
	}
	return files
}

func (r *row) failure(text string) transcript.Outcome {
	first, output, _ := strings.Cut(text, "\n")
	if code, found := strings.CutPrefix(first, "Exit code "); found {
		if exit, err := strconv.Atoi(code); err == nil {
			return exited(exit, output)
		}
	}
	// Esc during a command reads as a rejection too, but with no decision and no mark that it came first.
	refused := r.Get("toolDenialBeforeRun").Bool() || r.Get("permissionDecision.decision").Str == "reject"
	refused = refused || strings.HasPrefix(text, "Permission to use ") || strings.HasPrefix(text, "PreToolUse:")
	if refused || strings.HasPrefix(text, "<tool_use_error>") || strings.HasPrefix(text, "File does not exist") {
		return transcript.Outcome{Status: transcript.Refused}
	}
	return transcript.Outcome{Output: text}
}

// notices reads the reports of background work in text, if that is what it holds.
func (r *row) notices(text string) {
	if !strings.HasPrefix(text, noticeTag) {
		return
	}
	for _, notice := range strings.Split(text, noticeTag)[1:] {
		// A monitor's notices have no status until its last.
		if tagged(notice, "status") != "" {
			r.emit(transcript.Event{Kind: transcript.Reported, Task: tagged(notice, "task-id"), ReadOutcome: func() transcript.Outcome { return noticeOutcome(notice) }})
		}
	}
}

// noticeOutcome takes the exit status from the summary's end, since its middle is the model's own description.
func noticeOutcome(notice string) transcript.Outcome {
	summary := strings.TrimSuffix(tagged(notice, "summary"), ")")
	code := summary[strings.LastIndexByte(summary, ' ')+1:]
	exit, err := strconv.Atoi(code)
	switch {
	case err != nil || !strings.HasSuffix(summary, "exit code "+code):
		return transcript.Outcome{Cut: true}
	case exit == 0:
		return transcript.Outcome{Status: transcript.Succeeded, Cut: true}
	default:
		return transcript.Outcome{Status: transcript.Failed, Exit: exit, Cut: true}
	}
}

func exited(code int, output string) transcript.Outcome {
	outcome := transcript.Outcome{Status: transcript.Succeeded, Output: output, Cut: transcript.IsCut(output)}
	if code != 0 {
		outcome.Status, outcome.Exit = transcript.Failed, code
	}
	return outcome
}

func tagged(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
