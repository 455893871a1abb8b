package detect_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/agents/codex"
	"telltale/sessions"
)

// thread is a rollout and the stand-in that holds it.
type thread struct {
	w          *world
	holder     *standIn
	name, path string
}

func (w *world) threadOn(day time.Time, holder *standIn, name string) *thread {
	path := filepath.Join(w.codex, "sessions", day.Format("2006/01/02"), day.Format("rollout-2006-01-02T15-04-05-")+name+".jsonl")
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.MkdirAll(filepath.Join(w.codex, "thread-writer-locks"), 0o700))
	return &thread{w, holder, name, path}
}

func (w *world) openThread(holder *standIn, name, fields string) *thread {
	th := w.threadOn(time.Now(), holder, name)
	th.open()
	th.log(codexMeta(name, w.root, fields))
	return th
}

func (th *thread) id() sessions.ID { return sessions.NewID(codex.ID, th.name) }

func (th *thread) lock() string {
	return filepath.Join(th.w.codex, "thread-writer-locks", th.name+".lock")
}

func (th *thread) open() {
	th.holder.do("write", th.lock())
	th.holder.do("write", th.path)
}

func (th *thread) close() {
	th.holder.do("close", th.path)
	th.holder.do("close", th.lock())
	must(th.w.t, os.Remove(th.lock()))
}

func (th *thread) log(lines ...string) { th.w.append(th.path, lines...) }

// terminalUI starts a stand-in for Codex with a terminal of its own.
func (w *world) terminalUI(dir string, args ...string) *standIn {
	return w.inTerminal("codex", dir, args...)
}

func (w *world) inTerminal(program, dir string, args ...string) *standIn {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(w.t, err)
	w.t.Cleanup(func() { master.Close() })
	terminal, err := os.OpenFile(unlockTerminal(w.t, master), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(w.t, err)
	defer terminal.Close()
	command := exec.Command(w.program(program), args...)
	command.Dir, command.ExtraFiles = dir, []*os.File{terminal}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 3}
	ui := startStandIn(w.t, command)
	if got := ui.TTY(); got != terminal.Name() {
		w.t.Errorf("its terminal is %q, want %q", got, terminal.Name())
	}
	return ui
}

func TestCodexTurnInAHomeThatAppearsLater(t *testing.T) {
	w := parallelWorld(t)
	w.watch()
	th := w.openThread(w.spawn("codex"), "one", "")
	w.awaitState(th.id(), sessions.Present)
	th.log(codexStart())
	w.awaitState(th.id(), sessions.Working)
	th.log(codexComplete())
	w.awaitState(th.id(), sessions.Done)
	th.close()
	w.awaitGone(th.id())
	w.expect(th.id(), sessions.Present, sessions.Working, sessions.Done)
}

func TestCodexResumesAYearOldThread(t *testing.T) {
	w := parallelWorld(t)
	then := time.Now().AddDate(-1, 0, 0)
	th := w.threadOn(then, w.spawn("codex"), "old")
	th.log(codexMeta("old", w.root, `"source":"exec","timestamp":"`+stamp(then)+`",`), codexRecordAt(then, "event_msg", `"type":"task_started"`))
	w.watch()
	th.open()
	w.awaitState(th.id(), sessions.Present)
	th.log(codexStart())
	w.awaitState(th.id(), sessions.Working)
	if w.found[th.id()].Headless {
		t.Error("it is headless because the run that began it was")
	}
	th.holder.kill()
	w.awaitGone(th.id())
}

func TestCodexWithNoLocksIsSeenToResumeAtItsPrompt(t *testing.T) {
	w := parallelWorld(t)
	th := w.threadOn(time.Now().AddDate(0, -1, 0), w.terminalUI(w.root), "old")
	th.log(codexMeta("old", w.root, ""))
	history := filepath.Join(w.codex, "history.jsonl")
	w.write(history, "")
	th.holder.do("write", filepath.Join(w.codex, "state_5.sqlite"))
	w.watch()
	time.Sleep(200 * time.Millisecond) // Each new watch brings one more inspection, which must not be what finds it.
	th.holder.do("write", th.path)
	th.log(codexStart())
	w.append(history, "{}\n")
	w.awaitState(th.id(), sessions.Working)
}

func TestCodexFirstLineThatComesLate(t *testing.T) {
	w := parallelWorld(t)
	th := w.threadOn(time.Now(), w.spawn("codex"), "one")
	th.open()
	w.watch()
	th.log(codexMeta("one", w.root, `"session_id":null,`))
	w.awaitState(th.id(), sessions.Present)
}

func TestCodexSurfaceComesFromTheExecutable(t *testing.T) {
	w := parallelWorld(t)
	want := map[sessions.ID]sessions.Surface{}
	for i, test := range []struct {
		program, originator string
		surface             sessions.Surface
	}{
		{"My Apps/ChatGPT.app/Contents/Resources/codex", "codex-tui", codex.ChatGPTApp},
		{"Codex.app/Contents/Resources/codex", "codex_cli_rs", codex.ChatGPTApp},
		{".cursor/extensions/openai.chatgpt-1.0-darwin-arm64/bin/macos-aarch64/codex", "Codex Desktop", sessions.EditorExtension},
		{"Projects/ChatGPT.app/bin/codex", "Codex Desktop", codex.CLI},
		{"bin/codex-aarch64-apple-darwin", "codex_vscode", codex.CLI},
	} {
		th := w.openThread(w.spawn(test.program, "app-server"), string(rune('a'+i)), `"originator":"`+test.originator+`",`)
		want[th.id()] = test.surface
	}
	w.scan()
	for id, surface := range want {
		if got := w.found[id]; got.Surface != surface || got.Daemon || got.Headless {
			t.Errorf("found %+v, want %s", got, surface)
		}
	}
}

