package detect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/detect"
	"telltale/sessions"
)

// claudeStandIn is a live process and the files that Claude Code would write for it.
type claudeStandIn struct {
	*standIn
	w                           *world
	name, entrypoint, procStart string
}

func (w *world) startClaude(name string) *claudeStandIn {
	c := &claudeStandIn{standIn: anyProcess(w.t), w: w, name: name, entrypoint: "cli"}
	c.procStart = strconv.FormatUint(c.Ticks, 10)
	return c
}

func (c *claudeStandIn) id() sessions.ID { return sessions.NewID(claude.ID, c.name) }

func (c *claudeStandIn) file() string {
	return filepath.Join(c.w.claude, "sessions", strconv.Itoa(c.PID)+".json")
}

func (c *claudeStandIn) transcript() string {
	return filepath.Join(c.w.claude, "projects", "-dev-shop", c.name+".jsonl")
}

func (c *claudeStandIn) text(status string) string {
	// The date is in whole milliseconds, and must fall between the records written before and after it.
	time.Sleep(time.Millisecond)
	return fmt.Sprintf(`{"pid":%d,"sessionId":%q,"cwd":"/dev/shop","procStart":%q,"kind":"interactive","entrypoint":%q,"name":"private title","status":%q,"statusUpdatedAt":%d}`,
		c.PID, c.name, c.procStart, c.entrypoint, status, time.Now().UnixMilli())
}

func (c *claudeStandIn) status(status string) { c.w.write(c.file(), c.text(status)) }

func (c *claudeStandIn) log(lines ...string) { c.w.append(c.transcript(), lines...) }

// workingClaude starts a watch with one session in the middle of a turn.
func (w *world) workingClaude() *claudeStandIn {
	c := w.startClaude("one")
	c.status("busy")
	c.log(claudePrompt())
	w.watch()
	return c
}

func TestClaudeTurnInAHomeThatAppearsLater(t *testing.T) {
	w := parallelWorld(t)
	w.watch()
	c := w.startClaude("one")
	c.status("idle")
	w.awaitState(c.id(), sessions.Idle)
	c.status("busy")
	w.awaitState(c.id(), sessions.Working)
	c.log(claudePrompt(), claudeCall("c1", "git push"))
	c.status("waiting")
	w.await("the command", func() bool {
		return w.shown(c.id()).Detail.Command == "git push" && w.shown(c.id()).State == sessions.Asking
	})
	c.status("busy")
	w.awaitState(c.id(), sessions.Working)
	c.log(claudeResult("c1", "{}"), claudeAnswer())
	c.status("idle")
	w.awaitState(c.id(), sessions.Done)
	if got := w.shown(c.id()); got.Context != (sessions.Context{Tokens: 321}) || got.Branch != "main" || got.Model != "opus" || got.Folder != "/dev/shop" {
		t.Errorf("shown as %+v", got)
	}
	c.kill()
	w.awaitGone(c.id())

	w.expect(c.id(), sessions.Idle, sessions.Working, sessions.Asking, sessions.Working, sessions.Done)
	w.fullScan()
	w.expectLogged(`does not exist yet" path=` + w.claude)
	w.expectLogged(`has appeared" path=` + w.claude)
	if all := fmt.Sprintf("%+v%s", w.facts, w.logged()); strings.Contains(all, "private ") {
		t.Errorf("conversation text got out: %s", all)
	}
}

func TestClaudeLiveness(t *testing.T) {
	w := parallelWorld(t)
	old, reused, dead, mac, macReused := w.startClaude("old"), w.startClaude("reused"), w.startClaude("dead"), w.startClaude("mac"), w.startClaude("mac-reused")
	reused.procStart = strconv.FormatUint(reused.Ticks-1, 10)
	mac.procStart = mac.Started.UTC().Format(time.ANSIC)
	macReused.procStart = macReused.Started.Add(-time.Hour).UTC().Format(time.ANSIC)
	for _, c := range []*claudeStandIn{old, reused, dead, mac, macReused} {
		c.status("busy")
	}
	dead.kill()
	must(t, os.Chtimes(old.file(), time.Time{}, time.Now().AddDate(0, 0, -7)))
	w.scan()
	if len(w.found) != 2 || w.found[old.id()].PID != old.PID || w.found[mac.id()].PID != mac.PID {
		t.Errorf("found %+v", w.found)
	}
}

