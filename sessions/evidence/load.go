package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// Source names a session's log, and says how much of it to read.
type Source struct {
	Agent sessions.Agent
	// FS holds the log at Path. Subagents' logs are looked for around it, so give it the agent's whole home.
	FS   fs.FS
	Path string
	// Tail, if not 0, is how many bytes to read from the end of the log. Its subagents share as many again.
	Tail int64

	// Answer and Turn are the final message and the turn's id from a hook's payload, which the log may lag behind.
	// Load then waits for the log to catch up, until WaitUntil at most.
	Answer, Turn string
	WaitUntil    time.Time
}

const pollInterval = 10 * time.Millisecond

// Load reads a session's logs and judges its latest answer. If ctx ends first,
// the evidence says what was left out. The error is for a log that cannot be opened.
func Load(ctx context.Context, source Source) (*Evidence, error) {
	main := &log{recorder: newRecorder(source.Agent, "")}
	err := main.open(source.FS, source.Path, source.Tail)
	for errors.Is(err, fs.ErrNotExist) && source.wait(ctx) {
		err = main.open(source.FS, source.Path, source.Tail)
	}
	if err != nil {
		return nil, err
	}
	defer main.file.Close()
	behind := func() bool { return source.Answer != "" && !main.turn.reached(source.Turn, source.Answer) }
	for err = main.read(ctx); err == nil && behind() && source.wait(ctx); {
		err = main.read(ctx)
	}

	e := &Evidence{Folder: main.folder, Began: main.turn.began, Ended: main.turn.ended, Answer: cmp.Or(source.Answer, main.turn.answer(source.Agent))}
	if e.Behind = err != nil || behind(); err != nil {
		e.Unread = append(e.Unread, "The log was not read to its end: "+cause(err)+".")
	} else if e.Behind {
		e.Unread = append(e.Unread, "The agent had not yet written the end of the turn to its log.")
	}
	e.absorb(main, "the log")
	e.loadSubagents(ctx, source, main)
	e.settle()
	e.Claims, e.Gaps = e.weigh(e.Answer)
	return e, nil
}

func (s Source) wait(ctx context.Context) bool {
	if s.Answer == "" || time.Until(s.WaitUntil) < pollInterval {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pollInterval):
		return true
	}
}

func cause(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "time ran out"
	}
	return err.Error()
}

// log is one file being read.
type log struct {
	*recorder
	file    fs.File
	decoder *transcript.Decoder
	// size is how many bytes were there to read, and skipped how many came before them.
	size, skipped int64
}

func (l *log) open(fsys fs.FS, name string, tail int64) error {
	// Opening a named pipe would block.
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", name)
	}
	if l.file, err = fsys.Open(name); err != nil {
		return err
	}
	l.size, l.decoder = info.Size(), transcript.NewDecoder(l.agent, l.add)
	seeker, seeks := l.file.(io.Seeker)
	if tail == 0 || l.size <= tail || !seeks {
		return nil
	}
	if header, ok := transcript.ReadHeader(l.file); ok {
		l.folder, l.cwd, l.legacy = header.Cwd, header.Cwd, header.Meta != nil && header.Meta.Legacy
	}
	l.size, l.skipped = tail, l.size-tail
	l.decoder.SkipLine()
	if _, err = seeker.Seek(l.skipped-1, io.SeekStart); err != nil {
		l.file.Close()
	}
	return err
}

