package session

import (
	"fmt"
	"io"
	"os"
	"strings"

	"telltale/hooks/event"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Tail reads the events in the last size bytes of the session's log.
func Tail(call event.Call, size int64, emit func(transcript.Event)) error {
	log, length, err := openLog(call)
	if err != nil {
		return err
	}
	defer log.Close()
	decoder := transcript.NewDecoder(call.Caller.Logs, emit)
	if length > size {
		decoder.SkipLine()
	}
	_, err = io.Copy(decoder, io.NewSectionReader(log, max(0, length-size), size))
	decoder.Flush()
	return err
}

// Headless reports whether the prompts may come from a program, such as another agent, and not from a person.
func Headless(call event.Call) bool {
	if call.Agent == sessions.Claude {
		entrypoint := os.Getenv("CLAUDE_CODE_ENTRYPOINT")
		return strings.HasPrefix(entrypoint, "sdk") || entrypoint == "print" || os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"
	}
	meta := rolloutMeta(call)
	if meta != nil && (meta.Source == "exec" || meta.Subagent) {
		return true
	}
	// An exec run can also keep no rollout, or resume a person's. It never asks for
	// approval, and when an agent starts it, its hooks inherit that agent's variables.
	nested := os.Getenv("CODEX_THREAD_ID") != "" || os.Getenv("CLAUDECODE") != ""
	return call.PermissionMode == "bypassPermissions" && (meta == nil || nested)
}

func rolloutMeta(call event.Call) *transcript.Meta {
	log, _, err := openLog(call)
	if err != nil {
		return nil
	}
	defer log.Close()
	header, _ := transcript.ReadHeader(log, call.Transcript, call.Caller.Logs)
	return header.Meta
}

func openLog(call event.Call) (*os.File, int64, error) {
	info, err := os.Stat(call.Transcript)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", call.Transcript)
	}
	log, err := os.Open(call.Transcript)
	return log, info.Size(), err
}