func TestClaudeEntrypoints(t *testing.T) {
	w := parallelWorld(t)
	c := w.startClaude("one")
	for entrypoint, want := range map[string]sessions.Place{
		"cli":            {Surface: claude.Surface},
		"something-new":  {Surface: claude.Surface},
		"claude-vscode":  {Surface: sessions.EditorExtension},
		"claude-desktop": {Surface: claude.Surface, InApp: true},
		"local-agent":    {Surface: claude.Surface, InApp: true},
		"sdk-cli":        {Surface: claude.Surface, Headless: true},
		"sdk":            {Surface: claude.Surface, Headless: true},
		"sdk-ts":         {Surface: claude.Surface, Headless: true},
		"sdk-py":         {Surface: claude.Surface, Headless: true},
		"print":          {Surface: claude.Surface, Headless: true},
	} {
		c.entrypoint = entrypoint
		c.status("busy")
		got := detect.Scan(t.Context(), known().ForDetection(), w.agentHomes(), w.logger)[0].(sessions.Found).Place
		if got.Surface != want.Surface || got.InApp != want.InApp || got.Headless != want.Headless {
			t.Errorf("%s: %+v", entrypoint, got)
		}
	}
}

func TestClaudeAppShowsOnlyConversations(t *testing.T) {
	w := parallelWorld(t)
	c := w.startClaude("one")
	c.entrypoint = "claude-desktop"
	c.status("idle")
	w.watch()
	if len(w.facts) > 0 {
		t.Errorf("a process that waits for its first prompt gave %+v", w.facts)
	}
	c.status("busy")
	w.awaitState(c.id(), sessions.Working)
	c.log(claudePrompt(), claudeAnswer())
	c.kill()
	w.await("it leave", func() bool { return len(w.found) == 0 })
	w.awaitState(c.id(), sessions.Done)
}

func TestClaudeAppIsNeverNamedAfterItsScratchFolder(t *testing.T) {
	w := parallelWorld(t)
	records := filepath.Join(w.root, "local-agent-mode-sessions", "account", "team")
	w.write(filepath.Join(records, "local_1.json"), `{"cliSessionId":"chose","resolvedFolderKinds":[{"display":"/dev/taxes","kind":"local"}]}`)
	chose, choseNone := w.startClaude("chose"), w.startClaude("chose-none")
	for _, c := range []*claudeStandIn{chose, choseNone} {
		c.entrypoint = "local-agent"
		w.write(c.file(), strings.Replace(c.text("busy"), "/dev/shop", records+"/1f/outputs", 1))
	}
	w.scan()
	if w.found[chose.id()].Folder != "/dev/taxes" || w.found[choseNone.id()].Folder != records+"/1f" {
		t.Errorf("found %+v", w.found)
	}
}

func TestClaudeClearTakesTheOldPlace(t *testing.T) {
	w := parallelWorld(t)
	first, second := w.startClaude("first"), w.startClaude("second")
	first.status("idle")
	w.watch()
	second.status("idle")
	w.awaitState(second.id(), sessions.Idle)
	before := first.id()
	first.name = "third"
	first.status("idle")
	w.awaitGone(before)
	if all := w.snapshot().Sessions; len(all) != 2 || all[0].ID != first.id() || w.found[first.id()].Replaces != before {
		t.Errorf("board %+v from %+v", all, w.facts)
	}
}

func TestClaudeConversationOpenTwiceFollowsTheActiveProcess(t *testing.T) {
	w := parallelWorld(t)
	a := w.workingClaude()
	b := w.startClaude(a.name)
	b.status("idle")
	w.fullScan()
	b.status("waiting")
	w.awaitState(a.id(), sessions.Asking)
	b.kill()
	w.awaitState(a.id(), sessions.Working)
	w.expect(a.id(), sessions.Working, sessions.Asking, sessions.Working)
}

