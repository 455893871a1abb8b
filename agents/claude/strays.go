package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
)

// stray is a session in a terminal that no watched home has a file of.
type stray struct {
	proc.Process
	// home is empty if it could not be found.
	home string
}

func (d *drift) reportStrays() {
	if len(d.strays) == 0 {
		d.problems.Trouble(homeTopic, nil, "")
		return
	}
	first := d.strays[0]
	cause := fmt.Errorf("a Claude Code (process %d) is not shown, since no watched home has its status file", first.PID)
	cure := "if it was started with CLAUDE_CONFIG_DIR, add that folder to the setting claude_homes; " +
		"if not, update Claude Code and Telltale"
	if first.home != "" {
		cause = fmt.Errorf("a Claude Code in %s is not shown, since that home is not watched", home.Display(first.home))
		cure = "add " + home.Display(first.home) + " to the setting claude_homes"
	}
	d.problems.Trouble(homeTopic, cause, cure)
}

// findStrays looks only if a home in the user's own folder is watched.
// Whoever points Telltale elsewhere has chosen what to see.
func findStrays(look detect.Look, running map[string]*process) []stray {
	user := home.Expand("~")
	if !slices.ContainsFunc(look.Homes, func(watched string) bool { return fsutil.Within(watched, user) }) {
		return nil
	}
	all, _ := proc.Matching(isProgram) // The next full scan tries again.
	var strays []stray
	for _, p := range all {
		known := slices.ContainsFunc(look.Homes, func(home string) bool { return knows(home, p, running) })
		if known || look.Now.Sub(p.Started) < startGrace || !isTerminalSession(p) {
			continue
		}
		found := stray{Process: p, home: likelyHome(user, p)}
		if folder, _ := p.Dir(); found.home != "" || fsutil.Within(folder, home.Resolve(user)) {
			strays = append(strays, found)
		}
	}
	return strays
}

// knows reports whether a home has any file of a process, or of one that started it.
func knows(home string, p proc.Process, running map[string]*process) bool {
	if running[sessionFilePath(home, p.PID)] != nil {
		return true
	}
	paths, _ := fsutil.List(filepath.Join(home, "sessions")) // That is reported where the folder is read.
	return slices.ContainsFunc(p.Ancestry(), func(ancestor proc.Process) bool {
		return slices.ContainsFunc(paths, func(path string) bool {
			return max(pidOf(path), pidOfKey(path)) == ancestor.PID
		})
	})
}

// likelyHome tries the places where people keep a second home, since a process's environment is never read.
func likelyHome(user string, p proc.Process) string {
	for _, parent := range []string{user, filepath.Join(user, ".config")} {
		folders, _ := fsutil.List(parent)
		for _, folder := range folders {
			if !strings.Contains(strings.ToLower(filepath.Base(folder)), "claude") {
				continue
			}
			if _, found := sessionFileOf(p, folder); found {
				return folder
			}
		}
	}
	return ""
}

// isProgram knows the executable's names: npm's, Nix's, and the bare version that the native installer gives it.
func isProgram(name string) bool {
	switch name {
	case "claude", "claude.exe", ".claude-wrapped", ".claude-unwrapped":
		return true
	}
	version := sessions.ParseVersion(name)
	return version.Known() && version.String() == name
}

// isTerminalSession tells a conversation in a terminal from a teammate, a headless run and a subcommand.
func isTerminalSession(p proc.Process) bool {
	if p.TTY() == "" {
		return false
	}
	args, err := p.Args()
	if err != nil || len(args) == 0 || !strings.Contains(args[0], "claude") {
		return false
	}
	// A subcommand is one word. A prompt of one word is taken for one, which only costs a notice.
	if len(args) > 1 && !strings.HasPrefix(args[1], "-") && !strings.Contains(args[1], " ") {
		return false
	}
	return !slices.ContainsFunc(args[1:], func(arg string) bool {
		return slices.Contains([]string{"-p", "--print", "--agent-id", "--bg", "--background", "--bg-spare"}, arg)
	})
}
