package transcript_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

var update = flag.Bool("update", false, "rewrite the .events files")

// describe prints every field of an event that is set, but for times.
func describe(e transcript.Event) string {
	kinds := []string{
		"", "Opened", "Began", "Prompted", "Said", "Ended", "Rejoined", "Proposed", "Resumed", "StopHooksMoved", "Rested",
		"Called", "Returned", "Ran", "Patched", "Delegated", "Detached", "Reported", "Asked", "ApprovalAsked", "ApprovalAnswered",
		"Configured", "Metered", "Enqueued", "Withdrawn", "ResumeScheduled", "ResumeCancelled", "Compacted", "Unfamiliar", "Damaged",
	}
	line := []string{kinds[e.Kind]}
	edited := ""
	if len(e.Call.Writes) > 0 && filepath.IsAbs(e.Call.Writes[0].Path) {
		edited = e.Call.Writes[0].Path
	}
	for _, field := range []any{e.Turn, e.Ending, e.Fault, e.Text, e.ID, e.Call.Name, e.Call.Lines, edited, e.Call.Dir, e.Cwd, e.Task, e.Subagent, e.Meta, e.Model, e.Branch, e.Reviewer, e.Context, e.Limits} {
		if text, _ := json.Marshal(field); !slices.Contains([]string{`""`, "0", "null", "false", "[]", `{"tokens":0}`}, string(text)) {
			line = append(line, string(text))
		}
	}
	if e.ReadOutcome != nil {
		o := e.Outcome()
		outcome := fmt.Sprintf("{%d %d %s %t %s}", o.Status, o.Exit, o.Output, o.Cut, o.Changed)
		line = append(line, strings.ReplaceAll(outcome, "\n", `\n`))
	}
	return strings.Join(line, " ") + "\n"
}

func events(t testing.TB, agent sessions.Agent, r io.Reader) (all []transcript.Event) {
	t.Helper()
	if err := transcript.Read(r, formatOf(agent), func(e transcript.Event) { all = append(all, e) }); err != nil {
		t.Fatal(err)
	}
	return all
}

func described(t testing.TB, agent sessions.Agent, r io.Reader) string {
	var all strings.Builder
	for _, e := range events(t, agent, r) {
		all.WriteString(describe(e))
	}
	return all.String()
}

func eachRecording(t testing.TB, visit func(name string, agent sessions.Agent, log []byte)) {
	names, _ := filepath.Glob("testdata/*/*.jsonl")
	if len(names) == 0 {
		t.Fatal("no recordings")
	}
	for _, name := range names {
		log, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		visit(name, sessions.Agent(filepath.Base(filepath.Dir(name))), log)
	}
}

func TestRecordings(t *testing.T) {
	eachRecording(t, func(name string, agent sessions.Agent, log []byte) {
		golden := strings.TrimSuffix(name, ".jsonl") + ".events"
		if *update {
			_ = os.WriteFile(golden, []byte(described(t, agent, bytes.NewReader(log))), 0o644)
		}
		want, _ := os.ReadFile(golden)
		resaved := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(string(log), "\n", "\r\n\r\n"))
		for how, r := range map[string]io.Reader{
			"whole":              bytes.NewReader(log),
			"a byte at a time":   iotest.OneByteReader(bytes.NewReader(log)),
			"BOM, CRLF, no end":  strings.NewReader(resaved),
			"escaped slashes":    strings.NewReader(strings.ReplaceAll(string(log), "/", `\/`)),
			"a line still to go": strings.NewReader(string(log) + `{"type":"user","mess`),
		} {
			if diff := cmp.Diff(string(want), described(t, agent, r)); diff != "" {
				t.Errorf("%s, %s:\n%s", name, how, diff)
			}
		}
		header, ok := transcript.ReadHeader(strings.NewReader(resaved), name, claude.Agent().Logs, codex.Agent().Logs)
		if !ok || header.ID.Agent() != agent || header.ID.Native() == "" || header.Cwd != "/home/dev/project" {
			t.Errorf("%s: header %+v, %v", name, header, ok)
		}
	})
}

