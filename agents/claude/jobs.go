package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/sessions"
)

// The left arrow and /background move a conversation, under a new id, to a process of Claude Code's daemon: a job.
// A terminal that stays open is "parked". Its file names the job, and keeps whatever status it last had.

// jobWait is how long a terminal that has just been parked keeps its row, for its job to take over.
const jobWait = 5 * time.Second

// handOverToJobs gives each job the terminal that is parked on it, and that terminal's place on the board.
func handOverToJobs(running []*process) {
	for _, p := range running {
		p.terminal = nil
	}
	for _, parked := range running {
		i := slices.IndexFunc(running, parked.isParkedOn)
		if i < 0 {
			continue
		}
		job := running[i]
		job.terminal, parked.handedOver = parked, true
		job.shown = cmp.Or(job.shown, parked.shown)
		job.name.inherit(parked.name)
		parked.shown = ""
	}
}

func (p *process) isParkedOn(job *process) bool {
	return p.file.parkedJob != "" && p.file.parkedJob == job.file.job && p.home == job.home && !job.file.spare
}

// awaitJob ends the row of a parked terminal whose job has not come. It returns when to look again, or zero.
func (p *process) awaitJob(now time.Time) time.Time {
	deadline := p.changed.Add(jobWait)
	switch {
	case p.file.parkedJob == "":
		p.handedOver = false
	case p.shown == "" || !now.Before(deadline):
		p.handedOver = true
	default:
		return deadline
	}
	return time.Time{}
}

// Terminal finds the window for a job that no terminal is parked on: one attached to it, or else the list of jobs.
func (focus) Terminal(place sessions.Place, _ func(proc.Process) string) (proc.Process, error) {
	all, err := proc.Matching(isProgram)
	if err != nil {
		return proc.Process{}, err
	}
	var list proc.Process
	for _, p := range all {
		args, _ := p.Args() // One that has just ended has no window.
		switch {
		case len(args) > 2 && args[1] == "attach" && strings.HasPrefix(place.ID.Native(), args[2]):
			return p, nil
		case len(args) > 1 && args[1] == "agents" && p.TTY() != "":
			list = p
		}
	}
	if list.PID == 0 {
		return list, agents.Reason("It runs in the background. Run claude agents to open it.")
	}
	return list, nil
}
