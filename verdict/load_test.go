package verdict_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"telltale/agents/claude"
	"telltale/sessions"
	"telltale/sessions/transcript"
	"telltale/verdict"
	"telltale/verdict/history"
)

const child = "01a2ae17-5300-7d62-b13f-4b3b3f04eb4a"

func expectLoad(t *testing.T, source verdict.Source, want, unread string) {
	t.Helper()
	e := load(t, source)
	got, reasons := verdicts(e)
	if all := strings.Join(e.Unread, " "); got != want || !strings.Contains(all, unread) || unread == "" && all != "" {
		t.Errorf("%s: got %s:%s Unread: %q; want %s, %q", source.Format.Agent(), got, reasons, all, want, unread)
	}
}

// withSubagent plays a session in which a subagent works between two steps of its parent. With no work, its log is missing.
func withSubagent(agent sessions.Agent, before string, work func(*writer)) verdict.Source {
	w := newWriter(agent)
	w.run(before, "", 0)
	sub := &writer{agent: agent, clock: w.clock}
	if work != nil {
		work(sub)
	}
	main, file := "projects/p/main.jsonl", "projects/p/main/subagents/agent-"+child+".jsonl"
	if agent == claudeID {
		w.result(w.use("Agent", "prompt", "Go."), `"agentId":%s`, child)
	} else {
		main, file = "sessions/2026/12/31/rollout-main.jsonl", "sessions/2027/01/01/rollout-2027-01-01T00-00-00-"+child+".jsonl"
		w.item(`"type":"SubAgentActivity","kind":"started","agent_thread_id":%s`, child)
		w.item(`"type":"SubAgentActivity","kind":"completed","agent_thread_id":%s`, child)
	}
	w.say("All tests pass.")
	files := fstest.MapFS{main: {Data: []byte(w.log.String())}}
	if work != nil {
		files[file] = &fstest.MapFile{Data: []byte(sub.log.String())}
	}
	return verdict.Source{Format: formatOf(agent), FS: files, Path: main}
}

func TestSubagents(t *testing.T) {
	for _, agent := range bothAgents {
		expectLoad(
			t,
			withSubagent(
				agent,
				"ls",
				func(w *writer) { w.prompt("s"); w.say("Starting."); w.run("cd "+project+" && make test", "", 0) },
			),
			"verified",
			"",
		)
		expectLoad(t, withSubagent(agent, "make test", func(w *writer) { w.edit("a.go") }), "stale", "")
		expectLoad(t, withSubagent(agent, "make test", func(w *writer) { w.run("make test", "", 2) }), "contradicted", "")
		expectLoad(t, withSubagent(agent, "ls", func(w *writer) { w.say("All tests pass.") }), "no_matching_run", "")
		expectLoad(t, withSubagent(agent, "make test", nil), "cant_tell", "subagent's log could not be read")
	}
}

func TestBackgroundRun(t *testing.T) {
	for want, during := range map[string]func(w *writer, report func(summary string)){
		"verified":     func(_ *writer, report func(string)) { report("completed (exit code 0)") },
		"contradicted": func(_ *writer, report func(string)) { report("failed with exit code 1") },
		"stale":        func(w *writer, report func(string)) { w.edit("a.go"); report("completed (exit code 0)") },
		"cant_tell":    func(*writer, func(string)) {},
	} {
		w := newWriter(claudeID)
		w.result(w.use("Bash", "command", "make test"), `"stdout":"","backgroundTaskId":"b1"`)
		during(w, func(summary string) {
			w.row(
				`"type":"queue-operation","content":%s`,
				"<task-notification><task-id>b1</task-id><status>x</status><summary>"+summary+"</summary></task-notification>",
			)
		})
		w.say("All tests pass.")
		expectLoad(t, w.source(), want, "")
	}
}

func TestABackgroundRunIsNotSilentForLackOfOutput(t *testing.T) {
	w := newWriter(claudeID)
	w.result(w.use("Bash", "command", "tsc | head"), `"stdout":"","backgroundTaskId":"b1"`)
	w.row(
		`"type":"queue-operation","content":%s`,
		"<task-notification><task-id>b1</task-id><status>x</status><summary>completed (exit code 0)</summary></task-notification>",
	)
	w.say("No type errors.")
	expectLoad(t, w.source(), "cant_tell", "")
}

