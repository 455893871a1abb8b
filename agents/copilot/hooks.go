package copilot

import (
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

const (
	// answerTimeout is how long a Stop waits for the log to have the answer, which its payload lacks.
	answerTimeout = 300 * time.Millisecond
	answerPoll    = 10 * time.Millisecond
	answerTail    = 512 << 10
)

// hookProtocol is Copilot CLI's payloads and replies.
type hookProtocol struct{}

func (hookProtocol) Traits() event.Traits {
	return event.Traits{HookFiles: []string{hookFile}, NoteFolders: []string{sessionsFolder}, NoFailureEvent: true}
}

// Decode never sets CanAsk: a payload does not say whether a person is there, or whether all is approved unasked.
func (hookProtocol) Decode(payload []byte, named event.Name) (event.Event, error) {
	fields, err := event.ParseFields(payload)
	if err != nil {
		return event.Event{}, err
	}
	if named == "" {
		return event.Event{}, errors.New("the hook's entry names no event")
	}
	e := event.Event{
		Name:           named,
		Session:        fields["sessionId"].Str,
		Cwd:            fields["cwd"].Str,
		Transcript:     fields["transcriptPath"].Str,
		Source:         fields["source"].Str,
		Prompt:         fields["prompt"].Str,
		StopHookActive: fields["stop_hook_active"].Bool(),
	}
	if e.Source == "new" {
		e.Source = "startup"
	}
	if tool := fields["toolName"].Str; tool != "" {
		e.Tool = toolCall(tool, fields["toolArgs"])
	}
	if dirs := homes().Dirs(home.Settings{}); e.Transcript == "" && len(dirs) > 0 && transcript.PlainID(e.Session) {
		e.Transcript = filepath.Join(dirs[0], sessionsFolder, e.Session, logFile)
	}
	if named == event.Stop {
		e.LastMessage = awaitAnswer(e.Transcript)
	}
	return e, nil
}

func awaitAnswer(log string) string {
	deadline := time.Now().Add(answerTimeout)
	for {
		answer, ended, err := lastAnswer(log)
		if ended || err != nil || time.Now().After(deadline) {
			return answer
		}
		time.Sleep(answerPoll)
	}
}

func lastAnswer(log string) (answer string, ended bool, err error) {
	file, info, err := fsutil.Open(log)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	end := io.NewSectionReader(file, max(0, info.Size()-answerTail), answerTail)
	err = transcript.Read(end, logFormat{}, func(e transcript.Event) {
		switch e.Kind {
		case transcript.Began, transcript.Resumed:
			answer, ended = "", false
		case transcript.Ended:
			answer, ended = e.Text, true
		}
	})
	return answer, ended, err
}

func (hookProtocol) ToolCall(name string, input gjson.Result) sessions.ToolCall {
	return toolCall(name, input)
}

// Signal passes on only the calls, for the guard's refusals. The log tells every state.
func (hookProtocol) Signal(e event.Event) sessions.Signal {
	if e.Tool.Name == "" {
		return sessions.Signal{Kind: sessions.Noise}
	}
	return sessions.Signal{Kind: e.Name.UsualKind()}
}

type hookReply struct {
	Permission       string `json:"permissionDecision,omitempty"`
	PermissionReason string `json:"permissionDecisionReason,omitempty"`
	Decision         string `json:"decision,omitempty"`
	Reason           string `json:"reason,omitempty"`
	Context          string `json:"additionalContext,omitempty"`
}

func (hookProtocol) Reply(e event.Event, answer event.Answer) []byte {
	reply := hookReply{Context: answer.Context}
	switch {
	case answer.Decision == event.Deny && e.Name == event.Stop:
		reply.Decision, reply.Reason = "block", answer.Reason
	case answer.Decision == event.Deny:
		reply.Permission, reply.PermissionReason = "deny", answer.Reason
	case answer.Context == "":
		return nil
	}
	line, _ := json.Marshal(reply) // Strings always encode.
	return append(line, '\n')
}

func (hookProtocol) Headless(event.Call) bool { return false }