func TestRows(t *testing.T) {
	notice := func(summary string) string {
		return `{"type":"attachment","attachment":{"type":"queued_command","prompt":"<task-notification><task-id>b1</task-id><status>failed</status><summary>` + summary + `</summary></task-notification>"}}`
	}
	ended := func(info string) string {
		return `{"type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":` + info + `}}}`
	}
	for _, c := range []struct {
		name      string
		agent     sessions.Agent
		row, want string
	}{
		{"unknown type", claude.ID, `{"x":{"type":"user"},"type":"novel"}`, `Unfamiliar "novel"`},
		{"cut off", claude.ID, `{"type":"user","message":{"content":"hi`, `Damaged "a line is cut off or is not JSON"`},
		{"notice in mid-turn", claude.ID, notice("failed with exit code 2"), "Withdrawn\n" + `Reported "b1" {2 2  true []}`},
		{"exit code in the description", claude.ID, notice(`\"want exit code 0\" was stopped`), "Withdrawn\n" + `Reported "b1" {0 0  true []}`},
		{"a person quotes the interrupt", claude.ID, `{"type":"user","turnOrigin":"human","message":{"content":"[Request interrupted by user]"}}`, "Began\nConfigured\nPrompted \"[Request interrupted by user]\""},
		{"no connection", codex.ID, ended(`{"http_connection_failed":{"http_status_code":null}}`), fmt.Sprint("Ended 4 ", sessions.NetworkFault)},
		{"null session id", codex.ID, `{"type":"session_meta","payload":{"id":"a","session_id":null}}`, `Opened {"ID":"a","Root":"a","Parent":"","Subagent":false,"ForkOf":"","SideChat":false,"Reviewer":false,"Originator":"","Source":"","Version":"","Created":"0001-01-01T00:00:00Z","Legacy":true,"SilentFailures":false}`},
	} {
		if got := described(t, c.agent, strings.NewReader(c.row+"\n")); got != c.want+"\n" {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSkipLine(t *testing.T) {
	var got []transcript.Kind
	decoder := transcript.NewDecoder(codex.Agent().Logs, func(e transcript.Event) { got = append(got, e.Kind) })
	decoder.SkipLine()
	fmt.Fprint(decoder, `the end of `)
	fmt.Fprintln(decoder, "a line\"}\n"+`{"type":"compacted"}`)
	if diff := cmp.Diff([]transcript.Kind{transcript.Compacted}, got); diff != "" {
		t.Error(diff)
	}
}

func TestHugeStringsKeepTheirEndsAndWhatFollows(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "25")
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.StringOfN(rapid.SampledFrom([]rune("a\\\"\n\x01é🙂")), 1, 7, -1).Draw(t, "unit")
		output, _ := json.Marshal("first" + strings.Repeat(unit, (1<<20)/len(unit)) + "last")
		var got []transcript.Outcome
		decoder := transcript.NewDecoder(codex.Agent().Logs, func(e transcript.Event) { got = append(got, e.Outcome()) })
		fmt.Fprintf(decoder, `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","aggregated_output":%s,"exit_code":3}}}`+"\n", output)
		if len(got) != 1 || got[0].Exit != 3 || !got[0].Cut {
			t.Fatalf("got %d events", len(got))
		}
		text := got[0].Output
		if !strings.HasPrefix(text, "first") || !strings.HasSuffix(text, "last") || !utf8.ValidString(text) || len(text) > 4*transcript.KeptEnd {
			t.Fatalf("%d bytes, from %q to %q", len(text), text[:9], text[len(text)-9:])
		}
	})
}

func TestARecordOfManySmallValuesIsDroppedAlone(t *testing.T) {
	log := `{"a":[` + strings.Repeat(`"x",`, transcript.MaxRecord/3) + "1]}\n" + `{"type":"compacted"}`
	if got, want := described(t, codex.ID, strings.NewReader(log)), "Damaged \"a record is too large to read\"\nCompacted\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	eachRecording(f, func(_ string, _ sessions.Agent, log []byte) {
		for line := range bytes.Lines(log) {
			f.Add(line)
		}
	})
	f.Fuzz(func(t *testing.T, log []byte) {
		for _, agent := range []sessions.Agent{claude.ID, codex.ID} {
			if whole, pieces := described(t, agent, bytes.NewReader(log)), described(t, agent, iotest.OneByteReader(bytes.NewReader(log))); whole != pieces {
				t.Errorf("read whole:\n%s\nin pieces:\n%s", whole, pieces)
			}
		}
		transcript.ReadHeader(bytes.NewReader(log), "", claude.Agent().Logs, codex.Agent().Logs)
	})
}

func BenchmarkRead(b *testing.B) {
	logs := map[sessions.Agent][]byte{}
	eachRecording(b, func(_ string, agent sessions.Agent, log []byte) { logs[agent] = append(logs[agent], log...) })
	run := func(name string, agent sessions.Agent, log []byte) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			for b.Loop() {
				_ = transcript.Read(bytes.NewReader(log), formatOf(agent), func(transcript.Event) {})
			}
		})
	}
	run("claude", claude.ID, logs[claude.ID])
	run("codex", codex.ID, logs[codex.ID])
	run("50 MB line", codex.ID, []byte(`{"type":"compacted","payload":"`+strings.Repeat(`a \"line\" of text\n`, 2_500_000)+"\"}\n"))
}

func formatOf(id sessions.Agent) transcript.Format {
	agent, _ := agents.List{claude.Agent(), codex.Agent()}.Find(id)
	return agent.Logs
}
