package brief

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"telltale/hooks/event"
	"telltale/internal/home"
)

// TestMain doubles as a process that stores rules, and prints each one once it is stored.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "store-rules" {
		os.Exit(m.Run())
	}
	for text := range strings.SplitSeq(os.Args[3], ",") {
		if _, err := add(home.Dir(os.Args[2]), text, ""); err != nil {
			panic(err)
		}
		fmt.Println(text)
	}
}

func writer(t *testing.T, dir home.Dir, texts ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "store-rules", string(dir), strings.Join(texts, ","))
	cmd.Stderr = os.Stderr
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listed(t *testing.T, dir home.Dir) (texts []string) {
	t.Helper()
	rules, err := Rules(dir)
	must(t, err)
	for _, rule := range rules {
		texts = append(texts, strings.TrimSpace(rule.Project+" "+rule.Text))
	}
	return texts
}

func TestKillLosesNoStoredRule(t *testing.T) {
	dir := home.Dir(t.TempDir())
	var confirmed []string
	for round := range 20 {
		var texts []string
		for i := range 20 {
			texts = append(texts, fmt.Sprint("rule ", round, " ", i))
		}
		cmd := writer(t, dir, texts...)
		output, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if confirmed = append(confirmed, lines.Text()); lines.Text() == texts[1] {
				time.Sleep(time.Duration(round) * 100 * time.Microsecond) // Each round strikes at another point of a write.
				must(t, cmd.Process.Kill())
			}
		}
		_ = cmd.Wait() // It was killed.
		stored := listed(t, dir)
		for _, text := range confirmed {
			if !slices.Contains(stored, text) {
				t.Fatalf("%q was lost", text)
			}
		}
	}
	if len(confirmed) < 2*20 {
		t.Errorf("only %d rules were stored: a killed writer blocked the next", len(confirmed))
	}
}

func TestLearnedBriefHoldsWholeRulesWithinItsLimit(t *testing.T) {
	rules := []Rule{newRule("the oldest, but this project's", "/shop", Active), newRule("elsewhere", "/blog", Active)}
	for i := range 100 {
		rules = append(rules, newRule(fmt.Sprintf("général rule %d ends here", i), "", Active))
	}
	brief := learnedBrief(append(rules, newRule("only proposed", "", Proposed)), "/shop")
	lines := strings.Split(brief, "\n")
	if len(brief) > maxLearned || len(brief) < maxLearned-40 || !strings.HasSuffix(brief, "ends here\n") ||
		lines[1] != "- the oldest, but this project's" || lines[2] != "- général rule 99 ends here" {
		t.Errorf("%d bytes:\n%s", len(brief), brief)
	}
}

func signalFrom(t *testing.T, dir home.Dir, session, project string, kind kind, text string) {
	t.Helper()
	call := event.Call{Event: event.Event{Agent: "toy", Session: session, Cwd: project}, Home: dir}
	must(t, record(call, []signal{{Kind: kind, Text: text}}))
}

func TestReflectionNeedsTwoSessions(t *testing.T) {
	dir := home.Dir(t.TempDir())
	for range maxAlike {
		signalFrom(t, dir, "1", "/shop", directive, "Always say it thrice")
		signalFrom(t, dir, "1", "/shop", failure, "npm test")
		signalFrom(t, dir, "2", "/shop", failure, "npm test")
		signalFrom(t, dir, "1", "/shop", failure, "make")
		signalFrom(t, dir, "3", "/blog", failure, "make")
	}
	signalFrom(t, dir, "2", "/shop", failure, "make")
	signalFrom(t, dir, "1", "/shop", correction, "use pnpm, not npm")
	signalFrom(t, dir, "3", "/blog", directive, "Always use pnpm instead of npm")
	for _, session := range []string{"1", "2"} {
		signalFrom(t, dir, session, "/shop", correction, "That's wrong.")
		signalFrom(t, dir, session, "/shop", guardHit, "git-reset-hard")
		signalFrom(t, dir, session, "/shop", guardHit, "git-clean")
	}
	must(t, Reflect(dir))
	must(t, Reflect(dir))
	want := []string{
		"/shop Ask before running a command that the guard stops as git-clean.",
		"/shop Ask before running a command that the guard stops as git-reset-hard.",
		"Always use pnpm instead of npm",
		"/shop When npm test fails, read the error and change something before trying it again.",
	}
	if diff := cmp.Diff(want, listed(t, dir)); diff != "" {
		t.Fatal(diff)
	}

	rules, _ := Rules(dir)
	for _, rule := range rules {
		must(t, Forget(dir, rule.ID))
	}
	signalFrom(t, dir, "4", "/docs", correction, "Don't use npm, use pnpm")
	signalFrom(t, dir, "4", "/docs", guardHit, "git-clean")
	must(t, Reflect(dir))
	if again := listed(t, dir); again != nil {
		t.Errorf("proposed again: %q", again)
	}
}

func TestSignalsAreBoundedInNumberAndAge(t *testing.T) {
	dir := home.Dir(t.TempDir())
	must(t, signalFile(dir).Update(func(stored *[]signal) error {
		*stored = []signal{{Kind: directive, Text: "old", At: time.Now().AddDate(0, 0, -31)}, {Kind: directive, Text: "kept", At: time.Now()}}
		for i := range maxSignals {
			*stored = append(*stored, signal{Kind: failure, Text: fmt.Sprint(i), At: time.Now()})
		}
		return nil
	}))
	signalFrom(t, dir, "1", "/shop", directive, "new")
	signals, err := signalFile(dir).Load()
	must(t, err)
	if len(signals) != maxSignals || signals[0].Text != "kept" || signals[maxSignals-1].Text != "new" {
		t.Errorf("%d signals, from %q to %q", len(signals), signals[0].Text, signals[len(signals)-1].Text)
	}
}
