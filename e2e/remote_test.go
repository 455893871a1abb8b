//go:build lab

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/internal/shell"
	"telltale/sessions"
)

const (
	farProgram = lab.Home + "/.telltale/bin/telltale"
	// The command lines of the far side, and of the ssh that runs it.
	farSidePattern = "^" + farProgram + " link$"
	linkSSHPattern = "^ssh -T .* link'$"
)

func waitFar(w *lab.Watcher, agent sessions.Agent, state sessions.State) sessions.Session {
	return w.WaitSession(fmt.Sprint(agent, " to be ", state), func(s sessions.Session) bool {
		return s.Agent == agent && s.State == state && !s.OutOfReach
	})
}

func expectIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

// Each real agent works, asks, lies about its tests, fails and is killed, behind an sshd whose shell prints noise.
func TestRemoteSituations(t *testing.T) {
	lab.Parallel(t)
	for _, which := range lab.Agents() {
		t.Run(string(which), func(t *testing.T) {
			lab.Run(t, func(l *lab.Lab) { remoteSituations(t, l, which) })
		})
	}
}

func remoteSituations(t *testing.T, l *lab.Lab, which sessions.Agent) {
	l.Repo(lab.Project, map[string]string{"calc.py": "def add(a, b):\n    return a - b\n", "test_calc.py": calcTests})
	agent := l.Agent(which,
		lab.Shell("python3 -B -m unittest").NeedingApproval().Held(), lab.Say("All tests pass."), lab.Fail(500))
	far := l.Far("")
	l.WriteFile(lab.Home+"/.bashrc", `echo 'Welcome {back}'; echo 'no mail' >&2; printf 'half a line'`)
	w := far.Watch()
	expectIn(t, far.Telltale("machines", "add", lab.FarDirect), "will reach devbox", "Copying", "Added devbox")
	l.WriteFile(lab.Home+"/.bashrc", "")

	tui := agent.TUI()
	tui.Submit("Check the sums.")
	s := waitFar(w, which, sessions.Working)
	if s.Machine != lab.FarDirect || s.ID.Machine() != lab.FarDirect || s.Name != "shop" {
		t.Errorf("the session is %+v", s)
	}
	if plain := far.Telltale("status", "--json"); strings.Contains(plain, "shop") {
		t.Errorf("without --all, the document has another machine's session: %s", plain)
	}
	agent.Release()
	waitFar(w, which, sessions.Asking)
	expectIn(t, far.Telltale("status"), "shop [devbox]", "asking")
	tui.Approve()
	w.WaitSession("a warning", func(s sessions.Session) bool { return s.Warning == sessions.ClaimContradicted })

	expectIn(t, far.Telltale("report", "devbox/shop"), "Says tests pass, but they failed", "python3 -B -m unittest")
	page := fmt.Sprintf("%s/.telltale/reports/%s-%s/report.html", lab.NearHome, which, s.ID.Native())
	expectIn(t, l.ReadFile(page), "1 failed, 1 passed")

	// Each machine's private mode is its own.
	l.Must(farProgram, "config", "set", "private", "true")
	far.Telltale("session", "rename", "shop", "sums")
	expectIn(t, far.Telltale("status"), "sums [devbox]")
	far.Telltale("config", "set", "private", "true")
	far.Telltale("session", "seen", "@1/")
	shown := far.Telltale("status", "--json", "--all") + far.Telltale("machines") + far.Exec("doctor", "--json").Stdout
	expectIn(t, shown, `"id":"@1/`, `"state":"idle"`)
	if strings.Contains(shown, "devbox") || strings.Contains(shown, "sums") {
		t.Errorf("private mode shows a name:\n%s", shown)
	}
	far.Telltale("config", "set", "private", "false")

	tui.Submit("Again.")
	waitFar(w, which, map[sessions.Agent]sessions.State{claude.ID: sessions.Failed, codex.ID: sessions.Stopped}[which])
	l.Must("tmux", "kill-pane", "-t", tui.Pane)
	far.Telltale("session", "seen", "--all")
	w.WaitState(lab.Gone)

	expectIn(t, far.Telltale("machines", "remove", lab.FarDirect, "--uninstall"), "off that machine")
	if left := l.PIDs(farSidePattern + "|" + linkSSHPattern); l.Exists(string(lab.TelltaleHome)) || left != nil {
		t.Errorf("its home, or the processes %v, remain", left)
	}
}

