package history

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// absorbSubagents reads the logs of a session's subagents and of theirs, the latest first.
func (h *History) absorbSubagents(ctx context.Context, source Source, main *logFile, alreadyRead map[string]*logFile) {
	wanted, budget := maps.Clone(main.recorder.delegated), source.Tail
	files, allOwn := source.Format.Subagents(source.FS, source.Path, len(wanted) > 0)
	if allOwn {
		addUnnamed(wanted, source.FS, files)
	}
	done := map[string]bool{}
	for len(wanted) > 0 {
		id := slices.MaxFunc(slices.Collect(maps.Keys(wanted)), func(a, b string) int { return wanted[a].Compare(wanted[b]) })
		until := wanted[id]
		delete(wanted, id)
		done[id] = true
		if source.Tail > 0 && budget <= 0 {
			h.addBlindSpot(until, "The logs of earlier subagents were left out.")
			continue
		}
		sub := alreadyRead[id]
		if sub == nil {
			sub = newLogFile(source.Format, id)
			sub.recorder.folder = main.recorder.folder
			if err := sub.readAll(ctx, source.FS, files[id], budget); err != nil {
				h.addBlindSpot(until, "A subagent's log could not be read: %s.", cause(err))
				continue
			}
			alreadyRead[id] = sub
		}
		if source.Tail > 0 {
			budget -= sub.size
		}
		if sub.recorder.now.At.IsZero() && len(sub.recorder.edits) > 0 {
			h.addBlindSpot(until, "A subagent's log has no times, so its edits cannot be put in order.")
		}
		h.absorb(sub, "a subagent's log")
		maps.Copy(wanted, sub.recorder.delegated)
		maps.DeleteFunc(wanted, func(id string, _ Moment) bool { return done[id] })
	}
}

// addUnnamed adds the subagents that the session's own log does not name:
// one may still be at work, or belong to a skill or a workflow.
func addUnnamed(wanted map[string]Moment, fsys fs.FS, files map[string]string) {
	for id, file := range files {
		if info, err := fs.Stat(fsys, file); err == nil && wanted[id].At.IsZero() {
			wanted[id] = Moment{At: info.ModTime()}
		}
	}
}

func (l *logFile) readAll(ctx context.Context, fsys fs.FS, name string, tail int64) error {
	if name == "" {
		return errors.New("it is missing")
	}
	if err := l.open(fsys, name, tail); err != nil {
		return err
	}
	defer l.file.Close()
	return l.read(ctx)
}
