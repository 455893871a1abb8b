package detect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// rollout is a log that a Codex process holds open for writing.
type rollout struct {
	transcript.Header
	// home is empty if the rollout is in none. path is spelt as the home is, so that it matches events.
	home, path string
	holder     *codexProcess
	// empty is set until the first line is written.
	empty bool
	// seat is the terminal UI that showed the thread when it was first seen, if only one can have.
	seat *codexProcess
}

// identify finds a rollout's home and reads its first line. Meta stays nil if it is no session's.
func (c *codexFinder) identify(path string) *rollout {
	if r := c.rollouts[path]; r != nil && r.Meta != nil && slices.Contains(c.homes, r.home) {
		return r
	}
	r := c.locate(path)
	if r.home == "" {
		c.journal.once("a rollout is outside every known home; to follow it, add its home to codex_homes", "path", path)
		return r
	}
	if info, err := os.Stat(r.path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		r.empty = true
		return r
	}
	header, known, err := readHeader(r.path, c.formats[sessions.Codex])
	switch c.journal.unreadable(r.path, err); {
	case err != nil:
	case !known || header.Meta == nil || !transcript.PlainID(header.Meta.ID):
		c.journal.once("a rollout was skipped", "path", path, "cause", "its first line is not a session_meta with an id")
	case !filepath.IsAbs(header.Cwd):
		c.journal.once("a rollout was skipped", "path", path, "cause", "its cwd is not absolute")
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
func (c *codexFinder) locate(path string) *rollout {
	for _, home := range c.homes {
		folder := filepath.Join(home, "sessions")
		if rest, inside := below(folder, path); inside {
			return &rollout{home: home, path: filepath.Join(folder, rest)}
		}
	}
	return &rollout{}
}

func (r *rollout) root() sessions.ID {
	if r.Meta.Root == r.Meta.ID && r.Meta.Parent != "" && r.Meta.Subagent {
		return sessions.NewID(sessions.Codex, r.Meta.Parent)
	}
	return sessions.NewID(sessions.Codex, r.Meta.Root)
}

func (r *rollout) onDaemonTerminal() bool {
	switch r.Meta.Originator {
	case "codex-tui", "codex_cli_rs":
		return r.holder.role == daemonRole
	default:
		return false
	}
}

func (r *rollout) found(uis []*codexProcess) sessions.Found {
	p := r.holder
	found := sessions.Found{Place: sessions.Place{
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
		// The first line tells of the run that made the thread, which need not be the one that resumed it.
		Headless: p.role == headlessRole || r.Meta.Source == "exec" && !r.Meta.Created.Before(p.Started),
	}}
	if p.role == daemonRole {
		found.Daemon, found.Surface = true, surfaceOfOriginator(r.Meta.Originator)
		found.Unattended = r.onDaemonTerminal() && len(uis) == 0
		if len(uis) > 0 && !slices.ContainsFunc(uis, func(ui *codexProcess) bool { return ui.host != uis[0].host }) {
			found.Host = uis[0].host
		}
	}
	return found
}
