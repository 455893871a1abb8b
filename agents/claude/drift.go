package claude

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"telltale/detect"
	"telltale/detect/proc"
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

type damagedFile struct {
	owner   proc.Process
	written time.Time
	cause   error
}

func newDrift(problems *detect.Problems) drift {
	return drift{problems: problems, starting: map[string]*startingProcess{}, damaged: map[string]damagedFile{}}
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
		if p.lacksStatus() && overdue(p.changed.Add(startGrace)) {
			faults = append(faults, fmt.Sprintf("Claude Code (process %d) has a status that Telltale does not know", p.PID))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return errors.New(slices.Min(faults))
}
