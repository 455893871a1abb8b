package proc

import (
	"path/filepath"
	"slices"
	"strings"
)

// Host is a program that sessions run in.
type Host struct {
	// Name is what the user calls it.
	Name string
	Kind Kind
	// BundleID is empty unless the host is a known macOS app.
	BundleID string

	// bundle is the macOS app's folder, less ".app"; programs are executables outside it, separated by spaces.
	bundle, programs string
}

// Kind is the sort of thing that a Host is.
type Kind int

// The kinds of host. A Multiplexer has no window, and the terminal that shows it is not its ancestor.
const (
	Terminal Kind = iota + 1
	Multiplexer
	Editor
	App
)

// The names of the hosts that get treatment of their own.
const (
	AppleTerminal  = "Terminal"
	ITerm          = "iTerm2"
	Ghostty        = "Ghostty"
	Kitty          = "kitty"
	WezTerm        = "WezTerm"
	Tmux           = "tmux"
	VSCode         = "VS Code"
	VSCodeInsiders = "VS Code Insiders"
	Cursor         = "Cursor"
	ChatGPT        = "ChatGPT"
	ClaudeApp      = "Claude"
)

var hosts = [...]Host{
	{AppleTerminal, Terminal, "com.apple.Terminal", "Terminal", ""},
	{ITerm, Terminal, "com.googlecode.iterm2", "iTerm", "iTermServer"},
	{Ghostty, Terminal, "com.mitchellh.ghostty", "Ghostty", "ghostty"},
	{Kitty, Terminal, "net.kovidgoyal.kitty", "kitty", "kitty"},
	{WezTerm, Terminal, "com.github.wez.wezterm", "WezTerm", "wezterm-gui wezterm-mux-server"},
	{"Alacritty", Terminal, "org.alacritty", "Alacritty", "alacritty"},
	{"Warp", Terminal, "dev.warp.Warp-Stable", "Warp", "warp"},
	{"GNOME Terminal", Terminal, "", "", "gnome-terminal-server"},
	{"GNOME Console", Terminal, "", "", "kgx"},
	{"Ptyxis", Terminal, "", "", "ptyxis ptyxis-agent"},
	{"Konsole", Terminal, "", "", "konsole"},
	{"Xfce Terminal", Terminal, "", "", "xfce4-terminal"},
	{"Tilix", Terminal, "", "", "tilix"},
	{"Terminator", Terminal, "", "", "terminator"},
	{"foot", Terminal, "", "", "foot"},
	{"urxvt", Terminal, "", "", "urxvt urxvtd"},
	{"xterm", Terminal, "", "", "xterm"},

	{Tmux, Multiplexer, "", "", "tmux"},
	{"zellij", Multiplexer, "", "", "zellij"},
	{"screen", Multiplexer, "", "", "screen"},

	{VSCode, Editor, "com.microsoft.VSCode", "Visual Studio Code", "code code-oss"},
	{VSCodeInsiders, Editor, "com.microsoft.VSCodeInsiders", "Visual Studio Code - Insiders", "code-insiders"},
	{"VSCodium", Editor, "com.vscodium", "VSCodium", "codium"},
	{Cursor, Editor, "com.todesktop.230313mzl4w4u92", "Cursor", "cursor"},
	{"Windsurf", Editor, "com.exafunction.windsurf", "Windsurf", "windsurf"},
	{"Zed", Editor, "dev.zed.Zed", "Zed", "zed-editor zed"},
	{"JetBrains", Editor, "", "", "idea goland pycharm webstorm phpstorm rubymine clion rider rustrover datagrip dataspell"},

	{ChatGPT, App, "com.openai.codex", "ChatGPT", ""},
	{ChatGPT, App, "com.openai.codex", "Codex", ""},
	{ClaudeApp, App, "com.anthropic.claudefordesktop", "Claude", ""},
}

// HostNamed finds a host by its Name, or by its app's name, which is how an editor signs its lock.
func HostNamed(name string) (Host, bool) {
	return findHost(func(h Host) bool { return name != "" && (h.Name == name || h.bundle == name) })
}

// Recognise finds the host that an executable belongs to. It takes a path or a bare name.
func Recognise(executable string) (Host, bool) {
	app := appName(Bundle(executable))
	// A version may follow the name, as in iTermServer-3.5.4 and screen-4.9.1.
	program := strings.TrimRight(filepath.Base(executable), "-.0123456789")
	return findHost(func(h Host) bool {
		return app != "" && h.bundle == app || slices.Contains(strings.Fields(h.programs), program)
	})
}

func findHost(matches func(Host) bool) (Host, bool) {
	if i := slices.IndexFunc(hosts[:], matches); i >= 0 {
		return hosts[i], true
	}
	return Host{}, false
}

// Bundle is the outermost macOS app that holds an executable, as /Applications/Cursor.app, or empty.
func Bundle(executable string) string {
	if app, _, inside := strings.Cut(executable, ".app/Contents/"); inside {
		return app + ".app"
	}
	return ""
}

func appName(bundle string) string {
	return strings.TrimSuffix(bundle[strings.LastIndexByte(bundle, '/')+1:], ".app")
}

// Hosting is a host as it runs.
type Hosting struct {
	Host
	// Process is the host's main process, which owns its windows, and Executable is that one's program.
	Process    Process
	Executable string
}

// Host finds the nearest host among the process and its ancestors.
func (p Process) Host() (Hosting, bool) {
	var line []Hosting
	for _, ancestor := range p.Ancestry() {
		path, _ := ancestor.Executable() // A set-id terminal hides its path, and is known by its name.
		line = append(line, Hosting{Process: ancestor, Executable: path})
	}
	return nearestHost(line)
}

func nearestHost(line []Hosting) (Hosting, bool) {
	var found, unknownApp Hosting
	for _, link := range line {
		host, known := Recognise(link.Executable)
		if !known {
			name, _, _ := strings.Cut(link.Process.Name, ":") // "tmux: server"
			host, known = Recognise(name)
		}
		if found.Name != "" && host.Name != found.Name {
			break
		}
		if known {
			link.Host = host
			found = link
		} else if bundle := Bundle(link.Executable); bundle != "" && link.Process.Parent == 1 {
			// Python and Xcode's tools live in bundles too, but launchd did not start them.
			link.Host = Host{Name: appName(bundle), Kind: App}
			unknownApp = link
		}
	}
	if found.Name == "" {
		found = unknownApp
	}
	return found, found.Name != ""
}