func TestCodexOfAnAppInATerminalIsTheCLI(t *testing.T) {
	w := parallelWorld(t)
	th := w.openThread(w.inTerminal("ChatGPT.app/Contents/Resources/codex", w.root), "one", "")
	w.scan()
	if got := w.found[th.id()].Surface; got != codex.CLI {
		t.Errorf("it is on %q", got)
	}
}

func TestCodexOnlyAWriterNamedCodexCounts(t *testing.T) {
	w := parallelWorld(t)
	th := w.openThread(w.spawn("backup"), "one", "")
	w.spawn("codex").do("read", th.path)
	w.watch()
	w.fullScan()
	if len(w.facts) > 0 {
		t.Errorf("got %+v", w.facts)
	}
}

func TestCodexRolloutsThatAreNoSession(t *testing.T) {
	w := parallelWorld(t)
	holder := w.spawn("codex")
	w.openThread(holder, "relative", `"cwd":"shop",`)
	w.openThread(holder, "reviewer", `"source":{"subagent":"review"},`)
	w.openThread(holder, "child", `"session_id":"absent",`)
	headless := w.threadOn(time.Now(), holder, "headless")
	headless.open()
	headless.log(codexStart(), codexMeta("headless", w.root, ""))
	stray := filepath.Join(w.root, "rollout-stray.jsonl")
	w.write(stray, codexMeta("stray", w.root, ""))
	holder.do("write", stray)
	w.watch()
	w.fullScan()
	if troubles := w.board.Troubles(); len(w.found) > 0 || len(troubles) != 1 || !strings.Contains(troubles[0].Cause, "format") {
		t.Errorf("got %+v", w.facts)
	}
	w.expectLogged("cwd is not absolute")
	w.expectLogged("first line is not a session_meta")
	w.expectLogged(`codex_homes" path=` + stray)
}

func TestCodexOlderOfTwoHoldersKeepsTheThread(t *testing.T) {
	w := parallelWorld(t)
	older, younger := w.spawn("codex"), w.spawn("codex")
	th := w.openThread(younger, "one", "")
	older.do("write", th.path)
	w.watch()
	if got := w.found[th.id()].PID; got != older.PID {
		t.Errorf("held by %d, want %d", got, older.PID)
	}
	older.kill()
	w.await("the other holder", func() bool { return w.found[th.id()].PID == younger.PID })
	w.expect(th.id(), sessions.Present)
}

func TestCodexHomeBehindALink(t *testing.T) {
	w := parallelWorld(t)
	must(t, os.Mkdir(filepath.Join(w.root, "dot files"), 0o700))
	must(t, os.Symlink("dot files", w.codex))
	th := w.openThread(w.spawn("codex"), "one", "")
	w.watch()
	th.log(codexStart())
	w.awaitState(th.id(), sessions.Working)
	if got := w.found[th.id()]; got.Transcript != th.path || got.AgentHome != w.codex {
		t.Errorf("found %+v", got)
	}
}

func TestCodexSubagentsFoldIntoTheirParent(t *testing.T) {
	w := parallelWorld(t)
	parent := w.openThread(w.spawn("codex", "exec"), "parent", "")
	parent.log(codexStart())
	w.watch()
	child := w.openThread(parent.holder, "child", `"session_id":"parent","source":{"subagent":{}},`)
	child.log(codexStart(), codexCall("c1", "exec_command", `{"cmd":"make"}`))
	w.await("the subagent's call", func() bool { return len(w.logs[parent.id()].Calls) == 1 })
	parent.log(codexComplete())
	w.awaitState(parent.id(), sessions.Background)
	child.log(codexComplete())
	w.awaitState(parent.id(), sessions.Done)
	if got := w.found[parent.id()]; len(w.found) != 1 || got.Transcript != parent.path || !got.Headless {
		t.Errorf("found %+v", w.found)
	}
}

func TestCodexQuestions(t *testing.T) {
	w := parallelWorld(t)
	th := w.openThread(w.spawn("codex"), "one", "")
	th.log(codexStart())
	w.watch()
	th.log(codexCall("q1", "request_user_input", "{}"))
	w.awaitState(th.id(), sessions.Asking)
	th.log(codexResult("q1", "Red"))
	w.awaitState(th.id(), sessions.Working)

	th.log(codexEvent(`"type":"item_completed","item":{"type":"AgentMessage","id":"q2","questions":[{}]}`), codexComplete())
	w.await("the turn end", func() bool { return w.logs[th.id()].Turn.Ending == sessions.Answered })
	w.awaitState(th.id(), sessions.Asking)
	th.log(codexStart(), codexEvent(`"type":"user_message","message":"Small"`))
	w.awaitState(th.id(), sessions.Working)
}

func TestCodexNewThreadTakesTheTerminalsPlace(t *testing.T) {
	w := parallelWorld(t)
	ui := w.terminalUI(w.root, "--no-daemon")
	first := w.openThread(ui, "first", "")
	first.log(codexStart(), codexComplete())
	w.watch()
	second := w.openThread(ui, "second", "")
	w.awaitGone(first.id())
	if got := w.found[second.id()].Replaces; got != first.id() {
		t.Errorf("it replaces %q", got)
	}
	w.fullScan()
	if len(w.found) != 1 {
		t.Errorf("found %+v", w.found)
	}

	// The user goes back to it, and leaves it at work while starting a third.
	first.log(codexStart())
	w.awaitState(first.id(), sessions.Working)
	second.close()
	w.awaitGone(second.id())
	third := w.openThread(ui, "third", "")
	w.awaitState(third.id(), sessions.Present)
	w.awaitState(first.id(), sessions.Working)
}
