package verdict

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// loadSubagents reads the logs of a session's subagents and of theirs, the latest first.
func (e *Evidence) loadSubagents(ctx context.Context, source Source, main *log) {
	wanted, budget := maps.Clone(main.delegated), source.Tail
	files, own := source.Format.Subagents(source.FS, source.Path, len(wanted) > 0)
	if own {
		// Not every one is named in the transcript: a subagent may still be at work, or belong to a skill.
		for id, file := range files {
			if info, err := fs.Stat(source.FS, file); err == nil && wanted[id].at.IsZero() {
				wanted[id] = moment{at: info.ModTime()}
			}
		}
	}
	done := map[string]bool{}
	for len(wanted) > 0 {
		id := slices.MaxFunc(slices.Collect(maps.Keys(wanted)), func(a, b string) int { return wanted[a].compare(wanted[b]) })
		until := wanted[id]
		delete(wanted, id)
		done[id] = true
		if source.Tail > 0 && budget <= 0 {
			e.miss(until, "The logs of earlier subagents were left out.")
			continue
		}
		sub := &log{recorder: newRecorder(source.Format, id)}
		sub.folder = main.folder
		if err := sub.readAll(ctx, source.FS, files[id], budget); err != nil {
			e.miss(until, "A subagent's log could not be read: %s.", cause(err))
			continue
		}
		if source.Tail > 0 {
			budget -= sub.size
		}
		if sub.now.at.IsZero() && len(sub.edits) > 0 {
			e.miss(until, "A subagent's log has no times, so its edits cannot be put in order.")
		}
		e.absorb(sub, "a subagent's log")
		maps.Copy(wanted, sub.delegated)
		maps.DeleteFunc(wanted, func(id string, _ moment) bool { return done[id] })
	}
}

func (l *log) readAll(ctx context.Context, fsys fs.FS, name string, tail int64) error {
	if name == "" {
		return errors.New("it is missing")
	}
	if err := l.open(fsys, name, tail); err != nil {
		return err
	}
	defer l.file.Close()
	return l.read(ctx)
}
