package proc

import (
	"strings"
	"testing"
)

func TestNearestHost(t *testing.T) {
	const (
		code   = "/Applications/Visual Studio Code.app/Contents/"
		helper = code + "Frameworks/Code Helper (Plugin).app/Contents/MacOS/Code Helper (Plugin)"
		claude = "/Users/dev/.local/share/claude/versions/2.1.328"
	)
	// A line is nearest first. An entry with no slash is a process whose executable is hidden.
	for _, test := range []struct {
		line  []string
		name  string
		kind  Kind
		owner int
	}{
		{[]string{claude, "/bin/zsh", "login", "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal"}, AppleTerminal, Terminal, 3},
		{[]string{claude, helper, code + "MacOS/Electron"}, VSCode, Editor, 2},
		{[]string{claude, "/bin/zsh", "/Users/dev/Library/Application Support/iTerm2/iTermServer-3.5.4", "/Applications/iTerm.app/Contents/MacOS/iTerm2"}, ITerm, Terminal, 3},
		{[]string{claude, "/bin/zsh", "/opt/homebrew/Cellar/tmux/3.5a/bin/tmux"}, Tmux, Multiplexer, 2},
		{[]string{claude, "/bin/bash", "/nix/store/kitty/bin/.kitty-wrapped"}, Kitty, Terminal, 2},
		{[]string{claude, "bash", "tmux: server"}, Tmux, Multiplexer, 2},
		{[]string{claude, "/bin/bash", "xterm", "/bin/bash", "/usr/bin/kitty"}, "xterm", Terminal, 2},
		{[]string{claude, "/usr/share/code/code", "/usr/share/code/code", "/usr/bin/gnome-shell"}, VSCode, Editor, 2},
		{[]string{"/Applications/ChatGPT.app/Contents/Resources/codex-cli/CodexCLI.app/Contents/MacOS/codex", "/Applications/ChatGPT.app/Contents/MacOS/ChatGPT"}, "ChatGPT", App, 1},
		{[]string{claude, "/Applications/Claude.app/Contents/MacOS/Claude"}, "Claude", App, 1},
		{[]string{claude, "/Library/Python.app/Contents/MacOS/Python", "/bin/zsh", "/Applications/Tabby.app/Contents/MacOS/Tabby"}, "Tabby", App, 3},
		{[]string{"/Users/dev/Projects/ChatGPT.app/bin/codex", "/bin/sh", "/usr/sbin/sshd"}, "", 0, 0},
		{[]string{claude, "2.1.328", ""}, "", 0, 0},
	} {
		var line []Hosting
		for i, entry := range test.line {
			link := Hosting{Process: Process{PID: 100 + i, Parent: 101 + i, Name: entry}}
			if strings.Contains(entry, "/") {
				link.Executable, link.Process.Name = entry, "name"
			}
			line = append(line, link)
		}
		line[len(line)-1].Process.Parent = 1
		got, found := nearestHost(line)
		if found != (test.name != "") || got.Name != test.name || got.Kind != test.kind || found && got.Process.PID != 100+test.owner {
			t.Errorf("%q is in %+v", test.line, got)
		}
	}
}

func TestHostOfARunningProcess(t *testing.T) {
	program := copyOfSelf(t, "ghostty")
	c := startChild(t, program)
	if got, found := c.Host(); !found || got.Name != Ghostty || got.Process.PID != c.PID || got.Executable != program {
		t.Errorf("got %+v", got)
	}
}

func TestHostNamed(t *testing.T) {
	for name, want := range map[string]string{"Visual Studio Code": VSCode, "VS Code": VSCode, "Cursor": Cursor, "": "", "Emacs": ""} {
		if got, _ := HostNamed(name); got.Name != want {
			t.Errorf("%q is %q", name, got.Name)
		}
	}
}