// read takes in whatever the file has gained.
func (l *log) read(ctx context.Context) error {
	const between = 256 << 10
	for ctx.Err() == nil {
		if _, err := io.CopyN(l.decoder, l.file, between); errors.Is(err, io.EOF) {
			l.decoder.Flush()
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// absorb adds a log's history to the evidence, with what is missing from it.
func (e *Evidence) absorb(l *log, name string) {
	l.close()
	e.Commands, e.Edits = append(e.Commands, l.commands...), append(e.Edits, l.edits...)
	if l.skipped > 0 {
		e.miss(l.first, "Only the last %.0f MB of %s were read.", float64(l.size)/1e6, name)
	}
	if l.forgotten.row > 0 {
		e.miss(l.forgotten, "Only the latest commands and edits in %s were kept.", name)
	}
	if l.damaged > 0 {
		e.miss(l.lastDamage, "Some lines of %s are cut off or are not JSON (%d).", name, l.damaged)
	}
	if l.legacy && !l.recordsCommands {
		e.miss(never(), "The format of %s is an older one, with no record of how commands ended.", name)
	}
}

func (e *Evidence) miss(until moment, format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	e.blind = append(e.blind, blindSpot{until, why})
	if !slices.Contains(e.Unread, why) {
		e.Unread = append(e.Unread, why)
	}
}

// loadSubagents reads the logs of a session's subagents and of theirs, the latest first.
func (e *Evidence) loadSubagents(ctx context.Context, source Source, main *log) {
	wanted, budget := maps.Clone(main.delegated), source.Tail
	files := subagentFiles(source, len(wanted) > 0)
	if source.Agent == sessions.Claude {
		// Not every one is named in the transcript: a subagent may still be at work, or belong to a skill.
		for id, file := range files {
			if info, err := fs.Stat(source.FS, file); err == nil && wanted[id].at.IsZero() {
				wanted[id] = moment{at: info.ModTime()}
			}
		}
	}
	done := map[string]bool{}
	for len(wanted) > 0 {
		id := slices.MaxFunc(slices.Sorted(maps.Keys(wanted)), func(a, b string) int { return wanted[a].compare(wanted[b]) })
		until := wanted[id]
		delete(wanted, id)
		done[id] = true
		if source.Tail > 0 && budget <= 0 {
			e.miss(until, "The logs of earlier subagents were left out.")
			continue
		}
		sub := &log{recorder: newRecorder(source.Agent, id)}
		sub.folder = main.folder
		if err := sub.readAll(ctx, source.FS, files[id], budget); err != nil {
			e.miss(until, "A subagent's log could not be read: %s.", cause(err))
			continue
		}
		if source.Tail > 0 {
			budget -= sub.size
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

// subagentFiles maps ids to the logs that may be those of a session's subagents.
// Claude keeps them in a folder named after the session, and Codex with the other rollouts of their day.
func subagentFiles(source Source, delegated bool) map[string]string {
	files := map[string]string{}
	root, from := strings.TrimSuffix(source.Path, ".jsonl")+"/subagents", ""
	if source.Agent == sessions.Codex {
		if !delegated {
			return nil
		}
		root = path.Dir(source.Path)
		if top := path.Join(root, "../../.."); path.Base(top) == "sessions" {
			root, from = top, root
		}
	}
	_ = fs.WalkDir(source.FS, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name < from && !strings.HasPrefix(from, name) {
			return fs.SkipDir
		}
		const uuid = len("00000000-0000-0000-0000-000000000000")
		if stem, isLog := strings.CutSuffix(path.Base(name), ".jsonl"); isLog && strings.HasPrefix(stem, "agent-") {
			files[strings.TrimPrefix(stem, "agent-")] = name
		} else if isLog && len(stem) > uuid {
			files[stem[len(stem)-uuid:]] = name
		}
		return nil
	})
	return files
}

// settle puts the merged history in order, and sets aside what was run on stashed code.
func (e *Evidence) settle() {
	slices.SortStableFunc(e.Commands, func(a, b *Command) int { return a.began.compare(b.began) })
	slices.SortStableFunc(e.Edits, func(a, b *Edit) int { return a.ended.compare(b.ended) })
	for _, command := range e.Commands {
		e.runs = append(e.runs, command.Runs...)
	}
	var previous *Edit
	for _, edit := range e.Edits {
		if edit.Code = isCode(edit.Path, e.Folder); !edit.Code {
			continue
		}
		if edit.stash < 0 && previous != nil && previous.stash > 0 {
			previous.Code, edit.Code = false, false
			e.runs = slices.DeleteFunc(e.runs, func(run *Run) bool { return run.began.after(previous.ended) && edit.ended.after(run.began) })
		}
		previous = edit
	}
}
