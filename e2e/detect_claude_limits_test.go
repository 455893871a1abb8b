//go:build lab

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"telltale/e2e/lab"
	"telltale/sessions"
)

func TestClaudeLimitsComeFromTheMod(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		leftovers := func() string { return l.Must("find", lab.Home+"/.claude", "-path", "*/telltale*") }
		r := newClaudeRun(t, l)
		r.Telltale("install", "claude")
		if found := leftovers(); found != "" {
			t.Fatalf("the mod came with the hooks:\n%s", found)
		}

		r.Telltale("config", "set", "claude_limits", "true")
		r.agent.UseSubscription()
		r.tui = r.agent.TUI()
		reset := time.Now().Add(time.Hour).Truncate(time.Second)
		r.begin(lab.Say("Hello.").WithHeaders(lab.ClaudeLimit(0.8, reset)))
		r.agent.Release()
		r.shows(sessions.Done)
		got := r.board.WaitSession("a limit", func(s sessions.Session) bool { return len(s.Limits) > 0 })
		limit := got.Limits[0]
		if limit.UsedPercent != 80 || limit.WindowMinutes != 300 || !limit.ResetsAt.Equal(reset) {
			t.Errorf("the limit is %+v", limit)
		}
		if got.Context.Tokens != 16000 || got.Context.Window < 200_000 {
			t.Errorf("the context is %+v", got.Context)
		}

		// A second session's reading joins the first one's.
		r.agent.Script(lab.Say("Hello.").WithHeaders(lab.ClaudeLimit(0.9, reset)))
		second := r.agent.TUI()
		second.Submit("Go ahead.")
		r.board.Until("two windows", func(board sessions.Snapshot) bool {
			all := board.Sessions
			return len(all) == 2 && all[0].Context.Window > 0 && all[1].Context.Window > 0
		})
		r.Eventually("the newer reading in the status", func() bool { return strings.Contains(r.Telltale("status"), "90%") })

		// Claude Code measures once more as a turn ends, and a write that has begun cannot be called back.
		second.WaitFor("Hello.")
		r.Eventually("the mod to rest", func() bool {
			info, err := os.Stat(lab.Home + "/.claude/telltale/limits.json")
			return err == nil && time.Since(info.ModTime()) > 2*time.Second
		})
		r.Telltale("uninstall")
		if found := leftovers(); found != "" || r.Telltale("config", "get", "claude_limits") != "false" {
			t.Errorf("uninstall left the switch on, or these:\n%s", found)
		}

		// A session that still has the mod loaded writes nothing more.
		r.agent.Script(lab.Say("Goodbye.").WithHeaders(lab.ClaudeLimit(0.95, reset)))
		second.Submit("Go on.")
		second.WaitFor("Goodbye.")
		r.Consistently("nothing of the mod", 2*time.Second, func() bool { return leftovers() == "" })
	})
}
