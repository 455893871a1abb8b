package codex

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/sessions/transcript"
)

// toldOutcome reads a call's result from what the model was told.
// Older rollouts have no other record of it, and newer ones have none for a command that the sandbox stopped.
func toldOutcome(output gjson.Result) transcript.Outcome {
	if output.IsArray() {
		return cellOutcome(output.Array())
	}
	text := output.Str
	switch {
	case strings.HasPrefix(text, `{"output":`):
		return outcomeWith(gjson.Get(text, "output").Str, gjson.Get(text, "metadata.exit_code").Raw, "")
	case strings.HasPrefix(text, "apply_patch verification failed"), strings.HasPrefix(text, "patch rejected"):
		return transcript.Outcome{Status: transcript.Refused}
	}
	// The heading may quote the command, so only its last lines are Codex's own.
	heading, printed, found := strings.Cut(text, "\nOutput:\n")
	if !found {
		heading, found = strings.CutSuffix(text, "\nOutput:")
	}
	if !found {
		return transcript.Outcome{}
	}
	var exit, process string
	for line := range strings.SplitSeq(heading, "\n") {
		for _, label := range []string{"Process exited with code ", "Exit code: "} {
			if code, ok := strings.CutPrefix(line, label); ok {
				exit, process = code, ""
			}
		}
		if id, ok := strings.CutPrefix(line, "Process running with session ID "); ok {
			exit, process = "", id
		}
	}
	return outcomeWith(printed, exit, process)
}

// isAborted recognises what the model is told of a call that the user interrupted. A shell's has its time first.
func isAborted(told string) bool {
	return strings.HasPrefix(told, "aborted by user") || strings.HasSuffix(told, "seconds\naborted by user")
}

// cellOutcome reads a cell that printed the result of one command, as the model's cells mostly do.
func cellOutcome(blocks []gjson.Result) transcript.Outcome {
	const headingAndResult = 2
	if len(blocks) != headingAndResult {
		return transcript.Outcome{}
	}
	result := gjson.Parse(blocks[1].Get("text").Str)
	if !result.Get("chunk_id").Exists() {
		return transcript.Outcome{}
	}
	return outcomeWith(result.Get("output").Str, result.Get("exit_code").Raw, result.Get("session_id").String())
}

func outcomeWith(output, exit, process string) transcript.Outcome {
	outcome := transcript.Outcome{Output: output, Cut: transcript.IsCut(output)}
	code, err := strconv.Atoi(exit)
	switch {
	case err != nil:
		outcome.Task = process
	case code == 0:
		outcome.Status = transcript.Succeeded
	case code > 0:
		outcome.Status, outcome.Exit = transcript.Failed, code
	}
	return outcome
}
