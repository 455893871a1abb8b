package codex

import (
	"io/fs"
	"path"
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

func (logFormat) Find(home fs.FS, id string) (names []string) {
	name := "rollout-????-??-??T??-??-??-" + id + ".jsonl"
	for _, pattern := range []string{"sessions/*/*/*/" + name, "archived_sessions/" + name} {
		found, _ := fs.Glob(home, pattern) // Only a bad pattern fails.
		names = append(names, found...)
	}
	return names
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
	_ = fs.WalkDir(home, root, func(name string, entry fs.DirEntry, err error) error { // What cannot be listed holds nothing to find.
		earlier := name < firstDay && !strings.HasPrefix(firstDay, name)
		if err == nil && entry.IsDir() && earlier {
			return fs.SkipDir
		}
		if stem, isLog := strings.CutSuffix(path.Base(name), ".jsonl"); isLog && len(stem) > uuidLength {
			names[stem[len(stem)-uuidLength:]] = name
		}
		return nil
	})
	return names, false
}
