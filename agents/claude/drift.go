package claude

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/internal/fsutil"
	"telltale/internal/home"
	"telltale/sessions"
)

const (
	// startGrace is how long a process may take to write its session file, and writeGrace to finish writing it.
	startGrace = 3 * time.Second
	writeGrace = time.Second

	formatTopic = "Claude Code's status files"
	updateCure  = "update Telltale; until then approvals may not show"
	homeTopic   = "Claude Code's homes"
)

// drift accounts for the Claude Code that runs and is not understood, so that none goes unmentioned.
type drift struct {
	problems *detect.Problems
	// starting holds the processes that have a key and no session file yet, by the key's path.
	starting map[string]*startingProcess
	// damaged holds the session files of live processes that could not be parsed, by their paths.
	damaged map[string]damagedFile
	// strays are the terminal sessions that no watched home knows of, as of the last full scan.
	strays []stray
}

// startingProcess is held up before its session begins, as by the question whether to trust the folder.
type startingProcess struct {
	proc.Process
	home  string
	keyed time.Time
	// place is zero until it is shown.
	place sessions.Place
}

type damagedFile struct {
	owner   proc.Process
	written time.Time
	cause   error
}

type stray struct {
	proc.Process
	// home is empty if it could not be found.
	home string
}

func newDrift(problems *detect.Problems) drift {
	return drift{problems: problems, starting: map[string]*startingProcess{}, damaged: map[string]damagedFile{}}
}

// pidOfKey reads the name of the key that a process makes before its session file. A key is never opened.
func pidOfKey(path string) int {
	name := filepath.Base(path)
	first, _, _ := strings.Cut(name, ".")
	if pid, err := strconv.Atoi(first); err == nil && strings.HasSuffix(name, ".key") {
		return max(pid, 0)
	}
	return 0
}

func (d *drift) noteKey(home, path string, pid int) {
	owner, lookupErr := proc.Lookup(pid)
	written, isItsOwn := writtenBy(path, owner)
	switch {
	case lookupErr != nil || !isItsOwn:
		delete(d.starting, path)
	case d.starting[path] == nil:
		d.starting[path] = &startingProcess{Process: owner, home: home, keyed: written}
	}
}

// writtenBy dates a file, and reports false if it was left by an earlier life of the pid.
func writtenBy(path string, owner proc.Process) (time.Time, bool) {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), info.ModTime().After(owner.Started.Add(-stampSlack))
}

func (d *drift) noteDamage(path string, owner proc.Process, cause error) {
	if written, isItsOwn := writtenBy(path, owner); isItsOwn {
		d.damaged[path] = damagedFile{owner, written, cause}
	}
}

func (d *drift) noteSound(path string) { delete(d.damaged, path) }

// standIn is the id that a process has been shown under while it was starting, or "".
func (d *drift) standIn(owner proc.Process) sessions.ID {
	for _, s := range d.starting {
		if s.PID == owner.PID {
			return s.place.ID
		}
	}
	return ""
}

func (d *drift) addTo(findings *detect.Findings, look detect.Look, running map[string]*process) {
	d.addStarting(findings, look, running)
	d.problems.Trouble(formatTopic, d.formatFault(findings, look, running), updateCure)
	if look.Full {
		d.strays = findStrays(look, running)
	}
	if look.Exits {
		d.strays = slices.DeleteFunc(d.strays, func(s stray) bool { return !s.Alive() })
	}
	for _, s := range d.strays {
		findings.Processes = append(findings.Processes, s.Process)
	}
	d.reportStrays()
}

func (d *drift) addStarting(findings *detect.Findings, look detect.Look, running map[string]*process) {
	for path, s := range d.starting {
		file := sessionFilePath(s.home, s.PID)
		if running[file] != nil || !slices.Contains(look.Homes, s.home) || look.Exits && !s.Alive() {
			delete(d.starting, path)
			continue
		}
		if overdue := s.keyed.Add(startGrace); look.Now.Before(overdue) {
			findings.Next = sessions.Earliest(findings.Next, overdue)
			continue
		}
		if s.place.ID == "" && (fsutil.Exists(file) || !isTerminalSession(s.Process)) {
			delete(d.starting, path)
			continue
		}
		if s.place.ID == "" {
			s.place = s.locate()
		}
		findings.Sessions = append(findings.Sessions, detect.Live{Place: s.place, Own: SessionStatus{Starting: true}})
		findings.Processes = append(findings.Processes, s.Process)
	}
}

func (s *startingProcess) locate() sessions.Place {
	folder, _ := s.Dir() // It is still worth a row without one.
	hosting, _ := s.Host()
	return sessions.Place{
		ID:        sessions.NewID(ID, fmt.Sprintf("starting-%d-%d", s.PID, s.Ticks)),
		Surface:   Surface,
		Folder:    folder,
		AgentHome: s.home,
		PID:       s.PID,
		Ticks:     s.Ticks,
		Started:   s.Started,
		Host:      hosting.Name,
	}
}

// formatFault describes a live session whose file cannot be read, or has a status that is not known.
func (d *drift) formatFault(findings *detect.Findings, look detect.Look, running map[string]*process) error {
	var faults []string
	// Overdue is true once a fault has lasted long enough not to be a file that is being written.
	overdue := func(at time.Time) bool {
		if look.Now.Before(at) {
			findings.Next = sessions.Earliest(findings.Next, at)
		}
		return !look.Now.Before(at)
	}
	maps.DeleteFunc(d.damaged, func(_ string, file damagedFile) bool { return look.Exits && !file.owner.Alive() })
	for _, file := range d.damaged {
		if overdue(file.written.Add(writeGrace)) {
			faults = append(faults, fmt.Sprintf("Claude Code (process %d) %v", file.owner.PID, file.cause))
			findings.Processes = append(findings.Processes, file.owner)
		}
	}
	for _, p := range running {
		// The status is missing until the conversation is on screen, which a prompt proves.
		expected := p.file.Status != "" || !p.file.prompted.IsZero()
		if expected && !p.file.understood() && overdue(p.changed.Add(writeGrace)) {
			faults = append(faults, fmt.Sprintf("Claude Code (process %d) has a status that Telltale does not know", p.PID))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return errors.New(slices.Min(faults))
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

// findStrays looks only if a home in the user's own folder is watched: whoever points Telltale elsewhere has chosen what to see.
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