func TestClaudeSessionFileThatIsNotUnderstood(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	troubled := func(text string) func() bool {
		return func() bool { return strings.Contains(fmt.Sprint(w.board.Troubles()), text) }
	}
	w.write(c.file(), c.text("idle")[:60])
	w.await("a file that stays cut off", troubled("cut off or is not JSON"))
	w.write(c.file(), `{"sessionId":"../../escape"}`)
	w.await("a file with no id", troubled("no usable sessionId"))
	w.write(c.file(), "\ufeff"+c.text("waiting")+"\r\n")
	w.awaitState(c.id(), sessions.Asking)

	// With a new word for its status, the transcript alone decides.
	c.status("a-new-word")
	w.await("a new status", troubled("a status that Telltale does not know"))
	c.log(claudeAnswer())
	w.awaitState(c.id(), sessions.Done)
	w.expect(c.id(), sessions.Working, sessions.Asking, sessions.Working, sessions.Done)
	c.kill()
	w.await("the trouble end", func() bool { return len(w.board.Troubles()) == 0 })
}

func TestClaudeSessionFileWithNoStatus(t *testing.T) {
	w := parallelWorld(t)
	c := w.startClaude("one")
	w.write(c.file(), strings.Replace(c.text("busy"), `"status"`, `"phase"`, 1))
	c.log(claudePrompt())
	w.watch()
	w.awaitState(c.id(), sessions.Working)
	w.await("a trouble", func() bool { return len(w.board.Troubles()) == 1 })
	c.log(claudeAnswer())
	w.awaitState(c.id(), sessions.Done)
}

func TestClaudeParkedTerminalIsNeverWorking(t *testing.T) {
	w := parallelWorld(t)
	parked, job, spare := w.startClaude("parked"), w.startClaude("job"), w.startClaude("spare")
	with := func(c *claudeStandIn, status, members string) {
		w.write(c.file(), "{"+members+","+c.text(status)[1:])
	}
	with(parked, "busy", `"parkedJobId":"j1"`)
	with(job, "idle", `"jobId":"j1"`)
	with(spare, "idle", `"jobId":"j2","spare":true`)
	w.watch()
	if len(w.found) != 1 || w.found[job.id()].Terminal.PID != parked.PID {
		t.Errorf("found %+v", w.found)
	}
	job.kill()
	w.await("an empty board", func() bool { return len(w.found) == 0 })
	w.expect(parked.id())
}

func TestClaudeUnreadableFolderKeepsRowsAndEmptyOneDoesNot(t *testing.T) {
	w := parallelWorld(t)
	thread := w.openThread(w.spawn("codex"), "thread", "")
	c := w.workingClaude()
	restore := w.obstruct(filepath.Dir(c.file()))
	w.fullScan()
	if len(w.board.Troubles()) != 1 || len(w.found) != 2 {
		t.Errorf("troubles %+v, found %+v", w.board.Troubles(), w.found)
	}
	w.expectLogged("detection is impaired")
	restore()
	w.fullScan()
	must(t, os.Remove(c.file()))
	w.awaitGone(c.id())
	if len(w.board.Troubles()) != 0 || w.shown(thread.id()).State != sessions.Present {
		t.Errorf("troubles %+v, found %+v", w.board.Troubles(), w.found)
	}
}

func TestClaudePrintModeRemovesItsFileBeforeItsAnswerIsWritten(t *testing.T) {
	w := parallelWorld(t)
	c := w.startClaude("one")
	c.entrypoint = "sdk-cli"
	c.status("busy")
	w.watch()
	must(t, os.Remove(c.file()))
	w.fullScan()
	c.log(claudePrompt(), claudeAnswer())
	c.kill()
	w.awaitState(c.id(), sessions.Done)
	w.expect(c.id(), sessions.Working, sessions.Done)
}

