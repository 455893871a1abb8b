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
}

// knownHost is a host, and how its processes are told.
type knownHost struct {
	Name     string
	Kind     Kind
	BundleID string
	// app is the macOS app's folder, less ".app".
	app string
	// programs are the names of its executables outside that folder.
	programs []string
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
)

var hosts = [...]knownHost{
	{Name: AppleTerminal, Kind: Terminal, BundleID: "com.apple.Terminal", app: "Terminal"},
	{Name: ITerm, Kind: Terminal, BundleID: "com.googlecode.iterm2", app: "iTerm", programs: []string{"iTermServer"}},
	{Name: Ghostty, Kind: Terminal, BundleID: "com.mitchellh.ghostty", app: "Ghostty", programs: []string{"ghostty"}},
	{Name: Kitty, Kind: Terminal, BundleID: "net.kovidgoyal.kitty", app: "kitty", programs: []string{"kitty"}},
	{
		Name: WezTerm, Kind: Terminal, BundleID: "com.github.wez.wezterm", app: "WezTerm",
		programs: []string{"wezterm-gui", "wezterm-mux-server"},
	},
	{Name: "Alacritty", Kind: Terminal, BundleID: "org.alacritty", app: "Alacritty", programs: []string{"alacritty"}},
	{Name: "Warp", Kind: Terminal, BundleID: "dev.warp.Warp-Stable", app: "Warp", programs: []string{"warp"}},
	{Name: "GNOME Terminal", Kind: Terminal, programs: []string{"gnome-terminal-server"}},
	{Name: "GNOME Console", Kind: Terminal, programs: []string{"kgx"}},
	{Name: "Ptyxis", Kind: Terminal, programs: []string{"ptyxis", "ptyxis-agent"}},
	{Name: "Konsole", Kind: Terminal, programs: []string{"konsole"}},
	{Name: "Xfce Terminal", Kind: Terminal, programs: []string{"xfce4-terminal"}},
	{Name: "Tilix", Kind: Terminal, programs: []string{"tilix"}},
	{Name: "Terminator", Kind: Terminal, programs: []string{"terminator"}},
	{Name: "foot", Kind: Terminal, programs: []string{"foot"}},
	{Name: "urxvt", Kind: Terminal, programs: []string{"urxvt", "urxvtd"}},
	{Name: "xterm", Kind: Terminal, programs: []string{"xterm"}},

	{Name: Tmux, Kind: Multiplexer, programs: []string{"tmux"}},
	{Name: "zellij", Kind: Multiplexer, programs: []string{"zellij"}},
	{Name: "screen", Kind: Multiplexer, programs: []string{"screen"}},

	{
		Name: VSCode, Kind: Editor, BundleID: "com.microsoft.VSCode", app: "Visual Studio Code",
		programs: []string{"code", "code-oss"},
	},
	{
		Name: VSCodeInsiders, Kind: Editor, BundleID: "com.microsoft.VSCodeInsiders", app: "Visual Studio Code - Insiders",
		programs: []string{"code-insiders"},
	},
	{Name: "VSCodium", Kind: Editor, BundleID: "com.vscodium", app: "VSCodium", programs: []string{"codium"}},
	{
		Name: Cursor, Kind: Editor, BundleID: "com.todesktop.230313mzl4w4u92", app: "Cursor",
		programs: []string{"cursor"},
	},
	{
		Name: "Windsurf", Kind: Editor, BundleID: "com.exafunction.windsurf", app: "Windsurf",
		programs: []string{"windsurf"},
	},
	{Name: "Zed", Kind: Editor, BundleID: "dev.zed.Zed", app: "Zed", programs: []string{"zed-editor", "zed"}},
	{
		Name: "JetBrains", Kind: Editor,
		programs: []string{"idea", "goland", "pycharm", "webstorm", "phpstorm", "rubymine", "clion",
			"rider", "rustrover", "datagrip", "dataspell"},
	},
}

// HostNamed finds a host by its Name, or by its app's name, which is how an editor signs its lock.
func HostNamed(name string) (Host, bool) {
	return findHost(func(h knownHost) bool { return name != "" && (h.Name == name || h.app == name) })
}

// Recognise finds the host that an executable belongs to. It takes a path or a bare name.
func Recognise(executable string) (Host, bool) {
	app := appName(Bundle(executable))
	// A version may follow the name, as in iTermServer-3.5.4 and screen-4.9.1.
	program := strings.TrimRight(unwrapped(filepath.Base(executable)), "-.0123456789")
	return findHost(func(h knownHost) bool {
		return app != "" && h.app == app || slices.Contains(h.programs, program)
	})
}

func findHost(matches func(knownHost) bool) (Host, bool) {
	if i := slices.IndexFunc(hosts[:], matches); i >= 0 {
		return Host{Name: hosts[i].Name, Kind: hosts[i].Kind, BundleID: hosts[i].BundleID}, true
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