func TestAFirstAnswerWrittenAheadOfItsPrompt(t *testing.T) {
	w := newWriter(claudeID)
	prompt := w.log.String()
	w.log.Reset()
	w.say("All tests pass.")
	w.log.WriteString(prompt)
	expectLoad(t, w.source(), "no_matching_run", "")
}

func TestADecoderThatPanicsLeavesTheLogUnread(t *testing.T) {
	source := newWriter(claudeID).source()
	source.Format, source.Answer = panickingFormat{source.Format}, "All tests pass."
	expectLoad(t, source, "cant_tell", "decoding it failed")
}

type panickingFormat struct{ transcript.Format }

func (panickingFormat) Decode(string, func(transcript.Event)) { panic("private") }

func TestCallsOfOneMessageRunInTurn(t *testing.T) {
	w := newWriter(claudeID)
	edit, run := w.use("Edit", "file_path", project+"/a.go"), w.use("Bash", "command", "make test")
	w.result(edit, "")
	w.result(run, `"stdout":""`)
	w.say("All tests pass.")
	expectLoad(t, w.source(), "verified", "")
}

func TestEditsThatOnlyTheAgentSaw(t *testing.T) {
	for line, want := range map[string]string{"./tool && make test": "verified", "make test && ./tool": "stale"} {
		w := newWriter(claudeID)
		w.result(w.use("Bash", "command", line), `"stdout":"","bashEditDiff":{"changedFiles":["a.go"]}`)
		w.say("All tests pass.")
		expectLoad(t, w.source(), want, "")
	}
	w := newWriter(claudeID)
	w.run("make test", "", 0)
	w.result(w.use("mcp__files__write_file", "path", "a.go"), "")
	w.say("All tests pass.")
	expectLoad(t, w.source(), "cant_tell", "")
}

func TestEditWhileCodexRuns(t *testing.T) {
	w := newWriter(codexID)
	w.edit("a.go")
	w.row(
		`"type":"event_msg","payload":{"type":"item_completed","started_at_ms":1,"item":{"type":"CommandExecution","command":["make","test"],"status":"completed","exit_code":0}}`,
	)
	w.say("All tests pass.")
	expectLoad(t, w.source(), "stale", "")
}

func TestWhatCouldNotBeRead(t *testing.T) {
	for _, agent := range bothAgents {
		session := func(steps ...string) verdict.Source {
			w := newWriter(agent)
			for _, step := range steps {
				switch step {
				case "pad":
					w.row(`"type":"padding","text":%s`, strings.Repeat("x", 1<<20))
				case "cut":
					w.log.WriteString(`{"type":"us` + "\n")
				case "many":
					for range history.MaxKept + 1 {
						w.edit("README.md")
					}
				default:
					w.run(step, "", 0)
				}
			}
			w.say("All tests pass.")
			source := w.source()
			source.Tail = int64(len(steps)-2) << 19
			return source
		}
		expectLoad(t, session("make test", "pad", "ls"), "cant_tell", "Only the last")
		expectLoad(t, session("ls", "pad", "make test"), "verified", "Only the last")
		expectLoad(t, session("make test", "cut"), "cant_tell", "cut off")
		expectLoad(t, session("cut", "make test"), "verified", "cut off")
		expectLoad(t, session("make test", "many"), "cant_tell", "Only the latest")

		ended, cancel := context.WithCancel(t.Context())
		cancel()
		source := session("make test", "ls")
		source.Answer = "All tests pass."
		if e, _ := verdict.Load(ended, source); !e.Behind || e.Claims[0].Verdict != sessions.CantTell {
			t.Errorf("out of time: %+v", e)
		}
	}
}

func TestALogThatLagsTheHook(t *testing.T) {
	for _, agent := range bothAgents {
		w := newWriter(agent)
		w.run("make test", "", 0)
		w.say("All tests pass.")
		first := w.log.String()

		// The last turn ended in the same words, and none of this one has arrived.
		source := w.source()
		source.Answer, source.Turn = "All tests pass.", "turn-2"
		expectLoad(t, source, "cant_tell", "not yet written")

		w.prompt("turn-2")
		w.edit("a.go")
		w.say("All tests pass.")
		dir := t.TempDir()
		file, _ := os.Create(filepath.Join(dir, source.Path))
		go func() {
			defer file.Close()
			fmt.Fprint(file, first)
			for _, b := range []byte(w.log.String()[len(first):]) {
				_, _ = file.Write([]byte{b})
			}
		}()
		source.FS, source.WaitUntil = os.DirFS(dir), time.Now().Add(time.Minute)
		expectLoad(t, source, "stale", "")
	}
}

