package focus

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"telltale/agents/codex"
	"telltale/detect/proc"
	"telltale/internal/shell"
	"telltale/sessions"
)

const linux = "linux"

// sitting is a slot on a tty under a host, found by its executable as a click finds it.
func sitting(executable string, change ...func(*hostSlot)) hostSlot {
	host, _ := proc.Recognise(executable)
	s := hostSlot{host: proc.Hosting{Host: host, Executable: executable}, tty: "/dev/ttys004", owners: []int{41, 40}, child: 41}
	for _, apply := range change {
		apply(&s)
	}
	return s
}

func inTmux(client tmuxClient) hostSlot {
	return sitting("/opt/bin/tmux", func(s *hostSlot) {
		s.socket, s.tty = "/tmp/my sock", "/dev/ttys009"
		s.tmux = tmuxSlot{tmuxPane{session: "$1", window: "@2", id: "%3"}, client}
	})
}

func inWezTerm(windows, workspaces int) hostSlot {
	return sitting("/Applications/WezTerm.app/Contents/MacOS/wezterm-gui", func(s *hostSlot) {
		s.socket, s.wezterm = "/run/gui-sock-40", wezTermSlot{&wezTermPane{ID: 7}, windows, workspaces}
	})
}

func outline(p Plan) []string {
	describe := func(s Step) string {
		if s.Window == nil {
			return s.Particulars()
		}
		return strings.TrimSpace(fmt.Sprint(s.Window.Via, " ", s.Window.TTY, strings.Join(s.Window.Names, " ")))
	}
	var lines []string
	for _, step := range p.Steps {
		lines = append(lines, describe(step))
	}
	if p.Fallback != nil {
		lines = append(lines, "else "+describe(*p.Fallback))
	}
	return lines
}

func TestPlan(t *testing.T) {
	const (
		terminal   = "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal"
		kitty      = "/Applications/kitty.app/Contents/MacOS/kitty"
		open       = "/usr/bin/open -a /Applications/"
		orTerminal = "else /usr/bin/open -a /System/Applications/Utilities/Terminal.app"
		selectPane = `/opt/bin/tmux -u -S '/tmp/my sock' select-window -t '$1:@2' ';' select-pane -t %3`
		wezPane    = "WEZTERM_UNIX_SOCKET=/run/gui-sock-40 /Applications/WezTerm.app/Contents/MacOS/wezterm cli --no-auto-start activate-pane --pane-id 7"
	)
	for name, test := range map[string]struct {
		system string
		slots  []hostSlot
		reach  Reach
		why    reason
		want   []string
	}{
		"Terminal": {macOS, []hostSlot{sitting(terminal)}, Exact, "", []string{"Terminal /dev/ttys004", orTerminal}},
		"iTerm2, whose server outlives the app": {
			macOS, []hostSlot{sitting("/Users/dev/Library/Application Support/iTerm2/iTermServer-3.5.4")}, Exact, "",
			[]string{"iTerm2 /dev/ttys004", "else /usr/bin/open -b com.googlecode.iterm2"},
		},
		"Ghostty": {
			macOS, []hostSlot{sitting("/Applications/Ghostty.app/Contents/MacOS/ghostty")}, Exact, "",
			[]string{"Ghostty /dev/ttys004", "else " + open + "Ghostty.app"},
		},
		"WezTerm with one window needs no permission": {
			macOS, []hostSlot{inWezTerm(1, 1)}, Exact, "", []string{wezPane, open + "WezTerm.app", "else " + open + "WezTerm.app"},
		},
		"WezTerm does not raise another window itself": {
			macOS, []hostSlot{inWezTerm(2, 1)}, Exact, "", []string{wezPane, "Accessibility /dev/ttys004", "else " + open + "WezTerm.app"},
		},
		"WezTerm with workspaces": {
			macOS, []hostSlot{inWezTerm(2, 2)}, AppOnly, errWorkspaces, []string{wezPane, open + "WezTerm.app", "else " + open + "WezTerm.app"},
		},
		"kitty": {
			macOS, []hostSlot{sitting(kitty, func(s *hostSlot) { s.socket = "/tmp/kitty-40" })}, Exact, "",
			[]string{kitty + " @ --to unix:/tmp/kitty-40 focus-window --match pid:41", open + "kitty.app", "else " + open + "kitty.app"},
		},
		"kitty with no remote control": {
			macOS, []hostSlot{sitting(kitty)}, AppOnly, errKitty, []string{open + "kitty.app", "else " + open + "kitty.app"},
		},
		"any other app": {
			macOS, []hostSlot{sitting("/Applications/Hyper.app/Contents/MacOS/Hyper")}, AppOnly, errNoRoute,
			[]string{open + "Hyper.app", "else " + open + "Hyper.app"},
		},
		"no app at all": {macOS, []hostSlot{sitting("")}, Failed, errNoHost, nil},
		"tmux, then its client's terminal": {
			macOS, []hostSlot{inTmux(tmuxClient{session: "$1", tty: "/dev/ttys004"}), sitting(terminal)}, Exact, "",
			[]string{selectPane, "Terminal /dev/ttys004", orTerminal},
		},
		"tmux whose client shows another session": {
			linux, []hostSlot{inTmux(tmuxClient{session: "$0", tty: "/dev/ttys004"}), sitting("/usr/bin/xterm")}, Exact, "",
			[]string{selectPane + " ';' switch-client -c /dev/ttys004 -t '$1'", "EWMH /dev/ttys004", "else EWMH"},
		},
		"tmux in control mode": {
			macOS, []hostSlot{inTmux(tmuxClient{session: "$1", controlMode: true}), sitting(terminal)}, AppOnly, errControlMode,
			[]string{selectPane, strings.TrimPrefix(orTerminal, "else "), orTerminal},
		},
		"tmux with no client":    {linux, []hostSlot{inTmux(tmuxClient{})}, Failed, errDetached, []string{selectPane}},
		"tmux that will not say": {linux, []hostSlot{sitting("/usr/bin/tmux")}, Failed, errNoPane, nil},
		"zellij":                 {macOS, []hostSlot{sitting("/opt/bin/zellij")}, Failed, errMultiplexer, nil},
		"a terminal that Telltale does not know": {
			linux, []hostSlot{sitting("")}, Exact, "", []string{"EWMH /dev/ttys004", "else EWMH"},
		},
		"an editor's terminal": {linux, []hostSlot{sitting("/usr/share/code/code")}, Exact, "", []string{"EWMH shop", "else EWMH"}},
	} {
		t.Run(name, func(t *testing.T) {
			plan := inShop(test.system, test.slots...).plan()
			if diff := cmp.Diff(test.want, outline(plan)); diff != "" {
				t.Errorf("steps (-want +got):\n%s", diff)
			}
			if want := (Outcome{Reach: test.reach, Reason: string(test.why)}); plan.Best != want {
				t.Errorf("at best %+v, want %+v", plan.Best, want)
			}
		})
	}
}

