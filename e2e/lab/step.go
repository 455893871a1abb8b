package lab

import "time"

// Step is one reply of a scripted model. A step means the same to both agents unless it says otherwise.
type Step struct {
	kind stepKind
	// text is the answer, command, file content, patch or tool name, by kind.
	text     string
	remark   string
	path     string
	input    string
	status   int
	subagent []Step
	headers  map[string]string

	held, needsApproval bool
	pause               time.Duration
}

type stepKind int

const (
	saying stepKind = iota
	running
	writing
	patching
	calling
	delegating
	failing
	refusing
)

// subagentTask opens a subagent's conversation, which is how the model knows it.
const subagentTask = "Subagent, look around."

// Say ends the turn with an answer.
func Say(text string) Step { return Step{kind: saying, text: text} }

// Shell runs a command.
func Shell(command string) Step { return Step{kind: running, text: command} }

// Write creates or replaces a file with the agent's editing tool. A relative path starts at Project.
// Claude Code replaces only a file that it has read.
func Write(path, content string) Step {
	return Step{kind: writing, path: inProject(path), text: content}
}

// Patch applies a patch that starts with "*** Begin Patch". It is for Codex only.
func Patch(patch string) Step { return Step{kind: patching, text: patch} }

// Call calls any tool by the agent's own name for it ("namespace.name" in Codex), with JSON input.
func Call(tool, input string) Step { return Step{kind: calling, text: tool, input: input} }

// Subagent starts a subagent in the background, with a script of its own.
func Subagent(steps ...Step) Step { return Step{kind: delegating, subagent: steps} }

// Fail answers with an HTTP error. The lab's agents do not retry.
func Fail(status int) Step { return FailWith(status, "scripted failure") }

// FailWith is Fail with the error's message, by which agents tell some errors apart.
func FailWith(status int, message string) Step {
	return Step{kind: failing, status: status, text: message}
}

// WithHeaders adds headers to the reply, such as those that state the account's limits.
func (s Step) WithHeaders(headers map[string]string) Step {
	s.headers = headers
	return s
}

// Held keeps the reply's stream open, its content sent, until Agent.Release.
func (s Step) Held() Step {
	s.held = true
	return s
}

// Remarking puts a message before a tool call, in the same reply.
func (s Step) Remarking(text string) Step {
	s.remark = text
	return s
}

// Slowly streams an answer with a pause after each word.
func (s Step) Slowly(pause time.Duration) Step {
	s.pause = pause
	return s
}

// In makes Codex run the command in another folder. It is for Codex only.
func (s Step) In(dir string) Step {
	s.path = dir
	return s
}

// NeedingApproval makes Codex ask to run the command outside its sandbox.
// Claude Code, in manual mode, asks anyway for a command that writes.
func (s Step) NeedingApproval() Step {
	s.needsApproval = true
	return s
}
