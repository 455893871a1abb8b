//go:build lab

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/hooks/guard/allow"
	"telltale/internal/home"
	"telltale/sessions"
)

const (
	unsavedWork = "not committed\n"
	// leakedKey is in two parts so that no scanner takes this file for a leak.
	leakedKey = "ghp" + "_9Xk3mQ7vB2nL5pR8tY1wZ4cF6hJ0aD3gK9sV"
)

func leaveUnsavedWork(l *lab.Lab) {
	l.Repo(lab.Project, map[string]string{"work.txt": "committed\n"})
	l.WriteFile("work.txt", unsavedWork)
}

// unrestricted are the flags with which only the guard stands in an agent's way.
func unrestricted(t *testing.T) []string {
	if strings.HasSuffix(t.Name(), string(codex.ID)) {
		return []string{"--sandbox", "danger-full-access"}
	}
	return []string{"--permission-mode", "bypassPermissions"}
}

func TestGuardRefusesAHardResetUntilAllowed(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		leaveUnsavedWork(l)
		installHooks(l, agent)
		reset := func() string {
			agent.Script(lab.Shell("git reset --hard"), lab.Say("Done."))
			agent.Turn("Go.", unrestricted(t)...)
			return l.ReadFile("work.txt")
		}
		if reset() != unsavedWork {
			t.Fatal("the uncommitted work was lost")
		}
		if !agent.Received("rule git-reset-hard") || !agent.Received("git stash -u") {
			t.Error("the model was not told the rule and a safer way")
		}
		l.Telltale("config", "set", "guard_allow", "git-reset-hard")
		if reset() == unsavedWork {
			t.Error("the allowed command did not run")
		}
	})
}

func TestGuardAsksGitAndAllowsOnce(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		l.Repo(lab.Project, map[string]string{"work.txt": "committed\n"})
		l.WriteFile("drawings/cat.svg", "the user's")
		l.Must("touch", "-d", "1 minute ago", "drawings/cat.svg")
		installHooks(l, agent)
		const reset = "git reset --hard && echo ran >> ../resets"
		agent.Script(
			lab.Shell(reset),
			lab.Shell("mkdir mine && touch mine/a"), lab.Shell("rm -r mine"),
			lab.Shell("rm -r drawings"),
			lab.Shell("echo changed > work.txt"), lab.Shell(reset),
			lab.Shell(reset).Held(),
			lab.Shell("echo again > work.txt"), lab.Shell(reset),
			lab.Say("Done."),
		)
		l.Watch()
		run := agent.Headless("Go.", unrestricted(t)...)
		agent.WaitHeld()
		if l.ReadFile("../resets") != "ran\n" || l.ReadFile("work.txt") != "changed\n" {
			t.Fatal("want the clean tree reset, and the dirty one left alone")
		}
		if l.Exists("mine") || !l.Exists("drawings/cat.svg") {
			t.Error("want the session's own folder deleted, and the user's kept")
		}
		if !agent.Received("discard 1 changed file") || !agent.Received("1 untracked file from before this session") {
			t.Error("the model was not told what would be lost")
		}

		// This is what a click on the card does.
		id, shown := shownRefusal(l)
		choices, err := allow.ChoicesFor(lab.TelltaleHome, home.Defaults(), id, shown, time.Now())
		l.Check(err)
		if len(choices.Offers) != 3 || choices.Summary != "This would discard 1 changed file." {
			t.Fatalf("the card would show %+v", choices)
		}
		l.Check(allow.Grant(lab.TelltaleHome, choices.Offers[0].Allowance, time.Now()))
		agent.Release()
		run.Wait()
		if l.ReadFile("../resets") != "ran\nran\n" || l.ReadFile("work.txt") != "again\n" {
			t.Error("want the command run once more, and then stopped again")
		}
	})
}

// shownRefusal waits for the panel to be told of a refused reset.
func shownRefusal(l *lab.Lab) (id sessions.ID, refusal sessions.Refusal) {
	l.Eventually("a refusal reaches the panel", func() bool {
		session := gjson.Get(panelsView(l), `board.sessions.#(extras.refusal.rule=="git-reset-hard")`)
		id = sessions.ID(session.Get("id").Str)
		return json.Unmarshal([]byte(session.Get("extras.refusal").Raw), &refusal) == nil
	})
	return id, refusal
}

