package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

// startingProcess is held up before its session begins, as by the question whether to trust the folder.
type startingProcess struct {
	proc.Process
	home  string
	keyed time.Time
	// place is zero until it is shown.
	place sessions.Place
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

// standIn is the id that a process has been shown under while it was starting, or "".
func (d *drift) standIn(owner proc.Process) sessions.ID {
	for _, s := range d.starting {
		if s.PID == owner.PID {
			return s.place.ID
		}
	}
	return ""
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
