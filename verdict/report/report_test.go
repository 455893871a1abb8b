package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"telltale/agents/claude"
	"telltale/internal/git"
	"telltale/internal/home"
	"telltale/sessions"
	"telltale/verdict"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runGit(t testing.TB, dir string, args ...string) git.Repo {
	t.Helper()
	options := []string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}
	cmd := exec.Command("git", append(options, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %s", args, output)
	}
	repo, _ := git.Find(dir)
	return repo
}

func TestFindings(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/findings.txtar")
	must(t, err)
	for _, ending := range []string{"\n", "\r\n"} {
		dir := t.TempDir()
		lay := func(prefix string) {
			for _, file := range archive.Files {
				if name, ok := strings.CutPrefix(file.Name, prefix); ok {
					text := strings.ReplaceAll(string(file.Data), "\n", ending)
					must(t, home.WriteFile(filepath.Join(dir, name), []byte(text)))
				}
			}
		}
		lay("old/")
		repo := runGit(t, dir, "init")
		runGit(t, dir, "add", ".")
		runGit(t, dir, "commit", "-m", "First")
		for _, name := range []string{"gone_test.go", "test_hidden.py", "plain.rs", "test/helpers.js"} {
			must(t, os.Remove(filepath.Join(dir, name)))
		}
		lay("new/")

		var r Report
		must(t, r.Compare(t.Context(), repo, ""))
		got := convert(r.Findings, func(f Finding) string {
			return fmt.Sprintf("%s %s:%s %s", f.Code, f.Path, strings.TrimPrefix(fmt.Sprint(f.Line), "0"), f.Text)
		})
		want := strings.Split(strings.TrimSpace(string(archive.Files[0].Data)), "\n")
		if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" || r.Unread != nil {
			t.Errorf("with %q: %s%s", ending, diff, r.Unread)
		}
	}
}

func TestADiffThatRunsOutOfTimeSaysSo(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	var r Report
	must(t, r.Compare(ended, runGit(t, t.TempDir(), "init"), ""))
	if len(r.Unread) != 1 || !strings.Contains(r.Unread[0], "Time ran out") {
		t.Errorf("unread: %q", r.Unread)
	}
}

func TestARepositoryKeepsItsNewestReports(t *testing.T) {
	dir, linkedDir := t.TempDir(), t.TempDir()
	repo := runGit(t, dir, "init")
	runGit(t, dir, "commit", "--allow-empty", "-m", "First")
	runGit(t, dir, "worktree", "add", "--detach", linkedDir)
	linked, _ := git.Find(linkedDir)
	var pages []string
	for i := range maxReports + 2 {
		r := New(sessions.NewID("codex", fmt.Sprint(i)), "Codex", &verdict.Evidence{})
		page, err := r.Save([]git.Repo{repo, linked}[i%2])
		must(t, err)
		written := time.Unix(int64(i), 0)
		must(t, os.Chtimes(filepath.Join(filepath.Dir(page), "report.json"), written, written))
		pages = append(pages, page)
	}
	for i, page := range pages {
		if _, err := os.Stat(page); (err == nil) != (i >= 2) {
			t.Errorf("report %d: %v", i, err)
		}
	}
}

func TestASessionOutsideARepositoryIsReportedInTheHome(t *testing.T) {
	dir := t.TempDir()
	log := filepath.Join(dir, "log.jsonl")
	const record = `{"type":"assistant","message":{"content":[{"type":"text","text":"Tests pass."}]}}`
	must(t, os.WriteFile(log, []byte(record), 0o600))
	place := sessions.Place{ID: "claude:s1", Folder: dir, Transcript: log}
	page, err := ForPlace(t.Context(), home.Dir(dir), "Claude Code", claude.Agent().Logs, place)
	must(t, err)
	text, _ := os.ReadFile(page)
	if page != filepath.Join(dir, "reports/claude-s1/report.html") || !strings.Contains(string(text), "no run found") {
		t.Errorf("%s holds %s", page, text)
	}
}

func TestHomeIsMaskedOnlyAsAWholeName(t *testing.T) {
	if got := (mask{"/home/al"}).line("/home/al/x /home/alice '/home/al'"); got != "~/x /home/alice '~'" {
		t.Errorf("got %q", got)
	}
}

// Whatever a log holds, it adds no element to the page, no line of its own to the text, and no control character anywhere.
func FuzzLogTextStaysText(f *testing.F) {
	for _, seed := range []string{
		"<img src=x onerror=alert(1)>", "</pre></title><script>", "a\nClaims\n", "\x1b[2J\u202e", "````\n# x", "\xff",
	} {
		f.Add(seed)
	}
	written := func(t *testing.T, text string, format Format) string {
		command := &verdict.Command{Line: text, Folder: text, Output: text, Subagent: text}
		command.Runs = []*verdict.Run{
			{Command: command, Kinds: []sessions.Check{sessions.Tests}, Text: text, Result: verdict.Failed},
		}
		edits := []*verdict.Edit{{Path: text, By: text}}
		var document strings.Builder
		must(t, New(sessions.ID("claude:"+text), "Claude Code", &verdict.Evidence{
			Folder: "/" + text, Commands: []*verdict.Command{command}, Edits: edits,
			Unread: []string{text}, Gaps: []verdict.Gap{{Quote: text}},
			Claims: []verdict.Claim{{
				Kind: sessions.Tests, Verdict: sessions.Stale,
				Quote: text, Reason: text, Runs: command.Runs, Edits: edits,
			}},
		}).Write(&document, format))
		return document.String()
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = "x" + text
		if got, want := strings.Count(written(t, text, HTML), "<"), strings.Count(written(t, "x", HTML), "<"); got != want {
			t.Errorf("%d tags, want %d", got, want)
		}
		if strings.Count(written(t, text, Text), "\nClaims\n") != 1 {
			t.Error("the log wrote a heading")
		}
		for _, format := range Formats() {
			if strings.ContainsAny(written(t, text, format), "\x1b\x00\r\u202e") {
				t.Errorf("a control character in %s", format)
			}
		}
	})
}

// BenchmarkReport masks and saves a report that is as long as one can be.
func BenchmarkReport(b *testing.B) {
	repo := runGit(b, b.TempDir(), "init")
	var shown verdict.Evidence
	for range maxCommands {
		output := strings.Repeat("=== RUN   TestCart\n--- PASS: TestCart (0.00s)\n", 26)
		shown.Commands = append(shown.Commands, &verdict.Command{Line: "go test -v ./...", Output: output})
		shown.Edits = append(shown.Edits, &verdict.Edit{Path: "internal/cart/cart.go", By: "Edit"})
	}
	for b.Loop() {
		_, err := New("claude:s1", "Claude Code", &shown).Save(repo)
		must(b, err)
	}
}