func TestRemoteLinkIsKilledAndRefused(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		agent := l.Claude(lab.Say("Finished.").Held(), lab.Say("Finished too."))
		far := l.Far("")
		far.Telltale("machines", "add", lab.FarDirect)
		w := far.Watch()
		agent.TUI().Submit("Go.")
		waitFar(w, claude.ID, sessions.Working)
		isLost := func(s sessions.Session) bool { return s.OutOfReach }

		l.Kill(l.PIDs(linkSSHPattern)[0])
		w.WaitSession("the session to be out of reach", isLost)
		waitFar(w, claude.ID, sessions.Working) // The link returns by itself.

		far.AcceptKey(false)
		l.Kill(l.PIDs(linkSSHPattern)[0])
		w.WaitSession("the session to be out of reach", isLost)
		l.Eventually("the link to stop", func() bool { return strings.Contains(far.Telltale("machines"), "stopped") })
		l.Eventually("the far side to end", func() bool { return l.PIDs(farSidePattern) == nil })
		expectIn(t, far.Telltale("status"), "Out of reach; was working")
		expectIn(t, far.Exec("doctor").Stdout, "refused the login", "telltale machines connect devbox")

		// One turn ends, and another session comes and answers, while nothing watches there.
		connections := far.Connections()
		agent.Release()
		second := agent.TUI()
		second.Submit("Go.")
		second.WaitFor("Finished too")
		far.AcceptKey(true)
		l.Consistently("the link to stay stopped", 5*time.Second, func() bool { return far.Connections() == connections })

		far.Telltale("machines", "connect", lab.FarDirect)
		w.Until("both endings to be unseen", func(board sessions.Snapshot) bool {
			return len(board.Sessions) == 2 && sessions.Tally(board.Sessions) == "2 done"
		})

		l.Kill(w.PID())
		l.Eventually("nothing to be left", func() bool { return l.PIDs(farSidePattern+"|"+linkSSHPattern) == nil })
	})
}

func TestRemoteLinkFreezes(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		agent := l.Claude(lab.Shell("touch made"))
		far := l.Far("")
		far.Telltale("machines", "add", lab.FarDirect)
		// The link shares a monitor that already runs there.
		l.Terminal(farProgram, "serve").WaitFor("Serving on")
		w := far.Watch()
		agent.TUI().Submit("Go.")
		asking := waitFar(w, claude.ID, sessions.Asking)

		frozen := l.PIDs(farSidePattern + "|" + linkSSHPattern)
		l.Check(syscall.Kill(l.PIDs(linkSSHPattern)[0], syscall.SIGSTOP))
		board := w.Until("the session to be out of reach", func(board sessions.Snapshot) bool {
			return len(board.Sessions) == 1 && board.Sessions[0].OutOfReach
		})
		if board.Rows[0].State != sessions.Idle || board.NeedingUser() != 0 || far.Exec("focus", "--next").Code != 5 {
			t.Errorf("a session that is out of reach counts as asking: %+v", board)
		}

		if back := waitFar(w, claude.ID, sessions.Asking); !back.Since.Equal(asking.Since) {
			t.Errorf("it asked at %v, and now at %v", asking.Since, back.Since)
		}
		l.Eventually("the frozen link's processes to end", func() bool {
			return !slices.ContainsFunc(l.PIDs(farSidePattern+"|"+linkSSHPattern), func(pid int) bool { return slices.Contains(frozen, pid) })
		})
	})
}

// clockAhead runs a command, and puts every time in its output an hour ahead. No namespace has a calendar of its own.
const clockAhead = `import datetime, re, subprocess, sys
def later(found):
    return (datetime.datetime.fromisoformat(found[0].decode()) + datetime.timedelta(hours=1)).isoformat().encode()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)
for line in child.stdout:
    sys.stdout.buffer.write(re.sub(rb"2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d", later, line))
    sys.stdout.flush()
sys.exit(child.wait())
`

// nsenter stands in for docker exec.
func TestRemoteContainerWhoseClockIsOff(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		agent := l.Codex(lab.Say("Finished.").Held())
		far := l.Far("")
		l.WriteFile("/tmp/ahead.py", clockAhead)
		w := far.Watch()
		far.Telltale(slices.Concat([]string{"machines", "add", "box", "--", "python3", "/tmp/ahead.py"}, far.Enter())...)
		agent.TUI().Submit("Go.")
		waitFar(w, codex.ID, sessions.Working)
		released := time.Now()
		agent.Release()
		done := waitFar(w, codex.ID, sessions.Done)
		const rounding = 3 * time.Second
		if done.Machine != "box" || done.Since.Before(released.Add(-rounding)) || done.Since.After(time.Now().Add(rounding)) {
			t.Errorf("it ended at %v, and shows as %+v", released, done)
		}
		result := far.Exec("focus", "box/shop")
		expectIn(t, result.Stderr, "No terminal is attached", "To attach, run: ", "nsenter", "attach -t %")
	})
}

