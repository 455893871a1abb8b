package codex

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

const uuidLength = len("00000000-0000-0000-0000-000000000000")

func (logFormat) Identify(_, record string, first bool) (transcript.Header, bool) {
	if !first || gjson.Get(record, "type").Str != "session_meta" {
		return transcript.Header{}, false
	}
	e := opened(transcript.ObjectOf(gjson.Get(record, "payload")))
	return transcript.Header{ID: sessions.NewID(ID, e.Meta.ID), Cwd: e.Cwd, Meta: e.Meta}, e.Meta.ID != ""
}

// Find gives one rollout for each thread. Editing an earlier prompt starts a new file, and the newest is the one in use.
func (logFormat) Find(home fs.FS, id string) (names []string) {
	at := map[string]int{}
	for _, name := range rollouts(home, id+"*") {
		thread, _ := idsInName(name)
		if matches, _ := path.Match(id, thread); !matches {
			continue
		}
		if i, seen := at[thread]; !seen {
			at[thread], names = len(names), append(names, name)
		} else if isNewer(name, names[i]) {
			names[i] = name
		}
	}
	return names
}

// rollouts lists the files, compressed or not, whose ids match a pattern.
func rollouts(home fs.FS, ids string) (names []string) {
	name := "rollout-????-??-??T??-??-??-" + ids + ".jsonl*"
	for _, pattern := range []string{"sessions/*/*/*/" + name, "archived_sessions/" + name} {
		found, _ := fs.Glob(home, pattern) // Only a bad pattern fails.
		names = append(names, found...)
	}
	return names
}

// idsInName reads rollout-TIME-THREAD.jsonl and rollout-TIME-THREAD_FILE.jsonl. A first file has its thread's id.
func idsInName(name string) (thread, file string) {
	const prefix = len("rollout-2006-01-02T15-04-05-")
	stem, isLog := strings.CutSuffix(strings.TrimSuffix(path.Base(name), ".zst"), ".jsonl")
	if !isLog || len(stem) <= prefix {
		return "", ""
	}
	thread, file, _ = strings.Cut(stem[prefix:], "_")
	return thread, cmp.Or(file, thread)
}

// isNewer compares two files of one thread. A later file's id is later too, since ids begin with their time.
// A plain file is preferred to its compressed copy.
func isNewer(name, other string) bool {
	thread, file := idsInName(name)
	_, otherFile := idsInName(other)
	switch {
	case file == otherFile:
		return transcript.CheckName(other) != nil
	case file == thread, otherFile == thread:
		return otherFile == thread
	default:
		return file > otherFile
	}
}

// EarlierParts follows history_base, which a rewound or forked rollout has in the place of its earlier turns.
func (logFormat) EarlierParts(home fs.FS, log string) (parts []transcript.Part, err error) {
	const longestChain = 64
	root := agentHomeOf(log)
	for range longestChain {
		base := historyBase(home, log)
		if !base.Exists() {
			return parts, nil
		}
		part, err := findPart(home, root, base.Get("thread_id").Str)
		if err != nil {
			return parts, err
		}
		// Rewinding takes turns out of the conversation, and leaves their edits on the disk, so they are read too.
		// What a fork's parent did afterwards is another session's work.
		thread, _ := idsInName(log)
		if baseThread, _ := idsInName(part.Name); baseThread != thread {
			part.Size = min(part.Size, base.Get("end_byte_offset").Int())
		}
		if part.Name == log || slices.ContainsFunc(parts, func(p transcript.Part) bool { return p.Name == part.Name }) {
			break
		}
		parts, log = slices.Insert(parts, 0, part), part.Name
	}
	return parts, errors.New("its files refer to one another without end")
}

// agentHomeOf is the folder that holds "sessions" and "archived_sessions".
func agentHomeOf(log string) string {
	if folder := path.Dir(log); path.Base(folder) == "archived_sessions" {
		return path.Dir(folder)
	}
	return path.Join(log, "../../../../..")
}

func historyBase(home fs.FS, log string) gjson.Result {
	const longestHeader = 1 << 20
	info, err := fs.Stat(home, log)
	if err != nil || !info.Mode().IsRegular() {
		return gjson.Result{}
	}
	file, err := home.Open(log)
	if err != nil {
		return gjson.Result{}
	}
	defer file.Close()
	first, _ := bufio.NewReader(io.LimitReader(file, longestHeader)).ReadString('\n') // A line that is cut off has no base.
	if base := gjson.Get(first, "payload.history_base"); base.IsObject() {
		return base
	}
	return gjson.Result{}
}

func findPart(home fs.FS, root, id string) (transcript.Part, error) {
	missing := errors.New("it is missing")
	below, err := fs.Sub(home, root)
	if err != nil || !transcript.PlainID(id) {
		return transcript.Part{}, missing
	}
	for _, name := range rollouts(below, "*"+id) {
		info, err := fs.Stat(below, name)
		if _, file := idsInName(name); file == id && err == nil {
			return transcript.Part{Name: path.Join(root, name), Size: info.Size()}, nil
		}
	}
	return transcript.Part{}, missing
}

// Subagents lists the rollouts of the log's day and later: a subagent's is filed like any other.
func (logFormat) Subagents(home fs.FS, log string, delegated bool) (map[string]string, bool) {
	if !delegated {
		return nil, false
	}
	root, firstDay := path.Dir(log), ""
	if top := path.Join(root, "../../.."); path.Base(top) == "sessions" {
		root, firstDay = top, root
	}
	names := map[string]string{}
	// What cannot be listed holds nothing to find.
	_ = fs.WalkDir(home, root, func(name string, entry fs.DirEntry, err error) error {
		earlier := name < firstDay && !strings.HasPrefix(firstDay, name)
		if err == nil && entry.IsDir() && earlier {
			return fs.SkipDir
		}
		if thread, _ := idsInName(name); thread != "" && (names[thread] == "" || isNewer(name, names[thread])) {
			names[thread] = name
		}
		return nil
	})
	return names, false
}
