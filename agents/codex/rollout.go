package codex

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"telltale/detect"
	"telltale/detect/tail"
	"telltale/internal/fsutil"
	"telltale/sessions"
	"telltale/sessions/transcript"
)

// rollout is a log that a Codex process holds open for writing.
type rollout struct {
	transcript.Header
	// home is empty if the rollout is in none. path is spelt as the home is, so that it matches events.
	home, path string
	holder     *process
	// terminal is the terminal interface that showed the thread when it was first seen, if only one can have.
	terminal *process
	// unattended is set for a terminal's thread on the daemon with no terminal left in its folder.
	unattended bool
	// replaces is the thread that its terminal showed before. Retired is when its
	// terminal moved on to another, which keeps it off the board until its next turn.
	replaces sessions.ID
	retired  time.Time
}

// identify finds a rollout's home and reads its first line. Meta stays nil if it is no session's.
func (f *finder) identify(path string) *rollout {
	if r := f.rollouts[path]; r != nil && r.Meta != nil && slices.Contains(f.homes, r.home) {
		return r
	}
	r := f.locate(path)
	if r.home == "" {
		f.env.Problems.Once("a rollout is outside every known home; to follow it, add its home to codex_homes", "path", path)
		return r
	}
	info, err := os.Stat(r.path)
	firstLinePending := err == nil && info.Size() == 0
	if firstLinePending || errors.Is(err, fs.ErrNotExist) {
		return r
	}
	header, known, err := tail.ReadHeader(r.path, logFormat{})
	f.env.Problems.Unreadable(r.path, err)
	switch {
	case err != nil:
	case !known || header.Meta == nil || !transcript.PlainID(header.Meta.ID):
		f.env.Problems.Once("a rollout was skipped", "path", path, "cause", "its first line is not a session_meta with an id")
	case !filepath.IsAbs(header.Cwd):
		f.env.Problems.Once("a rollout was skipped", "path", path, "cause", "its cwd is not absolute")
	default:
		r.Header = header
		// These would pin the whole first line, which holds the model's instructions.
		for _, text := range []*string{&r.Cwd, &r.Meta.ID, &r.Meta.Root, &r.Meta.Parent, &r.Meta.Originator, &r.Meta.Source, &r.Meta.Version} {
			*text = strings.Clone(*text)
		}
	}
	return r
}

// locate compares folders by identity, since the kernel's spelling has links resolved and may have other capitals.
func (f *finder) locate(path string) *rollout {
	for _, home := range f.homes {
		folder := filepath.Join(home, "sessions")
		if rest, inside := fsutil.Below(path, folder); inside {
			return &rollout{home: home, path: filepath.Join(folder, rest)}
		}
	}
	return &rollout{}
}

func (r *rollout) root() sessions.ID {
	if r.Meta.Root == r.Meta.ID && r.Meta.Parent != "" && r.Meta.Subagent {
		return sessions.NewID(ID, r.Meta.Parent)
	}
	return sessions.NewID(ID, r.Meta.Root)
}

func (r *rollout) onDaemonTerminal() bool {
	switch r.Meta.Originator {
	case "codex-tui", "codex_cli_rs":
		return r.holder.role == daemonRole
	default:
		return false
	}
}

// live describes the thread, given the terminal interfaces that may be showing it.
func (r *rollout) live(terminals []*process) detect.Live {
	p := r.holder
	// The first line tells of the run that made the thread, which need not be the one that resumed it.
	madeByThisExec := r.Meta.Source == "exec" && !r.Meta.Created.Before(p.Started)
	place := sessions.Place{
		ID:         r.ID,
		Surface:    p.surface,
		Folder:     r.Cwd,
		AgentHome:  r.home,
		Transcript: r.path,
		PID:        p.PID,
		Ticks:      p.Ticks,
		Started:    p.Started,
		Began:      r.Meta.Created,
		Host:       p.host,
		Headless:   p.role == headlessRole || madeByThisExec,
	}
	if p.role == daemonRole {
		place.Daemon = true
		place.Surface = surfaceOfOriginator(r.Meta.Originator)
		place.Host = commonHost(terminals)
	}
	return detect.Live{Place: place, LogPath: r.path, Replaces: r.replaces, Unattended: r.unattended, Offboard: !r.retired.IsZero()}
}

// commonHost is the host that all of some terminal interfaces run in, or "".
func commonHost(terminals []*process) string {
	if len(terminals) == 0 || slices.ContainsFunc(terminals, func(p *process) bool { return p.host != terminals[0].host }) {
		return ""
	}
	return terminals[0].host
}
