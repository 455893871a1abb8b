package focus

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"telltale/agents"
	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

const (
	tmuxAnswer    = "pane 70 $0 @0 %0 zsh\npane 7 $1 @1 %1 ✳ fix it\npane 7 $2 @1 %1 ✳ fix it\n"
	wezTermAnswer = `[{"window_id": 0, "pane_id": 3, "workspace": "default", "title": "zsh", "tty_name": null},
		{"window_id": 1, "pane_id": 4, "workspace": "default", "title": "claude", "tty_name": "/dev/ttys004"}]`
	socketTable = `Num       RefCount Protocol Flags    Type St Inode Path
0000000000000000: 00000002 00000000 00010000 0001 01   512 /tmp/my 512 sock
0000000000000000: 00000003 00000000 00000000 0001 03   513 /tmp/accepted
0000000000000000: 00000002 00000000 00010000 0001 01   514 /tmp/another's
0000000000000000: 00000002 00000000 00010000 0001 01   515 @kitty-9
`
	lsofAnswer = "p40\nf3\nn->0x1f\nf6\nn/private/tmp/tmux-501/my sock\n"
)

func TestTmuxClientChoice(t *testing.T) {
	for name, test := range map[string]struct {
		clients, session string
		client           int
	}{
		"none":                            {"", "$1", 0},
		"one that shows it, however idle": {"client 10 $0 900 0 /dev/pts/1\nclient 11 $1 100 0 /dev/pts/2\n", "$1", 11},
		"one on a session that shares it": {"client 10 $0 900 0 /dev/pts/1\nclient 11 $2 100 0 /dev/pts/2\n", "$2", 11},
		"else the one used last":          {"client 10 $0 100 0 /dev/pts/1\nclient 11 $0 900 0 /dev/pts/2\n", "$1", 11},
	} {
		got := parseTmux(tmuxAnswer+test.clients, 7)
		if got.pane != (tmuxPane{test.session, "@1", "%1", "✳ fix it"}) || got.client.pid != test.client {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestListings(t *testing.T) {
	if got := parseWezTerm(wezTermAnswer, "/dev/ttys004"); got.pane.ID != 4 || got.windows != 2 || got.workspaces != 1 {
		t.Errorf("WezTerm: %+v", got)
	}
	if got := parseWezTerm(wezTermAnswer, ""); got.pane != nil {
		t.Errorf("a process with no tty was given the pane %+v", got.pane)
	}
	if got := parseSocketTable(socketTable, []string{"socket:[512]", "socket:[513]", "socket:[515]"}); !slices.Equal(got, []string{"/tmp/my 512 sock", "@kitty-9"}) {
		t.Errorf("the kernel's table: %q", got)
	}
	if got := parseLsofSockets(lsofAnswer); !slices.Equal(got, []string{"/private/tmp/tmux-501/my sock"}) {
		t.Errorf("lsof: %q", got)
	}
}

func FuzzListings(f *testing.F) {
	for _, seed := range []string{
		tmuxAnswer, wezTermAnswer, socketTable, lsofAnswer, listed([]string{"a"}, []string{"", "a"}),
		`{"windowsState": {"openedWindows": [{"folder": "file:///srv/shop"}]}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		found := append(parseSocketTable(answer, []string{"socket:[512]"}), parseLsofSockets(answer)...)
		found = append(found, parseTmux(answer, 7).pane.id)
		for _, w := range acrossSpaces(parseWindows(answer)).windows {
			found = append(found, w.title)
		}
		for _, text := range found {
			if !strings.Contains(answer, text) {
				t.Errorf("%q is not in the answer", text)
			}
		}
		parseWezTerm(answer, "/dev/ttys004")
		parseWindowsState([]byte(answer))
	})
}

func TestAnEditorIsItsOwnHost(t *testing.T) {
	sleep, err := exec.LookPath("sleep")
	if runtime.GOOS != linux || err != nil {
		t.Skip("only Linux names a process after the link that started it")
	}
	link := filepath.Join(t.TempDir(), "cursor")
	editor := exec.CommandContext(t.Context(), link, "600")
	editor.Args[0] = "sleep"
	if err := errors.Join(os.Symlink(sleep, link), editor.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = editor.Wait() })
	process, err := proc.Lookup(editor.Process.Pid)
	if s := findHost(process); err != nil || s.host.Name != proc.Cursor || !slices.Equal(s.owners, []int{process.PID}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

// oneSession is a board that remembers what was done to it.
type oneSession struct {
	api.Relayer
	place sessions.Place
	err   error
	acts  []sessions.Action
}

func (b *oneSession) Locate(context.Context, sessions.ID) (sessions.Place, error) {
	return b.place, b.err
}

func (b *oneSession) Act(_ context.Context, action sessions.Action) error {
	b.acts = append(b.acts, action)
	return nil
}

func TestAFailedClickMarksNothingSeen(t *testing.T) {
	for want, board := range map[reason]*oneSession{
		errEnded:     {place: sessions.Place{PID: os.Getpid(), Ticks: 1}}, // a reused pid
		errNoMonitor: {err: os.ErrClosed},
		"It runs on Codex's shared daemon, which does not say what window shows it.": {place: sessions.Place{ID: "codex:1", Surface: sessions.EditorExtension, Daemon: true}},
		"No Codex terminal is known to show it. Resume the session in one.":          {place: sessions.Place{ID: "codex:1", Surface: codex.CLI, Daemon: true, Folder: t.TempDir()}},
	} {
		if got := Session(t.Context(), known(), board, "claude:1"); got.Reach != Failed || got.Reason != string(want) || board.acts != nil {
			t.Errorf("got %+v and %v, want %q", got, board.acts, want)
		}
	}
	if got := Session(t.Context(), known(), &oneSession{err: sessions.ErrNoSession}, "claude:1"); got.Reason != string(errEnded) {
		t.Errorf("for a session that has left: %+v", got)
	}
}

func TestResumeCommandRunsInARealShell(t *testing.T) {
	dir := home.Resolve(t.TempDir())
	t.Setenv("HOME", dir)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	folder := filepath.Join(dir, "it's $(a) folder")
	write(t, folder+"/README", "")
	for _, agent := range []string{"claude", "codex"} {
		write(t, filepath.Join(dir, agent), "#!/bin/sh\necho \"$PWD|$CLAUDE_CONFIG_DIR$CODEX_HOME|$*\"")
	}
	for want, place := range map[string]sessions.Place{
		"||--resume 1; x":      {ID: "claude:1; x", AgentHome: dir + "/.claude"},
		"|/my home|--resume 1": {ID: "claude:1", AgentHome: "/my home"},
		"|/my home|resume 2":   {ID: "codex:2", AgentHome: "/my home"},
	} {
		place.Folder = folder
		shell := exec.Command("bash", "-c", known().ResumeCommand(place))
		shell.Env = []string{"PATH=" + os.Getenv("PATH")}
		if got, err := shell.Output(); string(got) != folder+want+"\n" {
			t.Errorf("%s printed %q, %v", known().ResumeCommand(place), got, err)
		}
	}
}

func TestShowingAMissingFolderDoesNotNameIt(t *testing.T) {
	err := ShowFolder(t.Context(), sessions.Place{Folder: filepath.Join(t.TempDir(), "shop")})
	if err == nil || strings.Contains(err.Error(), "shop") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkClick measures all that a click does before the window system acts, for a plain process and for a tmux pane.
func BenchmarkClick(b *testing.B) {
	socket := filepath.Join(b.TempDir(), "tmux")
	started, err := exec.Command("tmux", "-f", os.DevNull, "-S", socket, "new-session", "-d", "-P", "-F", "#{pane_pid}", "sleep 600").Output()
	if err != nil {
		b.Fatal("this needs tmux: ", err)
	}
	b.Cleanup(func() { _ = exec.Command("tmux", "-S", socket, "kill-server").Run() })
	var pane int
	_, _ = fmt.Sscan(string(started), &pane) // Lookup refuses 0.

	for name, pid := range map[string]int{"direct": os.Getpid(), "tmux": pane} {
		process, err := proc.Lookup(pid)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				plan := planAt(b.Context(), known(), sessions.Place{PID: pid, Ticks: process.Ticks, Folder: "/home/dev/shop"})
				if pid == pane && (len(plan.Steps) != 1 || plan.Steps[0].run(b.Context()) != nil) {
					b.Fatalf("the pane was not selected by %+v", plan)
				}
			}
		})
	}
}

func FuzzWorkspaceFile(f *testing.F) {
	f.Add(`{"folders": [{"path": "../shop"}, {"uri": "file:///srv/api"},]} // both`)
	f.Fuzz(func(t *testing.T, text string) {
		file := filepath.Join(t.TempDir(), "a.code-workspace")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, root := range readWorkspaceFile(file).roots {
			if !filepath.IsAbs(root) {
				t.Errorf("the root %q is relative", root)
			}
		}
	})
}

func known() agents.List { return agents.List{claude.Agent(), codex.Agent()} }