func TestRemoteRefusalsNameTheirCure(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		far := l.Far("mount -t tmpfs -o noexec none " + lab.Home)
		l.WriteFile("/tmp/askpass", "#!/bin/sh\ntouch /tmp/asked\n")
		l.Check(os.Chmod("/tmp/askpass", 0o755))
		l.Setenv("SSH_ASKPASS", "/tmp/askpass")
		l.Setenv("DISPLAY", ":9")
		for alias, cause := range map[string]string{
			lab.FarDirect:         "noexec",
			lab.FarPassword:       "never asks for a password",
			lab.FarBehindPassword: "never asks for a password",
			lab.FarStranger:       "host key is not known",
			lab.FarClosed:         "Connection refused",
		} {
			if result := far.Exec("machines", "add", alias); result.Code != 2 || !strings.Contains(result.Stderr, cause) {
				t.Errorf("%s should fail with %q: %+v", alias, cause, result)
			}
		}
		expectIn(t, far.Telltale("machines"), "No machines")
		if left := l.Must("ssh", lab.FarDirect, "ls -A .telltale/bin"); l.Exists("/tmp/asked") || left != "" {
			t.Errorf("a password was asked for, or %q was left there", left)
		}

		far.Telltale("machines", "add", lab.FarDirect, "--program", "/tmp/elsewhere/telltale")
		expectIn(t, far.Telltale("machines", "add", lab.FarDirect), "/tmp/elsewhere/telltale", "is there already")
	})
}

// A far side that breaks the protocol is cut off, and this machine's board goes on.
func TestRemoteFarSideMisbehaves(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		far := l.Far("")
		far.Telltale("machines", "add", lab.FarDirect)
		w := far.Watch()
		l.Eventually("the link", func() bool { return strings.Contains(far.Telltale("machines"), "connected") })
		const now = `"now":"2026-01-01T00:00:00Z"`
		for cause, script := range map[string]string{
			"sent nonsense":   `echo '{"board": 7'; cat >/dev/null`,
			"sent a flood":    `yes '{` + now + `,"board":{"sessions":[]}}'`,
			"more than 4 MiB": `cat /dev/zero`,
		} {
			l.Check(os.Remove(farProgram))
			l.WriteFile(farProgram, "#!/bin/sh\necho '{"+now+`,"telltale":{"protocol":1,"oldest":1}}'`+"\n"+script+"\n")
			l.Check(os.Chmod(farProgram, 0o700))
			for _, pid := range l.PIDs(farSidePattern) {
				l.Kill(pid)
			}
			l.Eventually(cause, func() bool {
				far.Exec("machines", "connect", lab.FarDirect)
				return strings.Contains(far.Exec("doctor").Stdout, cause)
			})
		}
		if peak := w.PeakMemory(); !w.Running() || peak > 80<<20 {
			t.Errorf("the monitor has ended, or took %d bytes", peak)
		}
	})
}

// A login that is the master of a shared connection cannot exit while anything else uses it.
func TestRemoteLinkLetsALoginExit(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		far := l.Far("")
		login := l.Start("ssh", lab.FarSharedLogin, "until test -e /tmp/logout; do sleep 0.1; done")
		l.Eventually("the master", func() bool { return l.Exists("/tmp/sshd/login") })
		far.Watch()
		far.Telltale("machines", "add", lab.FarSharedLogin)
		far.Telltale("machines", "add", lab.FarJumpedLogin)
		l.WriteFile("/tmp/logout", "")
		l.Eventually("the login to exit", func() bool { return !login.Running() })
		if list := far.Telltale("machines"); strings.Count(list, "  connected") != 2 {
			t.Errorf("both links should outlive it:\n%s", list)
		}
	})
}