// inShop is a session in a folder that an editor has open, whatever the session runs in.
func inShop(system string, slots ...hostSlot) hostInfo {
	return hostInfo{
		system: system, slots: slots, place: sessions.Place{Folder: "/Users/dev/shop"},
		workspaces: []workspace{{"shop", []string{"/Users/dev/shop"}}},
	}
}

func TestEveryEditorIsRaisedByTitleAndGivenNoFolderToOpen(t *testing.T) {
	for app, program := range map[string]string{
		"Visual Studio Code": "Code", "Visual Studio Code - Insiders": "Electron", "Cursor": "Cursor", "Windsurf": "Electron",
		"VSCodium": "Electron", "Zed": "zed", "Zed Preview": "zed", "GoLand": "goland", "IntelliJ IDEA CE": "idea",
	} {
		bundle := "/Applications/" + app + ".app"
		plan := inShop(macOS, sitting(bundle+"/Contents/MacOS/"+program)).plan()
		want := []string{"Accessibility shop", "else " + shell.Quote(macOpen, "-a", bundle)}
		if diff := cmp.Diff(want, outline(plan)); diff != "" || plan.Best.Reach != Exact {
			t.Errorf("%s: %s (-want +got):\n%s", app, plan.Best.Reach, diff)
		}
	}
}

func TestLinks(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	records := user + "/Library/Application Support/Claude/claude-code-sessions/org/account/"
	write(t, records+"local_a.json", `{"sessionId": "local_a", "cliSessionId": "other"}`)
	write(t, records+"local_b.json", `{"sessionId": "local_b", "cliSessionId": "ours"}`)
	write(t, records+"local_c.json", `{"sessionId": "last", "cliSessionId": "odd"}`)

	for _, test := range []struct {
		place sessions.Place
		reach Reach
		want  string
	}{
		{sessions.Place{ID: "codex:01a/b?c", Surface: codex.ChatGPTApp, Daemon: true}, Exact, "com.openai.codex codex://threads/01a%2Fb%3Fc"},
		{sessions.Place{ID: "claude:ours", InApp: true}, Exact, "com.anthropic.claudefordesktop claude://code/continue?session=local_b"},
		{sessions.Place{ID: "claude:unknown", InApp: true}, AppOnly, "com.anthropic.claudefordesktop"},
		{sessions.Place{ID: "claude:odd", InApp: true}, AppOnly, "com.anthropic.claudefordesktop"},
	} {
		agent, _ := known().Find(test.place.ID.Agent())
		s, err := look(t.Context(), macOS, agent, test.place)
		if err != nil {
			t.Fatal(err)
		}
		plan := s.plan()
		if got := strings.Join(plan.Steps[0].Command, " "); got != "/usr/bin/open -b "+test.want || plan.Best.Reach != test.reach {
			t.Errorf("%s: %s by %q", test.place.ID, plan.Best.Reach, got)
		}
	}
}

func TestCarryOut(t *testing.T) {
	plan := Plan{Steps: []Step{{Does: "pane"}, {Does: "tab"}}, Fallback: &Step{Does: "app"}, Best: Outcome{Reach: Exact}}
	denied := explainScriptError(errors.New("execution error: Nicht berechtigt: shop. (-1743)"))
	for name, test := range map[string]struct {
		fails map[string]error
		ran   string
		want  Outcome
	}{
		"no fallback after an exact raise": {nil, "pane tab", Outcome{Reach: Exact}},
		"a missing permission": {
			map[string]error{"tab": denied}, "pane tab app",
			Outcome{Reach: AppOnly, Reason: string(errAutomation), Missing: Automation, Detail: "execution error: Nicht berechtigt: shop. (-1743)"},
		},
		"a program's own words stay out of the reason": {
			map[string]error{"pane": errors.New("no /home/dev/shop"), "app": errNoWindow}, "pane app",
			Outcome{Reach: Failed, Reason: string(errRefused), Detail: "no /home/dev/shop"},
		},
	} {
		var ran []string
		got := plan.carryOut(t.Context(), func(s Step, _ context.Context) error {
			ran = append(ran, s.Does)
			return test.fails[s.Does]
		})
		if got != test.want || strings.Join(ran, " ") != test.ran {
			t.Errorf("%s: %+v after %q", name, got, ran)
		}
	}
}

func TestAStepThatHangsIsEnded(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), raisePoll)
	defer cancel()
	if got := failure(Step{Command: []string{"sleep", "600"}}.run(ctx)); got.Reason != string(errSlow) {
		t.Errorf("got %+v", got)
	}
}
