package focus

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"telltale/detect/proc"
	"telltale/internal/home"
)

// A workspace is what one editor window has open.
type workspace struct {
	// name is as the window's title spells it, and roots have their links resolved.
	name  string
	roots []string
}

// openWorkspaces reads the list of windows that VS Code and its forks save whenever one loses the keyboard.
func openWorkspaces(editor proc.Hosting) []workspace {
	args, _ := editor.Process.Args()
	dir := flagValue(args, "--user-data-dir")
	if dir == "" {
		config, _ := os.UserConfigDir()
		product := map[string]string{proc.VSCode: "Code", proc.VSCodeInsiders: "Code - Insiders"}[editor.Name]
		if strings.Contains(editor.Executable, "code-oss") || editor.Process.Name == "code-oss" {
			product = "Code - OSS"
		}
		dir = filepath.Join(config, cmp.Or(product, editor.Name))
	}
	state, _ := home.ReadText(filepath.Join(dir, "User", "globalStorage", "storage.json"))
	return parseWindowsState(state)
}

func parseWindowsState(state []byte) []workspace {
	windows := gjson.GetBytes(state, "windowsState")
	var open []workspace
	// openedWindows is empty while there is only one.
	for _, saved := range append(windows.Get("openedWindows").Array(), windows.Get("lastActiveWindow")) {
		if folder := localPath(saved.Get("folder").Str); folder != "" {
			open = append(open, workspace{filepath.Base(folder), []string{home.Resolve(folder)}})
		} else if file := localPath(saved.Get("workspaceIdentifier.configURIPath").Str); file != "" {
			open = append(open, readWorkspaceFile(file))
		}
	}
	return open
}

// readWorkspaceFile reads a multi-root workspace, whose window is titled after the file and not its folders.
func readWorkspaceFile(file string) workspace {
	name, saved := strings.CutSuffix(filepath.Base(file), ".code-workspace")
	if !saved {
		name = "Untitled"
	}
	w := workspace{name: name + " (Workspace)"}
	text, _ := home.ReadText(file)
	text, _ = hujson.Standardize(append(text, '\n')) // A comment may end the file.
	for _, folder := range gjson.GetBytes(text, "folders").Array() {
		root := cmp.Or(folder.Get("path").Str, localPath(folder.Get("uri").Str))
		if root == "" {
			continue
		}
		if !filepath.IsAbs(root) {
			root = filepath.Join(filepath.Dir(file), root)
		}
		w.roots = append(w.roots, home.Resolve(root))
	}
	return w
}

// localPath is empty for a remote workspace.
func localPath(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.Scheme == "file" {
		return parsed.Path
	}
	return ""
}

// flagValue finds "--flag VALUE" or "--flag=VALUE" in a command line.
func flagValue(args []string, flag string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case name != flag:
		case joined:
			return value
		case i+1 < len(args):
			return args[i+1]
		}
	}
	return ""
}