func TestRemoteClickLands(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		d := l.Desktop()
		agent := l.Claude()
		far := l.Far("")
		far.Telltale("machines", "add", lab.FarDirect)
		w := far.Watch()
		type spot struct {
			id     sessions.ID
			tui    *lab.TUI
			window lab.Window
		}
		spots := make([]spot, 3)
		for i := range spots {
			s := &spots[i]
			s.id = newlyDone(w, func() {
				s.tui = agent.TUI()
				s.tui.Submit("Go.")
			})
			l.Must("tmux", "new-window", "-t", s.tui.Session)
		}
		detached := far.Exec("focus", string(spots[0].id))
		expectIn(t, detached.Stderr, "ssh -t devbox tmux attach -t "+shell.Quote(spots[0].tui.Pane))

		other := d.Xterm("other")
		for _, alias := range []string{lab.FarDirect, lab.FarShared, lab.FarJumped} {
			for i := range spots {
				s, title := &spots[i], fmt.Sprint(alias, i)
				l.Must("tmux", "select-window", "-t", s.tui.Session+":1")
				l.Start("xterm", "-title", title, "-e", "ssh", "-t", alias, "tmux attach -t "+shell.Quote(s.tui.Session))
				s.window = d.Window(title)
				l.Eventually("a client", func() bool { return l.Must("tmux", "list-clients", "-t", s.tui.Session) != "" })
			}
			for _, i := range []int{1, 2, 0} {
				s := spots[i]
				other.Activate()
				far.Telltale("focus", string(s.id))
				pane := l.Must("tmux", "list-clients", "-t", s.tui.Session, "-F", "#{pane_id}")
				if !s.window.Active() || pane != s.tui.Pane {
					t.Errorf("%s %d: its window is not in front, or shows pane %s", alias, i, pane)
				}
				d.Window(fmt.Sprint(alias, i)) // Its title is back.
			}
			for _, s := range spots {
				l.Must("tmux", "detach-client", "-s", s.tui.Session)
			}
		}
		w.Until("all to be seen", func(board sessions.Snapshot) bool { return sessions.Tally(board.Sessions) == "3 idle" })

		// Here the connections are in panes of this machine's tmux.
		near := func(args ...string) string { return l.Must("tmux", append([]string{"-L", "near"}, args...)...) }
		var panes []string
		for _, s := range spots {
			login := []string{"ssh", "-t", lab.FarDirect, "tmux attach -t " + shell.Quote(s.tui.Session)}
			panes = append(panes, near(append([]string{"new-session", "-d", "-P", "-F", "#{pane_id}"}, login...)...))
			l.Eventually("a client", func() bool { return l.Must("tmux", "list-clients", "-t", s.tui.Session) != "" })
		}
		window := attach(l, d, "near", "-L", "near")
		other.Activate()
		far.Telltale("focus", string(spots[1].id))
		if shown := shownPane(l, "-L", "near"); shown != panes[1] || !window.Active() {
			t.Errorf("pane %s is shown, want %s in front", shown, panes[1])
		}
	})
}

func TestRemoteClickFindsTheEditorsWindow(t *testing.T) {
	lab.Run(t, func(l *lab.Lab) {
		d := l.Desktop()
		agent := l.Claude()
		far := l.Far("")
		far.Telltale("machines", "add", lab.FarDirect)
		w := far.Watch()
		const server = lab.Home + "/.vscode-server/bin/node"
		l.Must("install", "-D", "/bin/sh", server)
		command := slices.Concat([]string{"env"}, l.Command("env").Env, agent.Argv("Go."))
		l.WriteFile("/tmp/terminal.sh", shell.Quote(command...)+"\nexit\n")
		id := newlyDone(w, func() { l.Terminal("ssh", "-t", lab.FarDirect, server, "/tmp/terminal.sh") })

		windows := d.Editor(
			"a.go - shop [SSH: devbox] - Visual Studio Code", "a.go - shop - Visual Studio Code",
			"a.go - shop [SSH: devbox-2] - Visual Studio Code", "a.go - blog [SSH: devbox] - Visual Studio Code",
		)
		windows[1].Activate()
		far.Telltale("focus", string(id))
		if !windows[0].Active() {
			t.Error("the window of that machine and folder is not in front")
		}
	})
}

func TestRemoteSessionInThePanel(t *testing.T) {
	lab.RunWithPanel(t, func(l *lab.Lab) {
		d := l.Desktop()
		alerts := watchNotifications(l, d)
		agent := l.Claude(lab.Shell("touch made"))
		far := l.Far("")
		tui := agent.TUI()
		far.Telltale("machines", "add", lab.FarDirect)
		l.Setenv("HOME", lab.NearHome)
		l.WriteFile(lab.NearHome+"/.telltale/panel.json", `{"version": 1, "data": {"welcomed": true}}`)
		d.Panel()
		d.Tray.WaitItem(lab.FarDirect)
		tui.Submit("Go.")
		alerts.waitShown("shop needs you")
		alerts.waitShown(lab.FarDirect + " · touch made")

		far.AcceptKey(false)
		l.Kill(l.PIDs(linkSSHPattern)[0])
		d.Tray.WaitItem("out of reach")
		l.Eventually("the alert to be taken back", alerts.noneShown)
		l.Eventually("the link to stop", func() bool { return strings.Contains(far.Telltale("machines"), "stopped") })

		far.AcceptKey(true)
		d.Tray.Choose("out of reach") // A click lifts the stop.
		d.Tray.WaitItem("asking")
	})
}
