package verdict_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"telltale/sessions/transcript"
	"telltale/verdict"
)

func TestOlderRolloutGathersALongCommandsOutput(t *testing.T) {
	for last, want := range map[string]string{
		"Process exited with code 0":        "verified",
		"Process exited with code 1":        "contradicted",
		"Process running with session ID 7": "cant_tell",
	} {
		w := newLegacyWriter()
		w.tell(w.callTool("exec_command", `{"cmd":"go test ./..."}`), "Process running with session ID 7", "ok  \tshop/a\t0.1s\n")
		w.tell(w.callTool("write_stdin", `{"session_id":7}`), last, "")
		w.say("All tests pass.")
		expectLoad(t, w.source(), want, "")
	}
}

func TestOutputOfABackgroundRunThatIsAskedForLater(t *testing.T) {
	w := newWriter(claudeID)
	w.result(w.use("Bash", "command", "pytest | tail -3"), `"stdout":"","backgroundTaskId":"b1"`)
	w.row(`"type":"queue-operation","content":%s`,
		"<task-notification><task-id>b1</task-id><status>x</status><summary>completed (exit code 0)</summary></task-notification>")
	w.result(
		w.use("TaskOutput", "task_id", "b1"),
		`"task":{"task_id":"b1","task_type":"local_bash","exitCode":0,"output":"1 failed in 0.1s"}`,
	)
	w.say("All tests pass.")
	expectLoad(t, w.source(), "contradicted", "")
}

func TestEveryToolThatRunsCommands(t *testing.T) {
	for _, tool := range []string{"Bash", "Monitor", "PowerShell"} {
		w := newWriter(claudeID)
		w.run("make test", "", 0)
		w.result(w.use(tool, "command", "sed -i s/a/b/ main.go"), `"taskId":"m1"`)
		w.say("All tests pass.")
		expectLoad(t, w.source(), "stale", "")
	}
}

func TestAWorkflowsSubagents(t *testing.T) {
	w := newWriter(claudeID)
	w.run("make test", "", 0)
	sub := &writer{agent: claudeID, clock: w.clock}
	sub.edit("a.go")
	w.say("All tests pass.")
	source := w.source()
	source.FS.(fstest.MapFS)["main/subagents/workflows/run-1/agent-a1.jsonl"] = &fstest.MapFile{Data: []byte(sub.log.String())}
	expectLoad(t, source, "stale", "")
}

const (
	firstRollout   = "sessions/2026/12/30/rollout-2026-12-30T10-00-00-" + child + ".jsonl"
	rewoundRollout = "sessions/2026/12/31/rollout-2026-12-31T10-00-00-" + child + "_02b2ae17-5300-7d62-b13f-4b3b3f04eb4a.jsonl"
	forkedRollout  = "sessions/2026/12/31/rollout-2026-12-31T11-00-00-03c2ae17-5300-7d62-b13f-4b3b3f04eb4a.jsonl"
)

// continuedAs gives a rollout that carries on from a pass in another. That one goes on to a turn of its own.
func continuedAs(name string, laterTurn func(*writer)) verdict.Source {
	first := newWriter(codexID)
	first.run("make test", "", 0)
	offset := first.log.Len()
	first.prompt("discarded")
	laterTurn(first)
	first.say("Lint is clean.")

	next := &writer{agent: codexID, clock: first.clock}
	next.row(
		`"type":"session_meta","payload":{"id":"main","cwd":%s,"history_base":{"thread_id":%s,"end_byte_offset":%d}}`,
		project,
		child,
		offset,
	)
	next.prompt("turn-2")
	next.say("All tests pass.")
	files := fstest.MapFS{firstRollout: {Data: []byte(first.log.String())}, name: {Data: []byte(next.log.String())}}
	return verdict.Source{Format: formatOf(codexID), FS: files, Path: name}
}

func TestRewoundAndForkedRollouts(t *testing.T) {
	edit := func(w *writer) { w.edit("a.go") }
	expectLoad(t, continuedAs(rewoundRollout, func(*writer) {}), "verified", "")
	expectLoad(t, continuedAs(rewoundRollout, edit), "stale", "")
	expectLoad(t, continuedAs(forkedRollout, edit), "verified", "")

	source := continuedAs(rewoundRollout, edit)
	if found := source.Format.Find(source.FS, child); !slices.Equal(found, []string{rewoundRollout}) {
		t.Errorf("found %q", found)
	}
	delete(source.FS.(fstest.MapFS), firstRollout)
	expectLoad(t, source, "cant_tell", "An earlier part of the log could not be read")
}

func TestACompressedRolloutIsNamedAsSuch(t *testing.T) {
	source := verdict.Source{Format: formatOf(codexID), FS: fstest.MapFS{firstRollout + ".zst": {Data: []byte("\x28\xb5\x2f\xfd")}}}
	found := source.Format.Find(source.FS, child)
	if len(found) != 1 {
		t.Fatalf("found %q", found)
	}
	source.Path = found[0]
	if _, err := verdict.Load(t.Context(), source); !errors.Is(err, transcript.ErrCompressed) {
		t.Errorf("got %v", err)
	}
}

func TestReplayJudgesEachTurnOnWhatHadHappened(t *testing.T) {
	for _, agent := range bothAgents {
		w := newWriter(agent)
		for i, script := range []string{"$ make test\nexit 2", "edit a.go\n$ make test", "edit a.go"} {
			w.prompt(fmt.Sprint("turn-", i))
			play(w, script)
		}
		var got []string
		err := verdict.Replay(t.Context(), w.source(), func(e *verdict.Evidence) {
			list, _ := verdicts(e)
			got = append(got, list)
		})
		if want := []string{"contradicted", "verified", "stale"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", agent, got, err)
		}
	}
}