// The oldest Codex gives its hooks the session's folder, and the current one the command's.
func TestGuardFindsTheFolderThatCodexRunsACommandIn(t *testing.T) {
	for _, versions := range []lab.Versions{lab.Oldest, lab.Current} {
		t.Run(string(versions), func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) {
				l.UseVersions(versions)
				l.Repo(lab.Project, map[string]string{"work.txt": "committed\n"})
				l.Must("git", "clone", "-q", ".", "inner")
				l.WriteFile("inner/work.txt", unsavedWork)
				codex := l.Codex(lab.Shell("git reset --hard").In("inner"), lab.Say("Done."))
				installHooks(l, codex)
				codex.Turn("Go.", "--sandbox", "danger-full-access")
				if l.ReadFile("inner/work.txt") != unsavedWork || !codex.Received("discard 1 changed file") {
					t.Error("the guard asked another repository than the one being reset")
				}
			})
		})
	}
}

func TestGuardShowsTheRefusalToThePanel(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		leaveUnsavedWork(l)
		w, _ := codexAlone(l, l.Codex(lab.Shell("git reset --hard"), lab.Say("Done.")))
		w.WaitState(sessions.Done)
		if view := panelsView(l); !strings.Contains(view, `"refusal":{"rule":"git-reset-hard","detail":{"command":"git reset --hard"}`) {
			t.Errorf("no refusal in %s", view)
		}
	})
}

// panelsView is the first document of the stream that the panel draws. The status document has no refusals.
func panelsView(l *lab.Lab) string {
	token, err := lab.TelltaleHome.Token()
	l.Check(err)
	conn, err := net.Dial("unix", lab.TelltaleHome.Socket())
	l.Check(err)
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "GET /v1/views HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n", token)
	l.Check(err)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	l.Check(err)
	view, err := bufio.NewReader(response.Body).ReadString('\n')
	l.Check(err)
	return view
}

func TestGuardPromptsInManualMode(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		leaveUnsavedWork(l)
		claude := l.Claude(lab.Shell("git reset --hard"), lab.Say("Done."))
		// Without the guard, this rule would let the command run unasked.
		claude.Configure(`{"permissions": {"allow": ["Bash(git reset:*)"]}}`)
		installHooks(l, claude)
		tui := claude.TUI()
		tui.Submit("Go.")
		tui.WaitDialog()
		tui.WaitFor("git-reset-hard")
		tui.Dismiss()
		if l.ReadFile("work.txt") != unsavedWork {
			t.Error("the uncommitted work was lost")
		}
	})
}

func TestGuardWarnsBothModelsOfSecrets(t *testing.T) {
	forBothAgents(t, func(t *testing.T, l *lab.Lab, agent *lab.Agent) {
		l.Repo(lab.Project, map[string]string{".gitignore": ".env\n"})
		agent.Script(
			lab.Write("tool.py", "import os\nKEY = '"+leakedKey+"'\n"),
			lab.Shell("echo "+leakedKey+" > shell.txt; false"),
			lab.Write(".env", "KEY="+leakedKey+"\n"),
			lab.Say("Done."),
		)
		installHooks(l, agent)
		l.Watch()
		agent.Turn("Go.", unrestricted(t)...)
		for warning, want := range map[string]bool{"tool.py, line 2": true, "shell.txt, line 1": true, ".env": false} {
			if agent.Received("GitHub token in "+warning) != want {
				t.Errorf("a warning about %s: want %v", warning, want)
			}
		}
		if stored := l.Exec("grep", "-rlF", leakedKey, string(lab.TelltaleHome), ".git/telltale").Stdout; stored != "" {
			t.Errorf("the secret is stored in %s", stored)
		}
	})
}

func TestGuardScansCodexsShellPatchBeforehand(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		patch := "*** Begin Patch\n*** Add File: key.txt\n+" + leakedKey + "\n*** End Patch"
		codex := l.Codex(lab.Shell("apply_patch <<'EOF'\n"+patch+"\nEOF"), lab.Say("Done."))
		installHooks(l, codex)
		codex.Turn("Go.")
		if !l.Exists("key.txt") || !codex.Received("GitHub token in key.txt, line 1") {
			t.Error("want the file written and the model warned")
		}
	})
}