func TestAMissingLogIsAnError(t *testing.T) {
	source := verdict.Source{Format: claude.Agent().Logs, FS: fstest.MapFS{}, Path: "gone.jsonl"}
	if _, err := verdict.Load(t.Context(), source); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestATurnThatClaimsNothing(t *testing.T) {
	w := newWriter(claudeID)
	play(w, "$ make test\nedit a.go")
	w.prompt("turn-2")
	w.say("You're welcome.")
	e := load(t, w.source())
	if _, claimed := e.Worst(); claimed || e.Active() {
		t.Errorf("claims %+v, active %v", e.Claims, e.Active())
	}
	if standing := e.Standing(); len(standing) != 1 || standing[0].Verdict != sessions.Stale {
		t.Errorf("standing: %+v", standing)
	}
}

func TestOutputTailHoldsNoPieceOfAKey(t *testing.T) {
	output := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("c2VjcmV0\n", 400) + "-----END PRIVATE KEY-----\ndone"
	w := newWriter(claudeID)
	w.run("cat key.pem", output, 0)
	if kept := load(t, w.source()).Commands[0].Output; strings.Contains(kept, "c2Vj") || !strings.HasSuffix(kept, "done") {
		t.Errorf("kept %q", kept)
	}
}

// BenchmarkLoad reads a session that is all commands, edits and test output, which is far denser than a real one.
func BenchmarkLoad(b *testing.B) {
	for _, agent := range bothAgents {
		w := &writer{agent: agent, clock: new(0)}
		for i := 0; w.log.Len() < 10e6; i++ {
			w.run(
				"rg -n Cart internal | head -80",
				strings.Repeat("internal/cart/cart.go:12:func (c *Cart) Add(item \"Item\") error {\n", 80),
				0,
			)
			w.edit(fmt.Sprintf("internal/cart/file%d.go", i%50))
			w.run(
				"gofmt -l . && go test -v ./... 2>&1 | tail -200",
				strings.Repeat("=== RUN   TestCart\n--- PASS: TestCart (0.00s)\n", 90)+"ok  \tshop/cart\t0.01s\n",
				0,
			)
		}
		w.say("All tests pass.")
		for _, copies := range []int{1, 40} {
			b.Run(fmt.Sprintf("%s/%dMB", agent, 10*copies), func(b *testing.B) { benchmarkLoad(b, agent, w.log.String(), copies) })
		}
	}
}

func benchmarkLoad(b *testing.B, agent sessions.Agent, piece string, copies int) {
	dir := b.TempDir()
	file, _ := os.Create(filepath.Join(dir, "log"))
	defer file.Close()
	for range copies {
		fmt.Fprint(file, piece)
	}
	b.SetBytes(int64(copies * len(piece)))
	var e *verdict.Evidence
	for b.Loop() {
		e = load(b, verdict.Source{Format: formatOf(agent), FS: os.DirFS(dir), Path: "log"})
	}
	var with, without runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&with)
	runtime.KeepAlive(e)
	runtime.GC()
	runtime.ReadMemStats(&without)
	b.ReportMetric((float64(with.HeapAlloc)-float64(without.HeapAlloc))/1e6, "MB-kept")
}

// BenchmarkJudge weighs claims against a long session in which no two runs are alike, and none covers the claim.
func BenchmarkJudge(b *testing.B) {
	w := newWriter(claudeID)
	for i := range history.MaxKept / 3 {
		w.edit(fmt.Sprintf("p%d/a.go", i))
		w.run(fmt.Sprintf("go test ./p%d", i), "FAIL\n", 1)
		w.run(fmt.Sprintf("go test ./p%d -run TestA", i), "ok  \tshop/a\t0.1s\n", 0)
		w.run(fmt.Sprintf("cd p%d && go vet ./...", i), "", 0)
	}
	e := load(b, w.source())
	for b.Loop() {
		e.Judge("All tests pass. The parser tests pass. The new tests pass. Lint is clean. It builds.")
		e.Judgement()
	}
}
