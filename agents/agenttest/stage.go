package agenttest

import (
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"telltale/agents"
	"telltale/detect"
	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/sessions"
)

// standInVariable makes a test program wait for its input to close, and do nothing else.
const standInVariable = "TELLTALE_AGENTTEST_STAND_IN"

func init() {
	if os.Getenv(standInVariable) != "" {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}
}

// settle is how much of the board's time passes after each look. It is longer than any state is held back.
const settle = 5 * time.Second

// Stage is a throw-away user with one session, and the board that watches them.
type Stage struct {
	// Home is the agent's home, and Folder a project's.
	Home, Folder string

	t         *testing.T
	agent     agents.Agent
	processes []*exec.Cmd
	board     *sessions.Board
	// ahead is how far the board's clock has been moved on.
	ahead  time.Duration
	live   map[sessions.ID]bool
	states []sessions.State
	// written is all that the agent wrote, and published all that Telltale showed, stored or logged.
	written, published strings.Builder
}

func newStage(t *testing.T, agent agents.Agent) *Stage {
	user := home.Resolve(t.TempDir())
	t.Setenv("HOME", user)
	t.Setenv("TELLTALE_HOME", filepath.Join(user, ".telltale"))
	if agent.Homes.Variable != "" {
		t.Setenv(agent.Homes.Variable, "")
	}
	s := &Stage{t: t, agent: agent, Folder: filepath.Join(user, "project")}
	if homes := agent.Homes.Dirs(home.Defaults()); len(homes) > 0 {
		s.Home = homes[0]
	}
	s.must(os.Mkdir(s.Folder, 0o700))
	s.board = sessions.NewBoard([]sessions.Profile{agent.Profile}, sessions.Memory{}, time.Now())
	t.Cleanup(s.killAll)
	return s
}

func (s *Stage) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Start runs a process with a program's name in the project's folder. It does nothing but hold some files open for writing.
func (s *Stage) Start(program string, held ...string) proc.Process {
	self, err := os.Executable()
	s.must(err)
	path := filepath.Join(s.t.TempDir(), program)
	// Another process makes the copy: a child forked while this one had it open would leave it too busy to run.
	s.must(exec.Command("cp", self, path).Run())
	command := exec.Command(path)
	command.Dir, command.Env = s.Folder, []string{standInVariable + "=1"}
	for _, name := range held {
		file := s.open(name, os.O_APPEND)
		defer file.Close()
		command.ExtraFiles = append(command.ExtraFiles, file)
	}
	_, err = command.StdinPipe()
	s.must(err)
	s.must(command.Start())
	s.processes = append(s.processes, command)
	process, err := proc.Lookup(command.Process.Pid)
	s.must(err)
	return process
}

func (s *Stage) killAll() {
	for _, command := range s.processes {
		_ = command.Process.Kill()
		_ = command.Wait() // It reports the kill.
	}
	s.processes = nil
}

func (s *Stage) open(path string, mode int) *os.File {
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	s.must(err)
	return file
}

func (s *Stage) put(path, text string, mode int) {
	file := s.open(path, mode)
	_, err := file.WriteString(text)
	s.must(errors.Join(err, file.Close()))
	s.written.WriteString(text)
	s.look(settle)
}

// Write replaces a file, and lets the board look.
func (s *Stage) Write(path, text string) { s.put(path, text, os.O_TRUNC) }

// Append adds to a file, and lets the board look.
func (s *Stage) Append(path, text string) { s.put(path, text, os.O_APPEND) }

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z`)

// Replay appends a recorded log to a file a line at a time, each dated now.
// Before, if it is not nil, is called ahead of each line, for what the agent does beside its log.
func (s *Stage) Replay(recording, path string, before func(line string)) {
	text, err := os.ReadFile(recording)
	s.must(err)
	for line := range strings.Lines(string(text)) {
		if before != nil {
			before(line)
		}
		s.Append(path, timestamp.ReplaceAllString(line, time.Now().UTC().Format(time.RFC3339Nano)))
	}
}

// look scans once, and then lets the board's time run on.
func (s *Stage) look(pause time.Duration) {
	all := agents.List{s.agent}
	logger := slog.New(slog.NewTextHandler(&s.published, nil))
	facts := detect.Scan(s.t.Context(), all.ForDetection(), all.DetectionConfig(home.Defaults()), logger)
	live := map[sessions.ID]bool{}
	for _, fact := range facts {
		if found, ok := fact.(sessions.Found); ok {
			live[found.Place.ID] = true
		}
	}
	for id := range s.live {
		if !live[id] {
			facts = append(facts, sessions.Left{ID: id})
		}
	}
	s.live = live
	s.apply(facts...)
	s.ahead += pause
	s.apply()
	for _, ended := range s.board.Unjudged() {
		s.apply(all.Judge(s.t.Context(), ended))
	}
}

func (s *Stage) apply(facts ...sessions.Fact) {
	now := time.Now().Add(s.ahead)
	s.board.Apply(now, facts...)
	session := s.session()
	if session.ID == "" {
		return
	}
	s.states = slices.Compact(append(s.states, session.State))
	if session.Proof == "" || session.Agent != s.agent.ID {
		s.t.Errorf("a state needs its proof and its agent: %+v", session)
	}
	if s.agent.NeverRed && session.State == sessions.Failed {
		s.t.Errorf("it is red: %+v", session)
	}
	encoder := json.NewEncoder(&s.published)
	s.must(errors.Join(encoder.Encode(session), encoder.Encode(s.board.Memory(now)), encoder.Encode(s.board.Troubles())))
}

// session is the one on the board, or the zero Session.
func (s *Stage) session() sessions.Session {
	listing := s.board.Listing()
	shown := sessions.Compose(sessions.Display{Surfaces: s.agent.Surfaces, ShowHeadless: true}, listing).Sessions
	if len(shown) != len(listing.Sessions) || len(shown) > 1 {
		s.t.Fatalf("want at most one session, on a surface of the agent's: %+v", listing.Sessions)
	}
	if len(shown) == 0 {
		return sessions.Session{}
	}
	return shown[0]
}

// Rename moves a file, and lets the board look.
func (s *Stage) Rename(from, to string) {
	s.must(os.Rename(from, to))
	s.look(settle)
}

// Await looks until the session is in a state that detection holds back for a moment, such as a question.
func (s *Stage) Await(state sessions.State) {
	deadline := time.Now().Add(settle)
	for s.session().State != state && time.Now().Before(deadline) {
		time.Sleep(50 * time.Millisecond)
		s.look(settle)
	}
}