func TestClaudeResumingAndBookkeepingAreNotWork(t *testing.T) {
	w := parallelWorld(t)
	var all []*claudeStandIn
	for i := range 12 {
		name := "session-" + strconv.Itoa(i)
		w.append(filepath.Join(w.claude, "projects", "-dev-shop", name+".jsonl"), claudePrompt(), claudeCall("c1", "killed"))
		all = append(all, w.startClaude(name))
		all[i].status("idle")
	}
	w.watch()
	sent := len(w.facts)
	for _, c := range all {
		c.log(`{"type":"last-prompt","lastPrompt":"x"}`+"\n", `{"type":"bridge-session"}`+"\n")
	}
	w.fullScan()
	for _, c := range all {
		w.expect(c.id(), sessions.Idle)
	}
	if len(w.facts) > sent {
		t.Errorf("got %+v", w.facts[sent:])
	}
}

func TestClaudeTranscriptFiledUnderAWorktree(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	moved := filepath.Join(w.claude, "projects", "-dev-shop--claude-worktrees-fix", "one.jsonl")
	must(t, os.Rename(filepath.Dir(c.transcript()), filepath.Dir(moved)))
	w.append(moved, claudeAnswer())
	c.status("idle")
	w.awaitState(c.id(), sessions.Done)
	if got := w.found[c.id()]; got.Transcript != moved || got.Folder != "/dev/shop" {
		t.Errorf("found %+v", got)
	}
	w.obstruct(filepath.Dir(moved))
	w.fullScan()
	if got := w.shown(c.id()).State; got != sessions.Done || len(w.board.Troubles()) != 1 {
		t.Errorf("with its folder unreadable it is %s, with the troubles %+v", got, w.board.Troubles())
	}
}

func TestClaudeAnswerThatIsNotMarkedFinal(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	c.log(claudeBlocks("null", textBlock))
	c.status("idle")
	w.awaitState(c.id(), sessions.Done)
	w.expect(c.id(), sessions.Working, sessions.Done)
}

func TestClaudeSubagentsFoldIntoTheirParent(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	subagent := filepath.Join(strings.TrimSuffix(c.transcript(), ".jsonl"), "subagents", "agent-a1.jsonl")
	c.log(claudeResult("c1", `{"agentId":"a1","isAsync":true}`), claudeResult("c2", `{"backgroundTaskId":"b1"}`), claudeAnswer())
	w.append(subagent, claudePrompt())
	w.awaitState(c.id(), sessions.Background)
	c.status("waiting")
	w.awaitState(c.id(), sessions.Asking)
	w.append(subagent, claudeCall("c3", "touch marker"))
	w.await("the subagent's command", func() bool { return w.shown(c.id()).Detail.Command == "touch marker" })
	if log := w.logs[c.id()]; log.Subagents != 1 || log.Shells != 1 || len(w.found) != 1 {
		t.Errorf("log %+v", log)
	}

	// The subagent is killed, and reports nothing.
	c.status("shell")
	w.awaitState(c.id(), sessions.Done)
	c.log(claudeNotice("b1"))
	w.await("no work left", func() bool {
		log := w.logs[c.id()]
		return log.Subagents+log.Shells+len(log.Calls) == 0
	})
}

func TestHomesFollowTheSettings(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	home := w.claude
	w.claude = filepath.Join(w.root, "other")
	w.fullScan()
	w.awaitGone(c.id())
	w.claude = home
	w.fullScan()
	w.awaitState(c.id(), sessions.Working)
}

func TestTroubleEndsWithItsSession(t *testing.T) {
	w := parallelWorld(t)
	c := w.workingClaude()
	w.obstruct(c.file())
	w.fullScan()
	w.fullScan()
	if len(w.board.Troubles()) != 1 || w.shown(c.id()).State != sessions.Working {
		t.Errorf("troubles %+v, found %+v", w.board.Troubles(), w.found)
	}
	c.kill()
	w.fullScan()
	if len(w.board.Troubles()) != 0 || len(w.found) != 0 {
		t.Errorf("troubles %+v, found %+v", w.board.Troubles(), w.found)
	}
}
