// Package standin plays sessions by the hundred, which the real agents are too heavy for.
// Each is a sleeping process with the files that its agent would write.
package standin

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"telltale/agents/claude"
	"telltale/detect/proc"
	"telltale/e2e/lab"
	"telltale/sessions"
)

const (
	claudeHome = lab.Home + "/.claude"
	// codexProgram is sleep, under the name that makes its open files count.
	codexProgram = "/tmp/standin/codex"
)

var started atomic.Int64

// Session is one stand-in.
type Session struct {
	ID sessions.ID
	// Log is the path of its transcript or rollout.
	Log string

	lab     *lab.Lab
	process *exec.Cmd
	log     *os.File
	// marker is Claude's session file, or Codex's lock on the thread.
	marker string
	// line counts the lines logged of the present call.
	turn, call, line int
}

// Start starts a session that has had no turn.
func Start(l *lab.Lab, agent sessions.Agent) *Session {
	name := fmt.Sprintf("00000000-0000-4000-8000-%012d", started.Add(1))
	s := &Session{ID: sessions.NewID(agent, name), lab: l}
	if agent == claude.ID {
		s.startClaude(name)
	} else {
		s.startCodex(name)
	}
	return s
}

// Crowd starts sessions of both agents by turns, each in the middle of a turn.
func Crowd(l *lab.Lab, size int) []*Session {
	crowd := make([]*Session, size)
	for i := range crowd {
		crowd[i] = Start(l, lab.Agents()[i%2])
		crowd[i].Begin()
	}
	return crowd
}

func (s *Session) startClaude(name string) {
	s.open(filepath.Join(claudeHome, "projects", "-home-dev-shop", name+".jsonl"))
	s.process = exec.Command("sleep", "infinity")
	s.lab.Check(s.process.Start())
	s.marker = filepath.Join(claudeHome, "sessions", strconv.Itoa(s.process.Process.Pid)+".json")
	s.Status("idle")
}

func (s *Session) startCodex(name string) {
	if !s.lab.Exists(codexProgram) {
		s.lab.Must("install", "-D", "/bin/sleep", codexProgram)
	}
	dated := time.Now().Format("2006/01/02/rollout-2006-01-02T15-04-05-")
	s.open(filepath.Join(lab.CodexHome, "sessions", dated+name+".jsonl"))
	s.write(codexMeta, "")
	s.process = &exec.Cmd{Path: codexProgram, Args: []string{"sleep", "infinity"}, ExtraFiles: []*os.File{s.log}}
	s.lab.Check(s.process.Start())
	s.marker = filepath.Join(lab.CodexHome, "thread-writer-locks", name+".lock")
	s.lab.WriteFile(s.marker, "")
}

func (s *Session) open(path string) {
	s.lab.WriteFile(path, "")
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	s.lab.Check(err)
	s.Log, s.log = path, log
}

// Status rewrites Claude's session file. Codex has none.
func (s *Session) Status(status string) {
	if s.ID.Agent() != claude.ID {
		return
	}
	process, err := proc.Lookup(s.process.Process.Pid)
	s.lab.Check(err)
	text := fmt.Sprintf(claudeSessionFile, process.PID, s.ID.Native(), process.Ticks, status, time.Now().UnixMilli())
	s.lab.WriteFile(s.marker, text)
}

// Begin opens a turn.
func (s *Session) Begin() {
	s.turn++
	s.Status("busy")
	s.write(s.records().prompt, "")
}

// Work logs the next line of a run of tests.
func (s *Session) Work() { s.work(testRun) }

// WorkFor logs whole runs until it has added size bytes.
func (s *Session) WorkFor(size int) {
	for written := 0; written < size || s.line > 0; {
		written += s.work(testRun)
	}
}

// Dump logs a run whose last line has size bytes.
func (s *Session) Dump(size int) {
	for s.line < len(s.records().call)-1 {
		s.Work()
	}
	s.work(strings.Repeat(testRun, size/len(testRun)))
}

func (s *Session) work(output string) (written int) {
	lines := s.records().call
	written = s.write(lines[s.line], output)
	if s.line++; s.line == len(lines) {
		s.call, s.line = s.call+1, 0
	}
	return written
}

// Answer ends the turn.
func (s *Session) Answer() {
	s.write(s.records().answer, "")
	s.Status("idle")
}

// Interrupt ends a Codex turn as Esc does.
func (s *Session) Interrupt() { s.write(codexAborted, "") }

// Kill ends its process, and leaves its files.
func (s *Session) Kill() { s.lab.Check(s.process.Process.Kill()) }

// Exit ends the session as its agent does on leaving.
func (s *Session) Exit() {
	s.lab.Check(s.process.Process.Kill())
	_ = s.process.Wait() // It reports the kill.
	s.lab.Check(s.log.Close())
	s.lab.Check(os.Remove(s.marker))
}

// Payload is what the agent would give a hook at this point of the turn. Tool events are about the command.
func (s *Session) Payload(event, command string) string {
	input, err := json.Marshal(command)
	s.lab.Check(err)
	return fmt.Sprintf(hookPayload, event, s.ID.Native(), s.turn, s.Log, input)
}

func (s *Session) write(record, output string) int {
	now := time.Now().UTC().Format(time.RFC3339Nano)
	n, err := fmt.Fprintf(s.log, record+"\n", now, s.ID.Native(), s.turn, s.call, output)
	s.lab.Check(err)
	return n
}
